import { CodeatlasError } from '../../contracts/errors.ts';
import type { Session } from '../../contracts/operation.ts';
import { listRepos } from '../../contracts/operations/status.ts';
import type { Generation, Repository } from '../../contracts/repository.ts';
import type { Store } from '../../contracts/store.ts';
import { compareText } from '../../graph/collections.ts';
import { type CommonInput, type FoundOf, repositoryPaths } from './context.ts';
import { Pager } from './pager.ts';

export async function listRepositories(
  store: Store,
  input: CommonInput,
  { folder }: Session,
): Promise<FoundOf<typeof listRepos>> {
  const all = (await store.repositories()).sort((a, b) => compareText(a.name, b.name));
  const current = all
    .filter(({ root }) => folder !== undefined && repositoryPaths(folder, root, undefined).length > 0)
    .sort((a, b) => b.root.length - a.root.length)[0];
  const { repo } = input;
  const listed = all.filter(
    ({ name, root }) => repo === undefined || name === repo || repositoryPaths(repo, root, folder).at(-1) === '.',
  );
  if (repo !== undefined && listed.length === 0) {
    throw new CodeatlasError('not_found', `No indexed repository is named ${JSON.stringify(repo)}.`);
  }

  const pager = new Pager(input);
  const shown = await Promise.all(
    pager.window(listed, 80).map(async (repository) => {
      const { revision, branch, indexedAt } = (await generationOf(store, repository)) ?? {};
      const { name, root } = repository;
      return { name, root, current: repository === current, revision, branch, indexed_at: indexedAt };
    }),
  );
  return pager.fit(listed.length, shown, (repositories, page) => ({ repositories, page }), listRepos.render);
}

async function generationOf(store: Store, { id }: Repository): Promise<Generation | undefined> {
  try {
    return await store.read(id, async (graph) => graph.generation);
  } catch (error) {
    if (error instanceof CodeatlasError && error.code === 'not_indexed') return undefined;
    throw error;
  }
}
