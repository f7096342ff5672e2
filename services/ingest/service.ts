import type { Bus } from '../../contracts/bus.ts';
import type { Log } from '../../contracts/log.ts';
import type { Store } from '../../contracts/store.ts';
import { locateCopy } from '../../graph/answers/locate.ts';
import type { Historian } from './history/historian.ts';
import { despiteRemoval, Indexers, type WatchMode } from './indexers.ts';
import type { RemoteOptions } from './remotes/context.ts';
import type { Remotes } from './remotes/remotes.ts';
import { findRepository, foldersRefused } from './repositories.ts';

export interface IngestOptions {
  bus: Bus;
  store: Store;
  watch: WatchMode;
  remotes: RemoteOptions;
  log?: Log;
}

/** Serves the `ingest` subjects. It is the only writer of graphs. */
export async function startIngest({
  bus,
  store,
  watch,
  remotes: options,
  log,
}: IngestOptions): Promise<{ close(): Promise<void> }> {
  const { allowsFolders } = options;
  const indexers = new Indexers(bus, store, watch);
  // A question about a folder never loads this part.
  let loading: Promise<Remotes> | undefined;
  const remotes = (): Promise<Remotes> =>
    (loading ??= import('./remotes/remotes.ts').then(({ Remotes }) => new Remotes({ bus, store, log }, options)));
  if (options.works) await (await remotes()).startWorking();
  let loadingHistory: Promise<Historian> | undefined;
  const historian = (): Promise<Historian> =>
    (loadingHistory ??= import('./history/historian.ts').then(
      ({ Historian }) => new Historian({ store, allowsFolders, remotes }),
    ));

  const subscriptions = await Promise.all([
    bus.serve('ingest.refresh', async ({ repo, session }) => {
      if (!allowsFolders) throw foldersRefused();
      return despiteRemoval(async () => {
        const repository = await findRepository(store, repo, session);
        if (repository.isRemote) return locateCopy(store, repository);
        const indexer = await indexers.of(repository);
        const state = await indexer.refresh(session.patienceMilliseconds);
        return { repository: indexer.repository, ...state };
      });
    }),
    bus.serve('ingest.operation', async ({ name, input, session }) => {
      if (name === 'import_bundle')
        return (await import('./bundles/import-bundle.ts')).runImport({ bus, store, session }, input as never);
      if (name === 'export_backup')
        return (await import('./backups/export-backup.ts')).runExport({ store, session }, input as never);
      if (name === 'import_backup')
        return (await import('./backups/import-backup.ts')).runRestore(
          { store, session, options, remotes },
          input as never,
        );
      const { runOperation } = await import('./operations.ts');
      return runOperation(name, input, { store, indexers, session, allowsFolders, remotes });
    }),
    bus.serve('ingest.diff', async ({ repository, base }) => {
      if (repository.isRemote) return (await remotes()).diff(repository, base);
      if (!allowsFolders) throw foldersRefused();
      const { textDiffAgainst } = await import('./working-tree/text-diff.ts');
      const records = await store.read(repository.id, (graph) => graph.files());
      // Untracked dependencies, secrets and huge files are not part of a change.
      const indexed = new Set(records.filter(({ status }) => status !== 'skipped').map(({ path }) => path));
      const isIndexed = (path: string): boolean => indexed.has(path);
      return textDiffAgainst(repository.root, base, { isWanted: isIndexed, isRead: isIndexed });
    }),
    bus.serve('ingest.change', async ({ repository, ...range }) => {
      const { changeInCheckout, changeInMirror } = await import('./pulls/change.ts');
      if (repository.isRemote)
        return (await remotes()).inMirror(repository, (mirror, indexed) => changeInMirror(mirror, indexed, range));
      if (!allowsFolders) throw foldersRefused();
      return changeInCheckout(repository.root, await store.read(repository.id, (graph) => graph.files()), range.base);
    }),
    bus.serve('ingest.work', async ({ repository, base, start }) => {
      if (!allowsFolders) throw foldersRefused();
      return (await import('../../adapters/git/work.ts')).workIn(repository.root, { base, start });
    }),
    bus.serve('ingest.exports', async (message) => (await import('./exports.ts')).resolveForQuery(bus, store, message)),
    bus.serve('ingest.dependency_files', async (message) => {
      if (!message.repository.isRemote && !allowsFolders) throw foldersRefused();
      return (await import('./dependency-files.ts')).readDependencyFiles(message, remotes);
    }),
    bus.serve('ingest.patch', async (message) =>
      (await import('./migrations/patches.ts')).patchesFor({ store, allowsFolders, remotes }, message),
    ),
    bus.serve('ingest.push', async (message) =>
      (await import('./migrations/push.ts')).pushEdits(store, options, message),
    ),
    bus.serve('ingest.history', async (message) => (await historian()).log(message)),
    bus.serve('ingest.messages', async (message) => (await historian()).messages(message)),
    bus.serve('ingest.lines', async (message) => (await historian()).lines(message)),
  ]);
  return {
    async close() {
      await (await loadingHistory)?.close();
      await Promise.all(subscriptions.map((subscription) => subscription.close()));
      await indexers.close();
      await (await loading?.catch(() => {}))?.close();
    },
  };
}
