import type { UsesAnswer, whoImports } from '../../../contracts/operations/uses.ts';
import { distinct } from '../../../graph/collections.ts';
import { symbolsIn } from '../../../graph/nodes.ts';
import { isTemplate, namingsOf } from '../../../graph/templates.ts';
import { isWithin, moduleNameOf } from '../../../graph/tree.ts';
import { blindSpotsFor, isSourceFile } from '../../../graph/answers/blind-spots.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { requireTarget } from '../../../graph/answers/targets.ts';
import { templateNotes } from '../unseen-uses.ts';
import { usersWithoutImport } from '../users-without-import.ts';
import { mayImport, usesAnswer } from '../uses.ts';
import { listNote } from '../../../graph/answers/views.ts';

export async function answerImporters(context: Context, input: InputOf<typeof whoImports>): Promise<UsesAnswer> {
  const { graph, tree } = context;
  const target = await requireTarget(context, input.path, ['file', 'folder', 'package']);
  const outside = target.type === 'Package';
  const files = outside ? [] : tree.under(target.path);
  const paths = files.map((file) => file.path);
  const name = outside ? target.name.slice(target.name.indexOf(':') + 1) : moduleNameOf(target.path);

  const [edges, takers, others, unresolved, namings, blindSpots] = await Promise.all([
    graph.edgesTo(outside ? [target.id] : paths, ['IMPORTS']),
    target.type === 'File' ? importersOfNames(context, target.path) : [],
    target.type === 'File' ? usersWithoutImport(context, target.path) : [],
    outside ? [] : graph.unresolvedImports(),
    namingsOf(graph, target.type === 'File' ? paths.filter(isTemplate) : []),
    blindSpotsFor(context, [name], outside ? undefined : files.filter(isSourceFile).map(({ path }) => path)),
  ]);
  // The importers of a folder are those outside it.
  const isOutside = ({ from }: { from: string }): boolean => outside || !isWithin(from, target.path);
  const direct = new Set(edges.map(({ from }) => from));
  return usesAnswer(context, target, {
    resolved: edges.filter(isOutside).map((edge) => ({ edge })),
    unresolved: [
      ...unresolved.filter((site) => isOutside(site) && paths.some((path) => mayImport(site, path))),
      ...namings.map(({ from, line }) => ({ kind: 'reference' as const, name, from, lines: [line] })),
    ],
    blindSpots,
    notes: [
      ...(outside && !target.id.endsWith(input.path) ? [`These are the importers of any part of ${name}.`] : []),
      ...listNote(
        'Other files take its names from a module that passes them on',
        takers.filter((path) => path !== target.path && !direct.has(path)),
      ),
      ...listNote('Other files use it without an import', others),
      ...templateNotes(paths),
    ],
  });
}

async function importersOfNames({ graph }: Context, path: string): Promise<string[]> {
  const ids = (await symbolsIn(graph, [path])).filter(({ parent }) => parent === path).map(({ id }) => id);
  return distinct((await graph.edgesTo(ids, ['IMPORTS'])).map(({ from }) => from)).sort();
}
