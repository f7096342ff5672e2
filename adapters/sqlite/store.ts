import { join, resolve } from 'node:path';
import { CodeatlasError } from '../../contracts/errors.ts';
import { type GraphReader, holdsAny, ifIndexed, type Store } from '../../contracts/store.ts';
import { recordsIn } from '../storage/records.ts';
import { Catalogue } from './catalogue.ts';
import { derivedCacheIn, removeDerivedCache } from './derived.ts';
import { closedStore, explained } from './failures.ts';
import { GraphFiles } from './graph-files.ts';
import { fileName, GraphFolders } from './graph-folders.ts';
import { SqliteParseCache } from './parse-cache.ts';
import { SqliteRecordTable } from './records.ts';
import { FORMAT_VERSION } from './schema.ts';

/** Cached values are in V8's own format, which an older V8 may not read. */
const CACHE_ENDING = `.${FORMAT_VERSION}.v8-${parseInt(process.versions.v8)}.db`;

/** Keeps a catalogue, records, a graph for each checkout and a parse cache for each identity under `folder`. */
export async function openSqliteStore(folder: string): Promise<Store> {
  const home = resolve(folder);
  const folders = new GraphFolders(join(home, 'graphs'));
  const catalogue = new Catalogue(join(home, 'catalogue.db'), folders);
  // A home that cannot be used fails here, and not in the middle of some work.
  await explained(home, () => catalogue.build(''));
  const graphs = new Map<string, GraphFiles>();
  const caches = new Map<string, SqliteParseCache>();
  const records = new SqliteRecordTable(home, join(home, 'records.db'));
  let isClosed = false;

  function graph(id: string): GraphFiles {
    if (!graphs.has(id)) graphs.set(id, new GraphFiles(id, folders.of(id), catalogue));
    return graphs.get(id)!;
  }

  function derivedFolder(id: string): string {
    return join(home, 'derived', fileName(id));
  }

  /** By the id of each indexed repository. */
  function ofEach<Result>(work: (reader: GraphReader) => Promise<Result>): Promise<Map<string, Result>> {
    return explained(home, async () => {
      const results = new Map<string, Result>();
      for (const { id } of await catalogue.repositories()) {
        const result = await ifIndexed(graph(id).read(work));
        if (result !== undefined) results.set(id, result);
      }
      return results;
    });
  }

  return {
    repositories: () => explained(home, () => catalogue.repositories()),
    saveRepository: (repository) => explained(home, () => catalogue.save(repository)),
    removeRepository: (id) =>
      explained(home, async () => {
        await graph(id).remove();
        removeDerivedCache(derivedFolder(id));
      }),
    generations: () => ofEach(async ({ generation }) => generation),
    async repositoriesWith(wanted) {
      const found = await ofEach((reader) => holdsAny(reader, wanted));
      return [...found.keys()].filter((id) => found.get(id));
    },
    derived: (id) => derivedCacheIn(derivedFolder(id)),
    read: (id, work) => explained(home, () => graph(id).read(work)),
    write: (id, work) => explained(home, () => graph(id).write(work)),
    parseCache(identity) {
      if (isClosed) throw closedStore();
      const file = join(home, 'parsed', fileName(identity) + CACHE_ENDING);
      if (!caches.has(identity)) caches.set(identity, new SqliteParseCache(home, file));
      return caches.get(identity)!;
    },
    records: recordsIn(records),
    async cypher() {
      const instead = 'Ask a platform with --remote, or use `codeatlas export`';
      throw new CodeatlasError('invalid_input', `Cypher needs Neo4j, and this graph is in SQLite. ${instead}.`);
    },
    async ping() {
      await explained(home, () => catalogue.repositories());
    },
    async close() {
      if (isClosed) return;
      isClosed = true;
      for (const files of graphs.values()) files.close();
      for (const cache of caches.values()) await cache.close();
      await records.close();
      await catalogue.close();
    },
  };
}
