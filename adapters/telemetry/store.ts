import { metrics } from '@opentelemetry/api';
import type { Store } from '../../contracts/store.ts';
import { measure } from './measure.ts';

/** In seconds, from a small read to a large first build. */
const BUCKETS = [0.001, 0.005, 0.025, 0.1, 0.25, 1, 5, 20, 60, 300];

/** Times and traces each read and write of a graph as a whole, the caller's work inside it included, and each commit. */
export function observeStore<Observed extends Store>(store: Observed): Observed {
  const duration = metrics.getMeter('codeatlas.store').createHistogram('codeatlas.store.duration', {
    description: 'Time of reads, writes and commits.',
    unit: 's',
    advice: { explicitBucketBoundaries: BUCKETS },
  });
  const timed = <Result>(action: string, repository: string, run: () => Promise<Result>): Promise<Result> =>
    measure(`store ${action}`, { repository }, run, ({ outcome, seconds }) =>
      duration.record(seconds, { action, outcome }),
    );

  return overriding<Store>(store, {
    read: (id, work) => timed('read', id, () => store.read(id, work)),
    write: (id, work) =>
      timed('write', id, () =>
        store.write(id, (writer) =>
          work(overriding(writer, { commit: (generation) => timed('commit', id, () => writer.commit(generation)) })),
        ),
      ),
  }) as Observed;
}

/** Other methods run on the target itself, whose state may be private. */
function overriding<Target extends object>(target: Target, overrides: Partial<Target>): Target {
  return new Proxy(target, {
    get(_, name) {
      const member: unknown = Reflect.get(Object.hasOwn(overrides, name) ? overrides : target, name);
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}
