import { metrics } from '@opentelemetry/api';

/** Instruments bind to the SDK that is registered when this is constructed. */
export class JobMetrics {
  private readonly meter = metrics.getMeter('codeatlas.summarizer');
  readonly jobs = this.meter.createCounter('codeatlas.model.jobs', {
    description: 'Attempts at jobs, by task and by the state that they left the job in.',
  });
  readonly backlog = this.meter.createGauge('codeatlas.model.backlog', {
    description: 'Repositories whose latest generation a task has not covered. Every replica reports the same.',
  });
}
