import { isSameRemote } from '../../contracts/address.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { freshnessOfImport } from '../../contracts/imported.ts';
import { listRepos } from '../../contracts/operations/status.ts';
import { conditionOf, remoteIdOf, type RemoteState } from '../../contracts/remotes.ts';
import type { Repository } from '../../contracts/repository.ts';
import { generationOf } from '../../contracts/store.ts';
import type { Call } from '../../graph/answers/call.ts';
import { repositoryAround } from '../../graph/answers/locate.ts';
import { compareText } from '../../graph/collections.ts';
import { type CommonInput, type FoundOf, repositoryPaths } from '../../graph/answers/context.ts';
import { Pager } from '../../graph/answers/pager.ts';

/** It is about the store itself, and must not start indexing the caller's folder. */
export async function listRepositories(
  { store, session: { folder } }: Call,
  input: CommonInput & { state?: RemoteState },
): Promise<FoundOf<typeof listRepos>> {
  const all = (await store.repositories()).sort((a, b) => compareText(a.name, b.name));
  const current = repositoryAround(all, folder);
  const { repo, state } = input;
  const named = all.filter(
    ({ id, name, root, isRemote }) =>
      repo === undefined ||
      name === repo ||
      id === remoteIdOf(repo) ||
      (isRemote ? repo.includes(':') && isSameRemote(repo, root) : repositoryPaths(repo, root, folder).at(-1) === '.'),
  );
  if (repo !== undefined && named.length === 0) {
    throw new CodeatlasError('not_found', `No indexed repository is named ${JSON.stringify(repo)}.`);
  }

  const remotes = named.some(({ isRemote }) => isRemote) ? await store.records.list('remote') : [];
  const conditions = new Map(remotes.map((remote) => [remote.repository.id, conditionOf(remote)]));
  const conditionIn = (repository: Repository): ReturnType<typeof conditionOf> | undefined => {
    const ofImport = freshnessOfImport(repository);
    return ofImport ? { state: 'stale', reason: ofImport.reason } : conditions.get(repository.id);
  };
  const listed = named.filter((each) => state === undefined || conditionIn(each)?.state === state);

  const pager = new Pager(input);
  const shown = await Promise.all(
    pager.window(listed, 80).map(async (repository) => {
      const { revision, branch, indexedAt } = (await generationOf(store, repository.id)) ?? {};
      const { name, root } = repository;
      const condition = conditionIn(repository);
      const entry = { name, root, current: repository === current, revision, branch, indexed_at: indexedAt };
      return { ...entry, state: condition?.state, stale_reason: condition?.reason };
    }),
  );
  return pager.fit(listed.length, shown, (repositories, page) => ({ repositories, state, page }), listRepos.render);
}
