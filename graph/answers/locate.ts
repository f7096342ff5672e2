import type { Bus } from '../../contracts/bus.ts';
import { freshnessOfCopy, needsCode } from '../../contracts/imported.ts';
import type { Session } from '../../contracts/operation.ts';
import { freshnessOf, remoteIdOf } from '../../contracts/remotes.ts';
import { type Repository, unknownRepository, unnamedRepository } from '../../contracts/repository.ts';
import type { Store } from '../../contracts/store.ts';
import type { Call, Located } from './call.ts';
import { repositoryPaths } from './context.ts';

/** Without text these would answer, wrongly, that there is nothing. */
const ABOUT_TEXT = [
  'get_source',
  'search_text',
  'search_structure',
  'get_pattern_evidence',
  'list_annotations',
  'get_decisions',
  'list_change_tasks',
];

/** The repository that a call means, and how fresh its graph is. Only a folder needs ingest to tell. */
export async function locate(
  { bus, store }: { bus: Bus; store: Store },
  repo: string | undefined,
  session: Session,
): Promise<Located> {
  const remote = await locateRemote(store, repo);
  if (remote) return remote;
  const known = session.folder === undefined ? await store.repositories() : undefined;
  if (!known?.every(({ isRemote }) => isRemote)) return bus.request('ingest.refresh', { repo, session });

  const [repository, other] =
    repo === undefined ? known : known.filter(({ name, imported }) => imported && name === repo);
  if (!repository && repo !== undefined) throw unknownRepository(known, repo);
  if (!repository || other) throw unnamedRepository(known);
  return locateCopy(store, repository);
}

/** The remote of this name, found without listing every repository. */
export async function locateRemote({ records }: Store, repo: string | undefined): Promise<Located | undefined> {
  const remote = repo === undefined ? undefined : await records.get('remote', remoteIdOf(repo));
  return remote && { repository: remote.repository, freshness: freshnessOf(remote) };
}

/** For a remote or an imported graph, which no question updates. */
export async function locateCopy({ records }: Store, repository: Repository): Promise<Located> {
  return { repository, freshness: freshnessOfCopy(repository, await records.get('remote', repository.id)) };
}

/** Refuses an operation that needs the text of a repository, where the caller has names and places alone. */
export function requireLevel({ operation, sightOf }: Pick<Call, 'operation' | 'sightOf'>, located: Located): Located {
  const needsText = ABOUT_TEXT.includes(operation.name) || operation.scope !== 'read';
  if (needsText && sightOf(located.repository).level !== 'code') throw needsCode(operation.name, located.repository);
  return located;
}

/** The innermost working tree that holds the folder. */
export function repositoryAround(known: readonly Repository[], folder: string | undefined): Repository | undefined {
  if (folder === undefined) return undefined;
  return known
    .filter(({ root, isRemote }) => !isRemote && repositoryPaths(folder, root, undefined).length > 0)
    .sort((a, b) => b.root.length - a.root.length)[0];
}
