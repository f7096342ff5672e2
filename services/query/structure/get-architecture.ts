import { FILE_ROLES } from '../../../contracts/features.ts';
import type { Architecture, getArchitecture } from '../../../contracts/operations/structure/get-architecture.ts';
import type { FileRecord } from '../../../contracts/repository.ts';
import { centralityOf } from '../../../graph/analysis/centrality.ts';
import { cyclesOf } from '../../../graph/analysis/cycles.ts';
import { entryPointsOf, variedFirst } from '../../../graph/analysis/entry-points.ts';
import { fileGraphOf, totalOf, usersIn } from '../../../graph/analysis/file-graph.ts';
import { filesByRole, productFiles } from '../../../graph/analysis/file-roles.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { TargetMissed } from '../../../graph/answers/miss.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { groupBy } from '../../../graph/collections.ts';
import { featuresOf } from '../../../graph/features/features.ts';
import { linesIn } from '../../../graph/features/folders.ts';
import type { Grouping } from '../../../graph/features/model.ts';
import { aggregated, tiesOf } from '../../../graph/features/relations.ts';
import { breadcrumbOf, select, type Selection } from '../../../graph/features/selection.ts';
import { historyAtHand } from '../../../graph/history/history.ts';
import { summariesOf } from '../../../graph/summaries/summaries.ts';
import { isWithin, ROOT } from '../../../graph/tree.ts';
import { standardPackageTest } from './standard-packages.ts';
import { gapNotes } from './gaps.ts';
import { outlineOf } from './outline.ts';
import { entryViews, groupPart, roomFor } from '../../../graph/features/views.ts';

export async function answerArchitecture(
  context: Context,
  input: InputOf<typeof getArchitecture>,
): Promise<Architecture> {
  const isStandard = await standardPackageTest();
  const [grouping, summaries, graph, centrality, cycles, entries, history] = await Promise.all([
    featuresOf(context),
    summariesOf(context),
    fileGraphOf(context),
    centralityOf(context),
    cyclesOf(context),
    entryPointsOf(context),
    historyAtHand(context),
  ]);
  const selection = await selectPart(context, grouping, input.part);
  const paths = new Set(selection?.files ?? graph.paths);
  const holds = (id: string): boolean => selection?.holds(id) ?? true;
  const some = <Item>(items: readonly Item[], usual: number): { total: number; items: Item[] } => ({
    total: items.length,
    items: items.slice(0, roomFor(context, usual)),
  });

  const outline = await outlineOf(context, grouping, summaries, selection);
  const users = usersIn(graph);
  const waysIn = some(variedFirst(entries.filter(({ id }) => holds(id))), 5);
  const ownWays = selection?.group?.entryPoints ?? [];
  const shownWays = ownWays.length > 0 ? some(ownWays, 5) : waysIn;
  const knots = cycles.filter(({ loop }) => loop.some(({ path }) => paths.has(path)));
  // By PageRank alone, a small helper of one central file would outrank most of the product.
  const central = [...centrality.files]
    .filter(([path]) => paths.has(path) && users.has(path))
    .sort((a, b) => b[1] * users.get(b[0])! - a[1] * users.get(a[0])!);
  const hot = [...(history?.files ?? [])].filter(([path, { changes }]) => paths.has(path) && changes.length > 1);
  const body = {
    subject: outline.subject,
    above: selection ? breadcrumbOf(grouping, selection) : [],
    ...(await makeUpOf(context, selection, paths)),
    ...(await neighboursOf(context, grouping, selection, (items) => some(items, 8))),
    entry_points: { total: shownWays.total, items: await entryViews(context, shownWays.items) },
    central_files: some(
      central.map(([path]) => ({ path, users: users.get(path)! })),
      6,
    ),
    cycles: some(
      knots.map(({ kind, files, loop }) => ({ kind, files, loop })),
      2,
    ),
    packages: some(
      graph.packages
        .filter(([name]) => !isStandard(name))
        .map(([name, importers]) => ({ name, importers: importers.filter((path) => paths.has(path)).length }))
        .filter(({ importers }) => importers > 0)
        .sort((a, b) => b.importers - a.importers),
      8,
    ),
    hot_spots: some(
      hot.sort((a, b) => b[1].heat - a[1].heat).map(([path, { changes }]) => ({ path, changes: changes.length })),
      4,
    ),
    notes: context.pager.offset > 0 ? [] : await gapNotes(context, selection?.files),
  };
  return context.answer(outline.total, outline.parts, (parts) => {
    const parents = new Set(parts.map(({ parent }) => parent));
    const systems = selection ? [] : grouping.systems.filter(({ id }) => parents.has(id));
    return {
      ...body,
      systems:
        systems.length > 0 && grouping.systems.length > 1
          ? systems.map((system) => groupPart(system, summaries, 100))
          : [],
      parts,
    };
  });
}

/** The root folder is the overview. */
async function selectPart(context: Context, grouping: Grouping, text?: string): Promise<Selection | undefined> {
  const selection = text ? await select(context, grouping, text, 'system') : undefined;
  if (selection?.level !== 'module' && selection?.level !== 'function')
    return selection?.id === ROOT ? undefined : selection;
  const [feature] = grouping.above(selection.id, 'feature');
  const advice = `it is a ${selection.level === 'module' ? 'file' : 'symbol'}${feature ? `, in ${feature.id}` : ''}. get_file_summary outlines a file.`;
  throw new TargetMissed({ target: oneLine(text!), reason: 'unsuitable', advice, candidates: [] });
}

async function makeUpOf(
  context: Context,
  selection: Selection | undefined,
  paths: ReadonlySet<string>,
): Promise<Pick<Architecture, 'languages' | 'aside'>> {
  const sizeOf = (files: readonly FileRecord[]): { files: number; lines: number } => ({
    files: files.length,
    lines: linesIn(files),
  });
  const product = (await productFiles(context)).filter(({ path }) => paths.has(path));
  const roles = await filesByRole(context);
  return {
    languages: [...groupBy(product, ({ language }) => language)]
      .map(([language, files]) => ({ language, ...sizeOf(files) }))
      .sort((a, b) => b.lines - a.lines),
    aside: FILE_ROLES.flatMap((role) => {
      const all = role === 'product' || selection?.group ? [] : (roles.get(role) ?? []);
      const files = selection ? all.filter(({ path }) => isWithin(path, selection.id)) : all;
      return files.length > 0 ? [{ role, ...sizeOf(files) }] : [];
    }),
  };
}

/** What lies outside a selection is named by its feature when the selection is one, and otherwise by its component. */
async function neighboursOf(
  context: Context,
  grouping: Grouping,
  selection: Selection | undefined,
  some: (items: Architecture['uses']['items']) => Architecture['uses'],
): Promise<Pick<Architecture, 'uses' | 'used_by'>> {
  const level = selection?.level === 'feature' ? 'feature' : 'component';
  const partsOf = (id: string): string[] =>
    selection!.holds(id) ? [''] : grouping.above(id, level).map((group) => group.id);
  const relations = selection ? aggregated(await tiesOf(context, grouping), partsOf) : [];
  const towards = (own: 'from' | 'to', other: 'from' | 'to'): Architecture['uses'] =>
    some(
      relations
        .filter((relation) => relation[own] === '')
        .map((relation) => ({
          id: relation[other],
          name: grouping.group(relation[other])!.name,
          edges: totalOf(relation),
        })),
    );
  return { uses: towards('from', 'to'), used_by: towards('to', 'from') };
}
