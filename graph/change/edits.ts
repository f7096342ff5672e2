import { type GraphNode, qualifiedNameOfId } from '../../contracts/graph.ts';
import { MASK } from '../../contracts/parsing.ts';
import { languageOf } from '../../languages/registry.ts';
import { maskSecrets } from '../../languages/secrets.ts';
import type { Context } from '../answers/context.ts';
import { compareText, groupBy } from '../collections.ts';
import { innermostAt, inSourceOrder } from '../nodes.ts';
import { FileText, type Line } from './file-text.ts';
import { overloadsApart } from './overloads.ts';
import { changedLinesOf, linesOf, type Patch, type Side } from './patches.ts';
import type { Versions } from './versions.ts';

/** A body this short, such as `return null`, is too common to be recognised under another name. */
const SHORTEST_RECOGNISED = 24;
const MOST_UNREAD_LINES = 2000;

/** What happened to one symbol, or to the lines of a file that lie outside all symbols. */
export interface Edit {
  /** Where it is now, or where it was if it is gone. */
  id: string;
  path: string;
  line: number;
  /** `cosmetic` is a change to comments or white space alone. */
  kind: 'added' | 'removed' | 'changed' | 'renamed' | 'cosmetic';
  before?: Part;
  after?: Part;
  /** The lines that only one side has. */
  added: string[];
  removed: string[];
  file: Versions;
}

/** A symbol or file on one side, with the lines that belong to no symbol inside it. */
export interface Part {
  node: GraphNode;
  lines: Line[];
  /** Those of its lines that the patch changes. */
  changed: Line[];
  /** The symbols on its lines that are no part by themselves, such as the fields of a type. */
  members: GraphNode[];
  source: FileText;
}

export async function editsOf(before: Context, after: Context, files: readonly Versions[]): Promise<Edit[]> {
  const read = files.filter(({ unread }) => !unread);
  const [oldParts, newParts] = await Promise.all([partsIn(before, read, 'old'), partsIn(after, read, 'new')]);
  const edits = files.flatMap((file): Edit[] => {
    const { from, to } = file.patch;
    const [olds, news] = [oldParts.get(from!), newParts.get(to!)];
    if ((from && !olds) || (to && !news)) return [unreadEdit(file)];
    const names = new Set([...(news?.keys() ?? []), ...(olds?.keys() ?? [])]);
    const found = [...names].flatMap((name) => editOf(file, olds?.get(name), news?.get(name)) ?? []);
    // Only its mode or its line ends changed.
    return found.length > 0 ? found : [{ ...unreadEdit(file), kind: 'cosmetic' }];
  });
  return withRenames(edits).sort((a, b) => compareText(a.path, b.path) || a.line - b.line || compareText(a.id, b.id));
}

/** The narrowest symbols that an edit changes, on both sides. */
export function innermostIn({ before, after }: Edit): GraphNode[] {
  const parts = [before, after].filter((part) => part !== undefined);
  const nodes = parts.flatMap(({ node, changed, members }) =>
    changed.map(({ number }) => innermostAt(members, number) ?? node),
  );
  return nodes.length > 0 ? nodes : parts.map(({ node }) => node);
}

/** For each file, its parts by qualified name. The file's own has the empty name. */
async function partsIn(
  { graph }: Context,
  files: readonly Versions[],
  side: Side,
): Promise<Map<string, Map<string, Part>>> {
  const patches = new Map(files.map(({ patch }) => [side === 'old' ? patch.from : patch.to, patch]));
  const paths = [...patches.keys()].filter((path) => path !== undefined);
  const [sources, nodes] = await Promise.all([graph.sources(paths), graph.nodesInFiles(paths)]);
  const parts = new Map<string, Map<string, Part>>();
  for (const [path, own] of groupBy(nodes.sort(inSourceOrder), (node) => node.path)) {
    const source = new FileText(path, sources.get(path)!);
    const lines = source.lines();
    const classes = new Set(own.filter(({ type }) => type === 'Class').map(({ id }) => id));
    const owners = lines.map(() => own.find(({ type }) => type === 'File')!);
    // A field of a type or an object is part of what holds it, and so is one that a method assigns.
    for (const node of own) {
      const holder = owners[node.start - 1];
      const isField = node.type === 'Property' && !(holder?.id === node.parent && classes.has(node.parent!));
      const sharesLines = holder?.type !== 'File' && holder?.start === node.start;
      if (node.type !== 'File' && !isField && !sharesLines) owners.fill(node, node.start - 1, node.end);
    }
    for (const { method, start, end } of languageOf(path)?.hasOverloads ? overloadsApart(source, own) : [])
      for (let at = start - 1; at < end; at++) if (owners[at]!.id === method.parent) owners[at] = method;
    const byOwner = groupBy(lines, ({ number }) => owners[number - 1]!);
    const holders = own.filter((node) => node.type === 'File' || byOwner.has(node));
    const members = groupBy(
      own.filter((node) => node.type !== 'File' && !byOwner.has(node)),
      ({ start }) => owners[start - 1],
    );
    const numbers = new Set(changedLinesOf(patches.get(path)!, side));
    const partOf = (node: GraphNode): Part => {
      const held = byOwner.get(node) ?? [];
      const changed = held.filter(({ number }) => numbers.has(number));
      return { node, lines: held, changed, members: members.get(node) ?? [], source };
    };
    parts.set(path, new Map(holders.map((node) => [qualifiedNameOfId(node.id) ?? '', partOf(node)])));
  }
  return parts;
}

function editOf(file: Versions, before: Part | undefined, after: Part | undefined): Edit | undefined {
  const [added, removed] = [onlyIn(after, before), onlyIn(before, after)];
  const { node } = (after ?? before)!;
  // Two masked values look alike, and the patch shows that they were not.
  const isMaskedChange = !!after?.changed.some(
    ({ text, code }) => code.includes(MASK) && before?.changed.some((line) => line.text === text),
  );
  const isSame = codeOf(before) === codeOf(after) && !isMaskedChange;
  const isMoved = node.type === 'File' && before && after && before.node.path !== after.node.path;
  const isBare = node.type === 'File' && !(before && after);
  if (isSame && !isMoved && !isBare && added.length + removed.length === 0) return undefined;
  const kind = !before ? 'added' : !after ? 'removed' : isMoved ? 'renamed' : isSame ? 'cosmetic' : 'changed';
  const line =
    node.type === 'File'
      ? ((after ? added : removed)[0]?.number ?? after?.changed[0]?.number ?? 1)
      : ((before && after && startOfLaterOverload(before, after)) ?? node.start);
  const texts = (lines: Line[]): string[] => lines.map(({ text }) => text);
  return {
    id: node.id,
    path: node.path,
    line,
    kind,
    before,
    after,
    added: texts(added),
    removed: texts(removed),
    file,
  };
}

/** Where the first line that differs lies outside the range of a method, this is the start of the overload around it. */
function startOfLaterOverload(before: Part, { node, lines }: Part): number | undefined {
  const first = lines.findIndex(({ text }, at) => text !== before.lines[at]?.text);
  if (first < 0 || lines[first]!.number <= node.end) return undefined;
  return lines.findLast(({ number }, at) => at <= first && lines[at - 1]?.number !== number - 1)!.number;
}

/** Equal for two parts that differ only in comments and layout. */
export function codeOf(part: Part | undefined): string {
  const lines = part?.lines ?? [];
  const outermost = lines.find(({ level }) => level !== undefined)?.level ?? 0;
  return lines.map(({ code, level }) => (level === undefined ? code : `\n${level - outermost} ${code}`)).join('');
}

function onlyIn(part: Part | undefined, other: Part | undefined): Line[] {
  const spare = groupBy(other?.lines ?? [], ({ text }) => text);
  return (part?.lines ?? []).filter(({ text }) => text.trim() !== '' && !spare.get(text)?.pop());
}

/** The patch still tells which lines came and went. */
function unreadEdit(file: Versions): Edit {
  const { from, to } = file.patch;
  const path = (to ?? from)!;
  const kind = !from ? 'added' : !to ? 'removed' : from === to ? 'changed' : 'renamed';
  const [added, removed] = [changedLines(file.patch, 'new'), changedLines(file.patch, 'old')];
  return { id: path, path, line: 1, kind, added, removed, file };
}

function changedLines({ chunks, from, to }: Patch, side: Side): string[] {
  const lines = linesOf(chunks, side).filter(({ changed }) => changed);
  const text = lines
    .slice(0, MOST_UNREAD_LINES)
    .map((line) => line.text)
    .join('\n');
  return text ? maskSecrets(text, (to ?? from)!).split('\n') : [];
}

/** A symbol that went and one that came are the same if only their name or their file differs. */
function withRenames(edits: Edit[]): Edit[] {
  const shapeOf = (part: Part): string => {
    const { name, type } = part.node;
    const code = codeOf(part).replaceAll(name, '');
    return `${type} ${code.length < SHORTEST_RECOGNISED ? name : ''} ${code}`;
  };
  const gone = groupBy(
    edits.filter(({ kind, before }) => kind === 'removed' && before && before.node.type !== 'File'),
    ({ before }) => shapeOf(before!),
  );
  const taken = new Set<Edit>();
  const renamed = edits.map((edit): Edit => {
    const former = edit.kind === 'added' && edit.after && gone.get(shapeOf(edit.after))?.shift();
    if (!former) return edit;
    taken.add(former);
    return { ...edit, kind: 'renamed', before: former.before, removed: former.removed };
  });
  return renamed.filter((edit) => !taken.has(edit));
}
