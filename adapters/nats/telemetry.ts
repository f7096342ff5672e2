import { headers as createHeaders, type MsgHdrs } from '@nats-io/transport-node';
import {
  context,
  metrics,
  propagation,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
  type BatchObservableCallback,
  type Context,
} from '@opentelemetry/api';
import { errorBodyOf } from '../../contracts/error-body.ts';

const SCOPE = 'codeatlas.bus';

export function producing<Result>(subject: string, action: () => Promise<Result>): Promise<Result> {
  return inSpan('send', subject, context.active(), action);
}

export function consuming<Result>(
  subject: string,
  headers: MsgHdrs | undefined,
  action: () => Result | Promise<Result>,
): Promise<Result> {
  const carrier = Object.fromEntries(propagation.fields().map((name) => [name, headers?.get(name) || undefined]));
  return inSpan('process', subject, propagation.extract(ROOT_CONTEXT, carrier), action);
}

/** Headers that carry the active trace. */
export function traceHeaders(): MsgHdrs {
  const headers = createHeaders();
  propagation.inject(context.active(), headers, { set: (carrier, name, value) => carrier.set(name, value) });
  return headers;
}

/** `postponed` is a retry that used up no attempt. `exhausted` is a job without attempts left. */
const JOB_OUTCOMES = ['done', 'failed', 'postponed', 'exhausted'] as const;
export type JobOutcome = (typeof JOB_OUTCOMES)[number];

/** Instruments bind to the SDK that is registered when this is constructed. */
export class QueueMetrics {
  private readonly meter = metrics.getMeter(SCOPE);
  readonly jobs = this.meter.createCounter<{ queue: string; outcome: JobOutcome }>('codeatlas.jobs', {
    description: 'Deliveries of jobs, by how they ended.',
  });
  readonly retries = this.meter.createCounter<{ queue: string }>('codeatlas.job.retries', {
    description: 'Jobs that were delivered again.',
  });
  readonly deadLetters = this.meter.createCounter<{ queue: string }>('codeatlas.job.dead_letters', {
    description: 'Jobs that became dead letters.',
  });

  /** A rate misses the value that a series begins with. */
  startAtZero(queue: string): void {
    for (const outcome of JOB_OUTCOMES) this.jobs.add(0, { queue, outcome });
  }

  /** Returns a function that ends the observation. */
  observe(read: () => Promise<{ depths: Record<string, number>; deadLetters: number }>): () => void {
    const depth = this.meter.createObservableGauge('codeatlas.queue.depth', { description: 'Jobs that wait or run.' });
    const kept = this.meter.createObservableGauge('codeatlas.queue.dead_letters', {
      description: 'Dead letters that wait for an operator.',
    });
    const callback: BatchObservableCallback = async (result) => {
      const state = await read().catch(() => undefined);
      if (!state) return;
      for (const [queue, count] of Object.entries(state.depths)) result.observe(depth, count, { queue });
      result.observe(kept, state.deadLetters);
    };
    this.meter.addBatchObservableCallback(callback, [depth, kept]);
    return () => this.meter.removeBatchObservableCallback(callback, [depth, kept]);
  }
}

function inSpan<Result>(
  operation: 'send' | 'process',
  subject: string,
  parent: Context,
  action: () => Result | Promise<Result>,
): Promise<Result> {
  const options = {
    kind: operation === 'send' ? SpanKind.PRODUCER : SpanKind.CONSUMER,
    attributes: {
      'messaging.system': 'nats',
      'messaging.operation.type': operation,
      'messaging.destination.name': subject,
    },
  };
  return trace.getTracer(SCOPE).startActiveSpan(`${operation} ${subject}`, options, parent, async (span) => {
    try {
      return await action();
    } catch (error) {
      // Not its message, which may quote an argument.
      span.setStatus({ code: SpanStatusCode.ERROR, message: errorBodyOf(error).error.code });
      throw error;
    } finally {
      span.end();
    }
  });
}
