import type { Bus } from '../../contracts/bus.ts';
import type { ExportResolution } from '../../contracts/exports.ts';
import type { Store } from '../../contracts/store.ts';
import { type ExportQuestion, resolveIn } from '../../graph/organisation/resolve.ts';

/** Only names and places go back. Files outside `paths` count as absent. */
export function resolveForQuery(
  bus: Bus,
  store: Store,
  question: ExportQuestion & { paths: string[] },
): Promise<ExportResolution[]> {
  return store.read(question.repository.id, async (graph) =>
    resolveIn({ bus, store, graph, files: await graph.files(question.paths) }, question),
  );
}
