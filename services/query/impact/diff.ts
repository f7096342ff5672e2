import { type GraphNode, symbolId } from '../../../contracts/graph.ts';
import { counted } from '../../../contracts/operations/answer.ts';
import {
  holds,
  isOnlyRemoval,
  linesOf,
  type Patch,
  patchesOf,
  type Side,
  versionOn,
} from '../../../graph/change/patches.ts';
import { distinct, groupBy } from '../../../graph/collections.ts';
import { innermostAt, inSourceOrder } from '../../../graph/nodes.ts';
import { fileNameOf } from '../../../graph/tree.ts';
import { languageOf } from '../../../languages/registry.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { listNote } from '../../../graph/answers/views.ts';
import type { Change } from './change.ts';
import { type Edit, usersOfChangedImports } from './imports.ts';
import { orphansOf } from './orphans.ts';

/** The version of a file from before a diff that the index already holds. */
interface Former {
  path: string;
  text: string;
  deletedLines: number[];
}

/** Works whether the index holds the files as they are before the diff or after it. */
export async function changeOfDiff(context: Context, text: string, subject: string): Promise<Change> {
  const patches = patchesOf(context, text);
  const paths = distinct(patches.flatMap(({ from, to }) => [from, to].filter((path) => path !== undefined)));
  const [sources, nodes] = await Promise.all([context.graph.sources(paths), context.graph.nodesInFiles(paths)]);
  const nodesByPath = groupBy(nodes.sort(inSourceOrder), (node) => node.path);
  const changed = new Set<GraphNode>();
  const wholeFiles = new Set<string>();
  const formers: Former[] = [];
  const unknown: string[] = [];
  const mismatched: string[] = [];
  const touchedLines = new Map<string, number[]>();
  const edits: Edit[] = [];
  const touch = (path: string, lines: number[], candidates = nodesByPath.get(path) ?? []): void => {
    touchedLines.set(path, [...(touchedLines.get(path) ?? []), ...lines]);
    for (const node of nodesAt(candidates, lines)) changed.add(node);
  };

  for (const patch of patches) {
    const { from, to } = patch;
    const before = from === undefined ? undefined : sources.get(from)?.split('\n');
    const after = to === undefined ? undefined : sources.get(to)?.split('\n');
    if (patch.chunks.length === 0 && from === to && after) {
      // Only the mode changed, or the file is binary to git.
      touch(to!, [0]);
    } else if (
      to === undefined
        ? !before
        : after && holds(after, patch, 'new') && !(before && isOnlyRemoval(patch) && holds(before, patch, 'old'))
    ) {
      if (to !== undefined && to !== from) wholeFiles.add(to);
      else if (to !== undefined) touch(to, changedLines(patch, 'new'));
      if (from === undefined) continue;
      const former = versionOn('old', after ?? [], patch);
      formers.push({ path: from, text: former, deletedLines: changedLines(patch, 'old') });
      if (from !== to) continue;
      edits.push({ path: from, texts: [former, sources.get(from)!] });
    } else if (before && from === to && holds(before, patch, 'old')) {
      touch(from!, changedLines(patch, 'old'));
      // A new line cannot land inside a symbol that is one line long.
      const roomy = (nodesByPath.get(from!) ?? []).filter(({ type, start, end }) => type === 'File' || end > start);
      touch(from!, insertionPoints(patch, roomy), roomy);
      edits.push({ path: from!, texts: [sources.get(from!)!, versionOn('new', before, patch)] });
    } else if (before || after) {
      wholeFiles.add((before ? from : to)!);
      if (from === to) mismatched.push(from!);
    } else {
      unknown.push((to ?? from)!);
    }
  }

  const current = new Map(nodes.map((node) => [node.id, node]));
  const removed: GraphNode[] = [];
  for (const { former, outline } of await outlinesOf(context, formers)) {
    for (const { id } of nodesAt(outline, former.deletedLines)) if (current.has(id)) changed.add(current.get(id)!);
    removed.push(...outline.filter((node) => !current.has(node.id)));
  }
  // Imports lie outside every symbol, so only a change to the file's own lines can have changed one.
  const atTop = edits.filter(({ path }) => changed.has(current.get(path)!));
  for (const id of await usersOfChangedImports(context, atTop)) if (current.has(id)) changed.add(current.get(id)!);
  const removedIds = new Set(removed.map((node) => node.id));
  const listed = [
    ...removed.filter((node) => !removedIds.has(node.parent ?? '')).map((node) => ({ ...node, removed: true })),
    ...nodes.filter((node) => (wholeFiles.has(node.path) ? node.type === 'File' : changed.has(node))),
  ];
  const orphans = await orphansOf(context, removed);
  return {
    subject: `${subject} (${patches.length === 0 ? 'there are none' : counted(patches.length, 'file')})`,
    nodes: nodes.filter((node) => changed.has(node) || wholeFiles.has(node.path)),
    listed,
    users: orphans,
    removed,
    before: formers.filter(({ deletedLines }) => deletedLines.length > 0),
    lines: touchedLines,
    notes: [
      ...listNote('Not in the index, so not followed', unknown),
      ...listNote('The diff does not fit the indexed text, so the whole file counts as changed', mismatched),
      ...(orphans.length > 0
        ? ['Uses of what was removed are matched by name and import, so they are marked heuristic.']
        : []),
    ],
  };
}

function changedLines({ chunks }: Patch, side: Side): number[] {
  return linesOf(chunks, side)
    .filter(({ changed, text }) => changed && text.trim() !== '')
    .map(({ line }) => line);
}

/** For each line that is yet to be added, the old line that it follows, or 0 when it lands between top-level symbols. */
function insertionPoints({ chunks }: Patch, nodes: GraphNode[]): number[] {
  const symbols = nodes.filter((node) => node.type !== 'File');
  return chunks.flatMap(({ changes, oldStart, oldLines }) => {
    let previous = oldLines === 0 ? oldStart : oldStart - 1;
    let replacing = false;
    return changes.flatMap((change) => {
      if (change.type !== 'add') {
        previous = change.type === 'normal' ? change.ln1 : change.ln;
        replacing = change.type === 'del';
      }
      if (change.type !== 'add' || replacing || change.content.trim() === '+') return [];
      const indented = /^\+\s/.test(change.content);
      return indented || symbols.some(({ start, end }) => start <= previous && previous < end) ? previous : 0;
    });
  });
}

/** The narrowest node at each line, and the functions around it, whose bodies changed as well. */
function nodesAt(fileNodes: GraphNode[], lines: number[]): GraphNode[] {
  const symbols = fileNodes.filter((node) => node.type !== 'File');
  const functions = symbols.filter(({ type }) => type === 'Function' || type === 'Method');
  const file = fileNodes.find((node) => node.type === 'File');
  return distinct(
    lines.flatMap((line) =>
      [
        innermostAt(symbols, line) ?? file ?? [],
        functions.filter(({ start, end }) => start <= line && line <= end),
      ].flat(),
    ),
  );
}

/** Only the parser can tell which symbols deleted lines belonged to. */
async function outlinesOf(
  { call: { bus } }: Context,
  formers: Former[],
): Promise<{ former: Former; outline: GraphNode[] }[]> {
  const parsed = formers.filter(({ path }) => languageOf(path));
  const results =
    parsed.length === 0
      ? []
      : await bus.request(
          'parser.parse',
          parsed.map(({ path, text }) => ({ path, bytes: new TextEncoder().encode(text) })),
        );
  const resultByFormer = new Map(parsed.map((former, index) => [former, results[index]!]));
  return formers.map((former) => {
    const { path, text } = former;
    const result = resultByFormer.get(former);
    const file: GraphNode = {
      id: path,
      type: 'File',
      name: fileNameOf(path),
      path,
      start: 1,
      end: text.replace(/\n$/, '').split('\n').length,
    };
    const symbols = (result && 'symbols' in result ? result.symbols : []).map(
      ({ qualifiedName, parent, ...symbol }) => ({
        ...symbol,
        id: symbolId(path, qualifiedName),
        path,
        parent: parent === undefined ? path : symbolId(path, parent),
      }),
    );
    return { former, outline: [file, ...symbols] };
  });
}
