import { onTestFinished } from 'vitest';
import { folderWith } from '../../../adapters/git/testing/folders.ts';
import { createInProcessBus } from '../../../adapters/in-process/bus.ts';
import { openSqliteStore } from '../../../adapters/sqlite/store.ts';
import type { Events } from '../../../contracts/bus.ts';
import { EDGE_TYPES } from '../../../contracts/graph.ts';
import type { Session } from '../../../contracts/operation.ts';
import type { IndexReport } from '../../../contracts/operations/ingest.ts';
import { startParser } from '../../parser/service.ts';
import type { WatchMode } from '../indexers.ts';
import { startIngest } from '../service.ts';

export const NO_REMOTES = { mirrors: '', allowed: [], pollSeconds: 0, jobs: 1, works: false, allowsFolders: true };

/** Ingest with a real store and real parsers, closed after the test. */
export async function deploy(watch: WatchMode = 'off', home = folderWith()) {
  const bus = createInProcessBus();
  const store = await openSqliteStore(home);
  const services = [await startIngest({ bus, store, watch, remotes: NO_REMOTES }), await startParser({ bus })];
  const close = async () => {
    for (const part of [...services, store, bus]) await part.close();
  };
  onTestFinished(close);
  const events: Events['indexed'][] = [];
  await bus.subscribe('indexed', (event) => void events.push(event));
  const operate = (name: string, input: object, session: Session = {}) =>
    bus.request('ingest.operation', { name, input, session });
  const refresh = (session: Session, repo?: string) => bus.request('ingest.refresh', { repo, session });
  return {
    bus,
    store,
    home,
    events,
    close,
    operate,
    refresh,
    index: (path: string, force = false) => operate('index_repository', { path, force }) as Promise<IndexReport>,
    /** The up-to-date graph of a folder, as sorted lines. */
    async graph(folder: string) {
      const { repository } = await refresh({ folder });
      return store.read(repository.id, async (graph) => {
        const files = await graph.files();
        const nodes = await graph.nodesInFiles(files.map(({ path }) => path));
        const edges = await graph.edgesFrom(
          nodes.map(({ id }) => id),
          EDGE_TYPES,
        );
        return [
          ...files.map(({ path, status }) => `${path} ${status}`),
          ...nodes.map(({ id, start, end }) => `${id} ${start}-${end}`),
          ...edges.map(({ type, from, to }) => `${from} ${type} ${to}`),
        ].sort();
      });
    },
  };
}
