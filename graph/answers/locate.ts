import type { Bus, Requests } from '../../contracts/bus.ts';
import type { Session } from '../../contracts/operation.ts';
import { freshnessOf, remoteIdOf } from '../../contracts/remotes.ts';
import { unknownRepository, unnamedRepository } from '../../contracts/repository.ts';
import type { Store } from '../../contracts/store.ts';

/** The repository that a call means, and how fresh its graph is. Only a folder needs ingest to tell. */
export async function locate(
  { bus, store }: { bus: Bus; store: Store },
  repo: string | undefined,
  session: Session,
): Promise<Requests['ingest.refresh']['reply']> {
  const remote = repo === undefined ? undefined : await store.records.get('remote', remoteIdOf(repo));
  if (remote) return { repository: remote.repository, freshness: freshnessOf(remote) };
  const known = session.folder === undefined ? await store.repositories() : undefined;
  if (!known?.every(({ isRemote }) => isRemote)) return bus.request('ingest.refresh', { repo, session });

  if (repo !== undefined) throw unknownRepository(known, repo);
  const [repository] = known;
  if (!repository || known.length > 1) throw unnamedRepository(known);
  return { repository, freshness: freshnessOf(await store.records.get('remote', repository.id)) };
}
