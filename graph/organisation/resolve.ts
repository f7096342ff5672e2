import type { Bus } from '../../contracts/bus.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { ExportResolution } from '../../contracts/exports.ts';
import { lacksSource } from '../../contracts/imported.ts';
import type { FileRecord, Repository } from '../../contracts/repository.ts';
import type { GraphReader, Store } from '../../contracts/store.ts';
import type { Publication } from '../../languages/language.ts';
import { resolveExports } from '../../languages/linker/exports.ts';
import type { Context } from '../answers/context.ts';
import { ParseResults } from '../parse-results.ts';

export interface ExportQuestion {
  repository: Repository;
  publication: Publication;
  names: readonly string[];
}

declare module '../../contracts/bus.ts' {
  interface Requests {
    /** For a caller who may see names but no code, which resolving needs. Files outside `paths` count as absent. */
    'ingest.exports': { message: ExportQuestion & { paths: string[] }; reply: ExportResolution[] };
  }
}

/** What export names lead to in the context's repository, with hidden files taken as absent. */
export async function resolveAsSeen(
  { call: { bus, store }, graph, tree, repository, sight }: Context,
  publication: Publication,
  names: readonly string[],
): Promise<ExportResolution[]> {
  // Without source no name can be followed, and callers then report each use of it as a guess.
  if (lacksSource(repository)) return names.map(() => ({ symbols: [], onward: [] }));
  const question = { repository, publication, names };
  if (sight.level === 'code') return resolveIn({ bus, store, graph, files: tree.files }, question);
  return bus
    .request('ingest.exports', { ...question, paths: tree.files.map(({ path }) => path) })
    .catch((error: unknown) => {
      // Ingest works on the code, so its complaint may quote some.
      throw new CodeatlasError('unavailable', `The exports of ${repository.name} could not be followed. Try again.`, {
        cause: error,
      });
    });
}

export function resolveIn(
  { bus, store, graph, files }: { bus: Bus; store: Store; graph: GraphReader; files: readonly FileRecord[] },
  { repository, publication, names }: ExportQuestion,
): Promise<ExportResolution[]> {
  const thisGeneration: Pick<Store, 'parseCache' | 'read'> = {
    parseCache: (identity) => store.parseCache(identity),
    read: (_, work) => work(graph),
  };
  const results = new ParseResults(bus, thisGeneration, repository, true);
  return resolveExports(
    {
      files: new Map(files.map((file) => [file.path, file])),
      loadFacts: (wanted) => results.loadFacts(wanted),
      extractFacts: (fileName, text) => results.extractFacts(fileName, text),
    },
    publication,
    names,
  );
}
