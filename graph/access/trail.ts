import type { Call } from '../answers/call.ts';

/** The repositories that each audited call of this process has read so far, as ids, by `Session.trail`. */
export const OPEN_TRAILS = new Map<string, Set<string>>();

/** Answers a call, and tells its trail which repositories were read, in whichever process that trail is open. */
export async function leavingTrail(call: Call, trail: string, answer: () => Promise<unknown>): Promise<unknown> {
  const open = OPEN_TRAILS.get(trail);
  const ids = open ?? new Set();
  const { store, locate, sightOf } = call;
  const read: typeof store.read = (id, work) => store.read(id, (graph) => (ids.add(id), work(graph)));
  call.store = Object.create(store, { read: { value: read } });
  // A result that is kept in memory is not read again, but whoever uses it asks for the sight.
  call.sightOf = (repository) => (ids.add(repository.id), sightOf(repository));
  call.locate = async (repo) => {
    const located = await locate(repo);
    ids.add(located.repository.id);
    return located;
  };
  try {
    return await answer();
  } finally {
    if (!open && ids.size > 0) await call.bus.publish('read', { trail, repositories: [...ids] });
  }
}
