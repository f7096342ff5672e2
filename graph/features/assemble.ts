import { GROUP_LEVELS, type GroupLevel, type SavedGroup, type Source } from '../../contracts/features.ts';
import { type GraphNode, pathOfId, qualifiedNameOfId } from '../../contracts/graph.ts';
import { anchorTexts } from '../../contracts/marks.ts';
import { codeUnder } from '../analysis/file-roles.ts';
import type { Context } from '../answers/context.ts';
import { compareText, distinct, groupBy } from '../collections.ts';
import { inSourceOrder, nodeMap } from '../nodes.ts';
import { commonFolder } from './folders.ts';
import { derivedGroupsOf } from './derive.ts';
import { addEntryPoints } from './entries.ts';
import { type Group, Grouping, namedId } from './model.ts';
import { afterMoves } from './moves.ts';

type Groups = Map<string, Group>;

/** Where features go that hold nothing of the product. */
const ELSEWHERE = { system: 'system:other', component: 'component:other' };

/** Lays what anchors declare, and then what was saved, over the groups that structure gives. */
export async function assemble(context: Context, stored: readonly SavedGroup[], revision: string): Promise<Grouping> {
  const saved = await afterMoves(context, stored);
  const [derived, marked] = await Promise.all([derivedGroupsOf(context), context.graph.markedNodes()]);
  const anchored = marked.filter((node) => node.marks?.anchors).sort(inSourceOrder);
  const groups: Groups = new Map();
  const homes = new Map<string, string>();
  for (const { id, level, name, parent, files, purpose } of derived) {
    const description = purpose ? { text: purpose, source: 'derived' as const } : undefined;
    Object.assign(open(groups, id, level, name, 'derived'), { parent, description });
    for (const path of files) homes.set(path, id);
  }
  declare(groups, anchored);
  const symbols = await applySaved(context, groups, saved);
  for (const node of anchored) symbols.set(node.id, node);

  const claimed = new Set([...groups.values()].flatMap((group) => group.members));
  for (const [path, id] of homes) if (!claimed.has(path)) groups.get(id)!.members.push(path);
  placeNamedGroups(groups, homes, saved);
  const grouping = new Grouping(measured(context, groups, symbols), revision);
  connect(grouping, anchored, saved);
  await addEntryPoints(context, grouping);
  return grouping;
}

function open(groups: Groups, id: string, level: GroupLevel, name: string, source: Source): Group {
  const lists = { children: [], members: [], files: [], entryPoints: [], connects: [], anchors: [], missing: [] };
  if (!groups.has(id)) groups.set(id, { id, level, name, source, nameSource: source, folder: '', lines: 0, ...lists });
  return groups.get(id)!;
}

function declare(groups: Groups, anchored: readonly GraphNode[]): void {
  for (const { id, path, marks } of anchored) {
    const [summary] = anchorTexts(marks, 'summary');
    for (const { kind, text, line, notes } of marks!.anchors!) {
      if (kind !== 'feature') continue;
      const feature = open(groups, namedId('feature', text), 'feature', text, 'declared');
      feature.members.push(id);
      feature.anchors.push({ path, line, ...(notes && { notes }) });
      if (summary) feature.description ??= { text: summary, source: 'declared' };
    }
  }
}

/** Gives the symbols that the saved groups name. */
async function applySaved(
  context: Context,
  groups: Groups,
  saved: readonly SavedGroup[],
): Promise<Map<string, GraphNode>> {
  const { graph, tree, sight } = context;
  const named = saved.flatMap((each) => (each.level === 'feature' ? [...each.members, ...each.entryPoints] : []));
  const nodes = await nodeMap(
    graph,
    named.filter((id) => !id.endsWith('/')),
  );
  const explicit = new Set([...saved, ...groups.values()].flatMap((each) => each.members));
  // A file goes with the innermost folder that is claimed, unless it is claimed itself.
  const filesOf = async (folder: string): Promise<string[]> => {
    const inner = [...explicit].filter((id) => id.length > folder.length && id.startsWith(folder));
    const paths = await codeUnder(context, folder.slice(0, -1));
    return paths.filter((path) => !inner.some((id) => (id.endsWith('/') ? path.startsWith(id) : id === path)));
  };
  for (const { id, level, name, description, members, entryPoints, source } of saved) {
    const group = open(groups, id, level, name, source);
    if (group.name !== name) Object.assign(group, { name, nameSource: source });
    if (description && sight.level === 'code') group.description = { text: description, source };
    if (level !== 'feature') continue;
    for (const member of members) {
      const isThere = member.endsWith('/') ? tree.folders.has(member.slice(0, -1)) : nodes.has(member);
      if (!isThere) group.missing.push(member);
      else group.members = group.members.concat(member.endsWith('/') ? await filesOf(member) : member);
    }
    for (const entry of entryPoints) {
      if (nodes.has(entry)) group.entryPoints.push({ id: entry, kind: 'named' });
      else group.missing.push(entry);
    }
  }
  return nodes;
}

/** A named group goes where most of its files would have gone, unless a saved group of the level above holds it. */
function placeNamedGroups(groups: Groups, homes: ReadonlyMap<string, string>, saved: readonly SavedGroup[]): void {
  const derivedParents = new Map([...groups.values()].map(({ id, parent }) => [id, parent]));
  for (const { id, level, members } of saved) {
    for (const member of level === 'feature' ? [] : members) {
      const child = groups.get(member);
      if (child) child.parent = id;
      else groups.get(id)!.missing.push(member);
    }
  }
  const all = [...groups.values()];
  const componentsOf = (feature: Group): string[] =>
    feature.members.flatMap((id) => derivedParents.get(homes.get(pathOfId(id)) ?? '') ?? []);
  const elsewhere = (level: keyof typeof ELSEWHERE): string => {
    const group = open(groups, ELSEWHERE[level], level, 'Other', 'derived');
    if (level === 'component') group.parent ??= elsewhere('system');
    return group.id;
  };
  for (const feature of all.filter(({ level, parent }) => level === 'feature' && !parent)) {
    feature.parent = commonest(componentsOf(feature)) ?? elsewhere('component');
  }
  for (const component of all.filter(({ level, parent }) => level === 'component' && !parent)) {
    const before = all.filter(({ parent }) => parent === component.id).flatMap(componentsOf);
    component.parent = commonest(before.map((id) => derivedParents.get(id)!)) ?? elsewhere('system');
  }
}

/** Fills in sizes from the bottom up, and drops what holds nothing. A saved group stays, to say what it has lost. */
function measured({ tree }: Context, groups: Groups, symbols: ReadonlyMap<string, GraphNode>): Group[] {
  const linesOf = (id: string): number =>
    qualifiedNameOfId(id) ? symbols.get(id)!.end - symbols.get(id)!.start + 1 : (tree.file(id)?.lineCount ?? 0);
  let result: Group[] = [];
  for (const level of GROUP_LEVELS.toReversed()) {
    const children = groupBy(result, (group) => group.parent);
    const here = [...groups.values()].filter((group) => group.level === level);
    for (const group of here) {
      const own = children.get(group.id) ?? [];
      const members = new Set([...group.members, ...own.flatMap((child) => child.members)]);
      group.children = own.map(({ id }) => id);
      group.members = [...members].sort();
      group.files = distinct(group.members.map(pathOfId)).sort();
      group.folder = commonFolder(group.files);
      const outermost = group.members.filter(
        (id) => !members.has(symbols.get(id)?.parent ?? '') && !inFile(id, members),
      );
      group.lines = outermost.reduce((sum, id) => sum + linesOf(id), 0);
    }
    const alive = here.filter((group) => group.members.length + group.children.length + group.missing.length > 0);
    result = [...alive.sort((a, b) => b.lines - a.lines || compareText(a.id, b.id)), ...result];
  }
  return result;
}

function inFile(id: string, members: ReadonlySet<string>): boolean {
  return pathOfId(id) !== id && members.has(pathOfId(id));
}

function connect(grouping: Grouping, anchored: readonly GraphNode[], saved: readonly SavedGroup[]): void {
  const byName = groupBy(grouping.features, (feature) => namedId('feature', feature.name));
  const idOf = (name: string): string | undefined => {
    const id = namedId('feature', name);
    const namesakes = byName.get(id) ?? [];
    return (grouping.group(id) ?? (namesakes.length === 1 ? namesakes[0] : undefined))?.id;
  };
  for (const { id, path, marks } of anchored) {
    for (const { text, line } of marks!.anchors!.filter(({ kind }) => kind === 'connects')) {
      for (const feature of grouping.above(id, 'feature')) {
        feature.connects.push({ name: text, to: idOf(text), source: 'declared', place: { path, line } });
      }
    }
  }
  for (const { id, connects, source } of saved) {
    for (const to of connects) grouping.group(id)?.connects.push({ name: to, to: grouping.group(to)?.id, source });
  }
}

function commonest(ids: readonly string[]): string | undefined {
  const counts = [...groupBy(ids, (id) => id)];
  return counts.sort((a, b) => b[1].length - a[1].length || compareText(a[0], b[0]))[0]?.[0];
}
