import { CodeatlasError } from '../../contracts/errors.ts';
import { notUpdatable } from '../../contracts/imported.ts';
import type { HandlersOf, Session } from '../../contracts/operation.ts';
import {
  type IndexReport,
  type INGEST_OPERATIONS,
  LISTED_INCOMPLETE_FILES,
} from '../../contracts/operations/ingest.ts';
import { remoteIdOf } from '../../contracts/remotes.ts';
import { type Repository, unknownRepository } from '../../contracts/repository.ts';
import { isNotIndexed, type Store } from '../../contracts/store.ts';
import { isFolder } from './roots.ts';
import type { Outcome } from './update.ts';
import { despiteRemoval, type Indexers } from './indexers.ts';
import {
  findRepository,
  foldersRefused,
  knownRepository,
  repositoryOfFolder,
  sessionRepository,
} from './repositories.ts';
import type { Remotes } from './remotes/remotes.ts';

interface Context {
  store: Store;
  indexers: Indexers;
  session: Session;
  allowsFolders: boolean;
  remotes(): Promise<Remotes>;
}

export async function runOperation(name: string, input: unknown, context: Context): Promise<unknown> {
  if (!Object.hasOwn(HANDLERS, name)) return (await context.remotes()).operate(name, input, context.session);
  if (!context.allowsFolders && name !== 'remove_repo') throw foldersRefused();
  return despiteRemoval<unknown>(() => HANDLERS[name as keyof typeof HANDLERS](input as never, context));
}

const HANDLERS: HandlersOf<typeof INGEST_OPERATIONS, Context> = {
  async index_repository({ path, repo, force }, { store, indexers, session }) {
    const { repository, subfolder } = await targetOf(store, path, repo, session);
    requireFolder(repository);
    const outcome = await (await indexers.of(repository)).update(force);
    const note = `${subfolder} is part of this repository, so all of it is indexed; \`include\` in codeatlas.yaml narrows that`;
    return { ...reportOf(repository, outcome), note: subfolder ? note : undefined };
  },

  async switch_project({ path }, { store, indexers, session }) {
    const known = await store.repositories();
    const named = known.find(({ name }) => name === path);
    if (!named && !/[\\/]/.test(path) && !isFolder(path, session)) throw unknownRepository(known, path);
    const repository = named ?? (await repositoryOfFolder(store, path, session)).repository;
    requireFolder(repository);
    const indexer = await indexers.of(repository);
    // The switch holds even when the first index takes longer than the caller waits.
    const { freshness } = await indexer.refresh(session.patienceMilliseconds).catch((error: unknown) => {
      if (isNotIndexed(error)) return { freshness: { fresh: false, reason: error.message } };
      throw error;
    });
    return { repository: summaryOf(repository), pending: freshness.fresh ? undefined : freshness.reason };
  },

  list_folders: async ({ path }, { store, session }) =>
    (await import('./folders.ts')).listFolders(store, path, session),

  async remove_repo({ repo }, { store, indexers, session, allowsFolders, remotes }) {
    const known = await store.repositories();
    const repository =
      (await store.records.get('remote', remoteIdOf(repo)))?.repository ??
      (allowsFolders ? knownRepository(known, repo, session) : known.find(({ name }) => name === repo));
    if (!repository) throw unknownRepository(known, repo);
    await indexers.drop(repository.id);
    await (repository.isRemote ? (await remotes()).remove(repository) : store.removeRepository(repository.id));
    return { repository: summaryOf(repository) };
  },
};

function requireFolder({ name, isRemote, imported }: Repository): void {
  if (!isRemote) return;
  if (imported) throw notUpdatable(name);
  throw new CodeatlasError(
    'invalid_input',
    `${name} is a remote, not a folder. Name it as the repo of a question, or update it with reindex_repo`,
  );
}

async function targetOf(
  store: Store,
  path: string | undefined,
  repo: string | undefined,
  session: Session,
): Promise<{ repository: Repository; subfolder?: string }> {
  if (path !== undefined && repo !== undefined)
    throw new CodeatlasError('invalid_input', 'Give a path or a repo, not both');
  if (path !== undefined) return repositoryOfFolder(store, path, session);
  if (repo === undefined && session.folder) return { repository: await sessionRepository(store, session.folder) };
  return { repository: await findRepository(store, repo, session) };
}

function reportOf(repository: Repository, { baseline, changes }: Outcome): IndexReport {
  const files = { indexed: 0, partial: 0, skipped: 0 };
  const incomplete: IndexReport['incomplete'] = [];
  for (const { path, status, reason = '' } of baseline.records.values()) {
    files[status]++;
    if (status !== 'indexed') incomplete.push({ path, status, reason });
  }
  const counts = { added: 0, changed: 0, removed: 0 };
  for (const change of changes) {
    const [was, is] = [change.before, change.after].map((record) => record && record.status !== 'skipped');
    if (was || is) counts[was && is ? 'changed' : is ? 'added' : 'removed']++;
  }
  return {
    repository: summaryOf(repository),
    revision: baseline.generation.revision,
    branch: baseline.generation.branch,
    files,
    changes: counts,
    incomplete: incomplete.sort((a, b) => (a.path < b.path ? -1 : 1)).slice(0, LISTED_INCOMPLETE_FILES),
  };
}

function summaryOf({ name, root }: Repository): IndexReport['repository'] {
  return { name, root };
}
