import { metrics } from '@opentelemetry/api';
import type { Log } from '../../contracts/log.ts';
import type { CallOperation } from '../../contracts/operation.ts';
import { OPERATIONS } from '../../contracts/operations/registry.ts';
import { IS_FAULT, measure } from './measure.ts';

/** In seconds. The target of 0.1 is a boundary, so that which side a percentile is on is exact. */
const BUCKETS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30];

/** Counts, times, traces and logs each call. Arguments and answers are never recorded. */
export function observeCalls(call: CallOperation, options: { interface: 'http' | 'mcp'; log?: Log }): CallOperation {
  const meter = metrics.getMeter('codeatlas.calls');
  const calls = meter.createCounter('codeatlas.calls', { description: 'Calls of operations, by how they ended.' });
  const duration = meter.createHistogram('codeatlas.call.duration', {
    description: 'Time to answer.',
    unit: 's',
    advice: { explicitBucketBoundaries: BUCKETS },
  });
  const known = new Set<string>(OPERATIONS.map(({ name }) => name));
  // Prometheus sees no increase in a series that first appears above zero, and would miss the first error.
  for (const operation of known) {
    for (const outcome of Object.keys(IS_FAULT)) calls.add(0, { operation, interface: options.interface, outcome });
  }

  return (name, input, session) => {
    // A caller chooses the name, so it must not make new series.
    const labels = { operation: known.has(name) ? name : 'unknown', interface: options.interface };
    return measure(
      `call ${labels.operation}`,
      labels,
      () => call(name, input, session),
      ({ outcome, seconds, error }) => {
        calls.add(1, { ...labels, outcome });
        duration.record(seconds, labels);
        const fields = { ...labels, outcome, milliseconds: Math.round(seconds * 1000) };
        if (IS_FAULT[outcome]) options.log?.error({ ...fields, error }, 'A call failed.');
        else options.log?.debug(fields, 'A call was answered.');
      },
    );
  };
}
