import { pathOfId, qualifiedNameOfId, symbolId } from '../../../contracts/graph.ts';
import type { Architecture } from '../../../contracts/operations/structure/get-architecture.ts';
import type { Part } from '../../../contracts/operations/structure/shapes.ts';
import { fileGraphOf, totalOf } from '../../../graph/analysis/file-graph.ts';
import { productFiles } from '../../../graph/analysis/file-roles.ts';
import { kept } from '../../../graph/analysis/kept.ts';
import { packagesOf, rootPackageName } from '../../../graph/analysis/packages.ts';
import { purposesOf } from '../../../graph/analysis/purposes.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { remembered } from '../../../graph/answers/remember.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { distinct, groupBy } from '../../../graph/collections.ts';
import { linesIn, stepInto } from '../../../graph/features/folders.ts';
import type { Group, Grouping } from '../../../graph/features/model.ts';
import { aggregated, type Relation, relationsAt, tiesOf } from '../../../graph/features/relations.ts';
import { type Selection, selectionOf } from '../../../graph/features/selection.ts';
import { nodeMap } from '../../../graph/nodes.ts';
import type { Summaries } from '../../../graph/summaries/summaries.ts';
import { fileNameOf, ROOT } from '../../../graph/tree.ts';
import { groupPart, nodePart } from '../../../graph/features/views.ts';

/** A subject, and one page of the parts that it is made of. */
export interface Outline extends Pick<Architecture, 'subject' | 'parts'> {
  total: number;
}

const PART_DESCRIPTION = 70;
const USES_NAMED = 3;
const SYMBOLS_NAMED = 3;

export async function outlineOf(
  context: Context,
  grouping: Grouping,
  summaries: Summaries,
  selection: Selection | undefined,
): Promise<Outline> {
  const { parts, ...rest } = await (selection && !selection.group
    ? folderOutline(context, grouping, summaries, selection)
    : groupOutline(context, grouping, summaries, selection?.group));
  const mostUsed = await mostUsedIn(context);
  const offersOf = ({ id, path, level }: Part): string[] => {
    if (level === 'function') return [];
    const group = grouping.group(id);
    const files = group?.files ?? context.tree.under(path).map((file) => file.path);
    const symbols = files.flatMap((file) => mostUsed.get(file) ?? []).sort((a, b) => b.users - a.users);
    const own = group && selectionOf(grouping, group);
    const held = symbols.filter((symbol) => own?.holds(symbol.id) ?? true);
    // The parts of a partial class are one name to the reader.
    const byName = groupBy(held, (symbol) => qualifiedNameOfId(symbol.id));
    return [...byName.values()].slice(0, SYMBOLS_NAMED).map(([first]) => first!.id);
  };
  return { ...rest, parts: parts.map((part) => ({ ...part, offers: offersOf(part) })) };
}

/** For each file, its symbols of the top level that the most other files use. */
const mostUsedIn = remembered(async (context: Context) => {
  const uses = (await fileGraphOf(context)).links.flatMap(({ to, names }) =>
    distinct(names.map((name) => symbolId(to, name.split('.', 1)[0]!))),
  );
  const symbols = [...groupBy(uses, (id) => id)].map(([id, { length }]) => ({ id, users: length }));
  const byFile = groupBy(
    symbols.sort((a, b) => b.users - a.users),
    ({ id }) => pathOfId(id),
  );
  return new Map([...byFile].map(([path, own]) => [path, own.slice(0, SYMBOLS_NAMED)]));
});

async function groupOutline(
  context: Context,
  grouping: Grouping,
  summaries: Summaries,
  group: Group | undefined,
): Promise<Outline> {
  const subject = group ? groupPart(group, summaries) : await repositoryPart(context);
  // A level of only one part says nothing, so the level below it is shown.
  let groups: readonly Group[] = group
    ? grouping.below(group, group.level === 'system' ? 'component' : 'feature')
    : grouping.components;
  if (groups.length === 1) groups = grouping.below(groups[0]!, 'feature');
  if (groups.length !== 1) {
    const parts = context.pager.window(groups).map((each) => groupPart(each, summaries, PART_DESCRIPTION));
    const names = new Map(groups.map(({ id, name }) => [id, name]));
    const relations = await relationsAt(context, grouping, groups[0]?.level ?? 'feature');
    return { subject, total: groups.length, parts: withUses(parts, relations, (id) => names.get(id)) };
  }
  const { members } = groups[0]!;
  const own = new Set(members);
  const nodes = [...(await nodeMap(context.graph, members)).values()].map((node) =>
    nodePart(node, summaries, PART_DESCRIPTION),
  );
  const relations = aggregated(await tiesOf(context, grouping), (id) =>
    [id, pathOfId(id)].filter((each) => own.has(each)).slice(0, 1),
  );
  return {
    subject,
    total: nodes.length,
    parts: withUses(context.pager.window(nodes.sort(largestFirst)), relations, fileNameOf),
  };
}

async function folderOutline(
  context: Context,
  grouping: Grouping,
  summaries: Summaries,
  { id: folder, files, holds }: Selection,
): Promise<Outline> {
  const { tree, pager } = context;
  const partOf = (path: string, inside: readonly string[]): Part => ({
    id: path,
    level: tree.file(path) ? 'module' : 'folder',
    name: fileNameOf(path),
    path,
    files: inside.length,
    lines: linesIn(inside.map((each) => tree.file(each)!)),
  });
  const all = [...groupBy(files, (path) => stepInto(folder, path))].map(([path, inside]) => partOf(path, inside));
  const page = pager.window(all.sort(largestFirst));
  const purposes = await purposesOf(context, [folder, ...page.map(({ id }) => id)]);
  const described = (part: Part, longest?: number): Part => {
    const [purpose, summary] = [purposes.get(part.id), summaries.get(part.id)?.text];
    const text = purpose ?? summary;
    return text
      ? { ...part, description: { text: oneLine(text, longest), source: purpose ? 'derived' : 'model' } }
      : part;
  };
  const relations = aggregated(await tiesOf(context, grouping), (id) =>
    holds(id) ? [stepInto(folder, pathOfId(id))] : [],
  );
  const parts = page.map((part) => described(part, PART_DESCRIPTION));
  return {
    subject: described(partOf(folder, files)),
    total: all.length,
    parts: withUses(parts, relations, fileNameOf),
  };
}

const purposeOfRepository = kept('repository-purpose', async (context: Context) => ({
  text: (await purposesOf(context, [ROOT])).get(ROOT),
}));

export async function repositoryPart(context: Context): Promise<Part> {
  const [files, packages, { text }] = await Promise.all([
    productFiles(context),
    packagesOf(context),
    purposeOfRepository(context),
  ]);
  return {
    id: ROOT,
    level: 'folder',
    name: oneLine(rootPackageName(packages) ?? context.repository.name),
    path: ROOT,
    files: files.length,
    lines: linesIn(files),
    ...(text && { description: { text, source: 'derived' } }),
  };
}

function withUses(
  parts: readonly Part[],
  relations: readonly Relation[],
  nameOf: (id: string) => string | undefined,
): Outline['parts'] {
  const leaving = groupBy(relations, ({ from }) => from);
  return parts.map((part) => ({
    ...part,
    offers: [],
    uses: (leaving.get(part.id) ?? [])
      .filter((relation) => totalOf(relation) > 0 && nameOf(relation.to) !== undefined)
      .map((relation) => ({ id: relation.to, name: nameOf(relation.to)!, edges: totalOf(relation) }))
      .sort((a, b) => b.edges - a.edges)
      .slice(0, USES_NAMED),
  }));
}

function largestFirst(a: Part, b: Part): number {
  return b.lines - a.lines || (a.id < b.id ? -1 : 1);
}
