import { type Attributes, metrics, SpanStatusCode, trace } from '@opentelemetry/api';
import { errorBodyOf } from '../../../contracts/error-body.ts';
import { conditionOf, type Job, REMOTE_STATES } from '../../../contracts/remotes.ts';
import type { Store } from '../../../contracts/store.ts';

const SCOPE = 'codeatlas.ingest';
const SECONDS = { unit: 's', advice: { explicitBucketBoundaries: [0.25, 0.5, 1, 2, 5, 10, 20, 60, 180, 600, 1800] } };

export function inSpan<Result>(name: string, attributes: Attributes, work: () => Promise<Result>): Promise<Result> {
  return trace.getTracer(SCOPE).startActiveSpan(name, { attributes }, async (span) => {
    try {
      return await work();
    } catch (error) {
      // Not its message, which may quote a caller's input.
      span.setStatus({ code: SpanStatusCode.ERROR, message: errorBodyOf(error).error.code });
      throw error;
    } finally {
      span.end();
    }
  });
}

/** Instruments bind to the SDK that is registered when this is constructed. */
export class IndexMetrics {
  private readonly meter = metrics.getMeter(SCOPE);
  private readonly files = this.meter.createCounter('codeatlas.index.files', {
    description: 'Files that were added, changed or removed in a graph.',
  });
  private readonly duration = this.meter.createHistogram('codeatlas.index.duration', {
    description: 'The time of an attempt to index a repository.',
    ...SECONDS,
  });
  private readonly pushToAnswer = this.meter.createHistogram('codeatlas.push_to_answer', {
    description: 'The time from a webhook until answers include its push.',
    ...SECONDS,
  });

  constructor() {
    // A rate misses the value that a series begins with.
    this.files.add(0);
  }

  succeeded(job: Job, files: number): void {
    this.files.add(files);
    this.duration.record(secondsSince(job.startedAt!), { outcome: files ? 'indexed' : 'unchanged' });
    if (job.pushedAt) this.pushToAnswer.record(secondsSince(job.pushedAt));
  }

  failed(job: Job): void {
    this.duration.record(secondsSince(job.startedAt!), { outcome: 'failed' });
  }

  /** Every replica reports the same counts. Returns a function that ends the observation. */
  observeRepositories(store: Store): () => void {
    const gauge = this.meter.createObservableGauge('codeatlas.repositories', {
      description: 'Remote repositories, by state.',
    });
    const callback: Parameters<typeof gauge.addCallback>[0] = async (result) => {
      const states = (await store.records.list('remote').catch(() => {}))?.map((remote) => conditionOf(remote).state);
      if (!states) return;
      for (const state of REMOTE_STATES) result.observe(states.filter((each) => each === state).length, { state });
    };
    gauge.addCallback(callback);
    return () => gauge.removeCallback(callback);
  }
}

/** The clock of another replica may be ahead. */
export function secondsSince(time: string): number {
  return Math.max(0, Date.now() - Date.parse(time)) / 1000;
}
