import type { Bus } from '../../contracts/bus.ts';
import { type ExportResolution, RESOLVE_EXPORTS } from '../../contracts/exports.ts';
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

/** What export names lead to in the context's repository, with hidden files taken as absent. */
export async function resolveAsSeen(
  { call: { bus, store }, graph, tree, repository, sight }: Context,
  publication: Publication,
  names: readonly string[],
): Promise<ExportResolution[]> {
  const question = { repository, publication, names };
  if (sight.level === 'code') return resolveIn({ bus, store, graph, files: tree.files }, question);
  const input = { ...question, paths: tree.files.map(({ path }) => path) };
  return (await bus.request('ingest.operation', { name: RESOLVE_EXPORTS, input, session: {} })) as ExportResolution[];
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
