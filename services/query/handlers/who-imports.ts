import type { UsesAnswer, whoImports } from '../../../contracts/operations/uses.ts';
import { isWithin } from '../../../graph/tree.ts';
import { blindSpotsFor, isSource } from '../blind-spots.ts';
import type { Context, InputOf } from '../context.ts';
import { requireTarget } from '../targets.ts';
import { mayImport, moduleNameOf, usesAnswer } from '../uses.ts';

export async function answerImporters(context: Context, input: InputOf<typeof whoImports>): Promise<UsesAnswer> {
  const { graph, tree } = context;
  const target = await requireTarget(context, input.path, ['file', 'folder', 'package']);
  const outside = target.type === 'Package';
  const paths = outside ? [] : tree.under(target.path).map((file) => file.path);
  const name = outside ? target.name.slice(target.name.indexOf(':') + 1) : moduleNameOf(target.path);

  const [edges, unresolved, blindSpots] = await Promise.all([
    graph.edgesTo(outside ? [target.id] : paths, ['IMPORTS']),
    outside ? [] : graph.unresolvedImports(),
    blindSpotsFor(context, [name], outside ? undefined : paths.filter(isSource)),
  ]);
  // The importers of a folder are those outside it.
  const isOutside = ({ from }: { from: string }): boolean => outside || !isWithin(from, target.path);
  return usesAnswer(context, target, {
    resolved: edges.filter(isOutside).map((edge) => ({ edge })),
    unresolved: unresolved.filter((site) => isOutside(site) && paths.some((path) => mayImport(site, path))),
    blindSpots,
  });
}
