import type { Bus } from '../../contracts/bus.ts';
import type { Store } from '../../contracts/store.ts';
import { Indexers, type WatchMode } from './indexers.ts';
import { findRepository } from './repositories.ts';

export interface IngestOptions {
  bus: Bus;
  store: Store;
  watch: WatchMode;
}

/** Serves the `ingest` subjects. It is the only writer of graphs. */
export async function startIngest({ bus, store, watch }: IngestOptions): Promise<{ close(): Promise<void> }> {
  const indexers = new Indexers(bus, store, watch);
  const subscriptions = await Promise.all([
    bus.serve('ingest.refresh', async ({ repo, session }) => {
      const repository = await findRepository(store, repo, session);
      const indexer = await indexers.of(repository);
      return { repository, freshness: await indexer.refresh(session.patienceMilliseconds) };
    }),
    bus.serve('ingest.operation', async ({ name, input, session }) => {
      const { runOperation } = await import('./operations.ts');
      return runOperation(name, input, { store, indexers, session });
    }),
    bus.serve('ingest.diff', async ({ repository, base }) => {
      const { diffAgainst } = await import('../../adapters/git/diff.ts');
      const records = await store.read(repository.id, (graph) => graph.files());
      // Untracked dependencies, secrets and huge files are not part of a change.
      const indexed = new Set(records.filter(({ status }) => status !== 'skipped').map(({ path }) => path));
      return diffAgainst(repository.root, base, (path) => indexed.has(path));
    }),
  ]);
  return {
    async close() {
      await Promise.all(subscriptions.map((subscription) => subscription.close()));
      await indexers.close();
    },
  };
}
