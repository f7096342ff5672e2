import { randomUUID } from 'node:crypto';
import type { AnnotationThread } from '../../contracts/annotations.ts';
import type { Records } from '../../contracts/records.ts';

const MAX_KEPT_REPOSITORIES = 200;

/** By stamp, which no two states share. They are not narrowed to any caller. */
const kept = new Map<string, { stamp: string; threads: readonly AnnotationThread[] }>();

/** All of a repository's, whoever may see them. They are shared, so nobody may change them. */
export async function annotationThreads(records: Records, identity: string): Promise<readonly AnnotationThread[]> {
  const { stamp } = (await records.get('annotation_stamp', identity)) ?? {};
  if (stamp === undefined) return [];
  const known = kept.get(identity);
  if (known?.stamp === stamp) return known.threads;
  const threads = await records.list('annotation', `${identity}/`);
  kept.delete(identity);
  kept.set(identity, { stamp, threads });
  if (kept.size > MAX_KEPT_REPOSITORIES) kept.delete(kept.keys().next().value!);
  return threads;
}

/** `id` is that of the thread's first entry. */
export async function updateThread(
  records: Records,
  identity: string,
  id: string,
  change: (thread: AnnotationThread | undefined) => AnnotationThread,
): Promise<AnnotationThread> {
  const known = kept.get(identity);
  const thread = await records.update('annotation', `${identity}/${id}`, change);
  let former: string | undefined;
  const { stamp } = await records.update('annotation_stamp', identity, (stored) => {
    former = stored?.stamp;
    return { stamp: randomUUID() };
  });
  // When nobody else wrote meanwhile, the other threads need not be read again.
  if (known && known.stamp === former && kept.has(identity)) {
    const before = known.threads.filter(({ entries }) => entries[0]!.id < id);
    const after = known.threads.filter(({ entries }) => entries[0]!.id > id);
    kept.set(identity, { stamp, threads: [...before, thread, ...after] });
  }
  return thread;
}
