import { metrics } from '@opentelemetry/api';
import { type Fault, FAULTS } from './failure.ts';
import type { Usage } from './provider.ts';

/** Instruments bind to the SDK that is registered when this is constructed. */
export class ModelMetrics {
  private readonly meter = metrics.getMeter('codeatlas.summarizer');
  private readonly calls = this.meter.createCounter('codeatlas.model.calls', {
    description: 'Requests to a model, by outcome: ok, or the kind of failure.',
  });
  private readonly tokens = this.meter.createCounter('codeatlas.model.tokens', {
    description: 'Tokens that the provider reported, by direction.',
  });
  private readonly cost = this.meter.createCounter('codeatlas.model.cost_dollars', {
    description: 'The price of those tokens, where it is known.',
  });
  private readonly duration = this.meter.createHistogram('codeatlas.model.duration', {
    description: 'The time of a request to a model, by purpose.',
    unit: 's',
    advice: { explicitBucketBoundaries: [0.25, 0.5, 1, 2, 5, 10, 20, 60, 120, 300] },
  });

  constructor() {
    // A rate misses the value that a series begins with.
    for (const outcome of ['ok', ...FAULTS]) this.calls.add(0, { outcome });
    this.used({ input: 0, output: 0 }, 0);
  }

  called(purpose: string, outcome: Fault | 'ok', seconds: number): void {
    this.calls.add(1, { outcome });
    this.duration.record(seconds, { purpose });
  }

  used({ input, output }: Usage, cost: number): void {
    this.tokens.add(input, { direction: 'input' });
    this.tokens.add(output, { direction: 'output' });
    this.cost.add(cost);
  }
}
