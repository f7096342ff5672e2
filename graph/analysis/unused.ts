import { CODE_EDGE_TYPES, type GraphEdge, type GraphNode, pathOfId } from '../../contracts/graph.ts';
import type { NodeView } from '../../contracts/operations/answer.ts';
import type { Context } from '../answers/context.ts';
import { viewOf } from '../answers/views.ts';
import { distinct, groupBy } from '../collections.ts';
import { inSourceOrder } from '../nodes.ts';
import { type LineReader, lineReader } from '../sources.ts';
import { entryPointsOf } from './entry-points.ts';
import { codeIn, fileGraphOf } from './file-graph.ts';
import { kept } from './kept.ts';
import { builderOf, type Mentions, mentionsOf } from './mentions.ts';
import { publicApiOf } from './public-api.ts';

export interface Unused extends NodeView {
  /** Why it may be used all the same. */
  doubt?: string;
}

interface Knowledge {
  nodes: ReadonlyMap<string, GraphNode>;
  leaving: ReadonlyMap<string, GraphEdge[]>;
  mentions: Mentions;
  /** The files that others use. */
  linked: ReadonlySet<string>;
  isPublic(node: GraphNode): boolean;
  lineAt: LineReader;
}

const ONLY_PUBLIC = 'public, so users of the package may need it';
const RUNS_UNNAMED = /^(?:__\w+__|\[.+\]|constructor|toJSON|toString|valueOf|then|_)$/;
const INERT_DECORATOR = /^\s*@(?:\w+\.)?(?:staticmethod|classmethod|(?:cached_)?property|dataclass|lru_cache|cache)\b/;
const INERT_BASE = /^(?:\w+\.)?(?:object|ABC|Generic|\w*Exception|\w*Error)$/;

/**
 * Symbols that no edge reaches from outside themselves, tests included. The graph alone would be wrong about most of
 * them, so each is checked against the other ways in which code gets to run. Those without a doubt come first.
 */
export const unusedOf = kept('unused', async (context: Context): Promise<Unused[]> => {
  const { graph } = context;
  const [{ paths, links }, entries] = await Promise.all([fileGraphOf(context), entryPointsOf(context)]);
  const code = await codeIn(graph, paths);
  const nodes = new Map(code.nodes.map((node) => [node.id, node]));
  const leaving = groupBy(code.edges, ({ from }) => from);
  const used = new Set<string>();
  const use = (id: string, from = ''): void => {
    // To use a member is to use its class, and recursion is no use.
    for (let node = nodes.get(id); node && !`${from}.`.startsWith(`${node.id}.`); node = nodes.get(node.parent ?? '')) {
      used.add(node.id);
    }
  };
  for (const { id } of entries) use(id);
  for (const { type, from, to } of code.edges) {
    use(to, from);
    if (type === 'OVERRIDES') use(from, nodes.get(from)!.parent);
  }
  const idle = (): GraphNode[] => code.nodes.filter((node) => !used.has(node.id) && canBeJudged(node, nodes));
  const ids = idle().map(({ id }) => id);
  for (const { from, to } of await graph.edgesTo(ids, CODE_EDGE_TYPES)) use(to, from);
  const candidates = idle().filter(({ path, parent }) => parent === path || used.has(parent!));

  const names = distinct(candidates.map(({ name }) => name.replace(/^#/, '')));
  const [mentions, isPublic, lineAt] = await Promise.all([
    mentionsOf(context, names, new Set(paths)),
    publicApiOf(context, nodes, leaving),
    lineReader(
      graph,
      candidates.map(({ path }) => path),
    ),
  ]);
  const knowledge = { nodes, leaving, mentions, isPublic, lineAt, linked: new Set(links.map(({ to }) => to)) };
  return candidates
    .sort(inSourceOrder)
    .map((node) => ({ ...viewOf(node), doubt: doubtAbout(node, knowledge) }))
    .sort((a, b) => rankOf(a) - rankOf(b));
});

function rankOf({ doubt }: Unused): number {
  return doubt === undefined ? 0 : doubt === ONLY_PUBLIC ? 1 : 2;
}

/** Fields and the members of object literals are read by too much that leaves no edge. */
function canBeJudged({ type, name, path, parent, role }: GraphNode, nodes: ReadonlyMap<string, GraphNode>): boolean {
  if (type === 'File' || role || RUNS_UNNAMED.test(name) || /\.(?:pyi|d\.[cm]?ts)$/.test(path)) return false;
  return parent === path ? type !== 'Property' : type === 'Method' && nodes.get(parent!)?.type === 'Class';
}

function doubtAbout(node: GraphNode, knowledge: Knowledge): string | undefined {
  const { nodes, mentions, linked, isPublic, lineAt } = knowledge;
  const { name, path, type } = node;
  const isPython = path.endsWith('.py');
  const counts = mentions.counts.get(name.replace(/^#/, ''))!;
  // No other file can name what a module keeps to itself.
  const isLocal = !isPython && linked.has(path) && (name[0] === '#' || (type !== 'Method' && !node.exported));
  const ownText = Array.from({ length: node.end - node.start + 1 }, (_, at) => lineAt(path, node.start + at) ?? '');
  const ownCount = ownText
    .join('\n')
    .split(/[^\p{ID_Continue}$]+/u)
    .filter((word) => word === name).length;
  const mentionedIn = [...counts].find(([file, count]) => (file === path ? count > Math.max(1, ownCount) : !isLocal));
  const builder = !isLocal && builderOf(name, mentions);
  const outsideBase = outsideBaseOf(type === 'Class' ? node : nodes.get(node.parent!)!, knowledge);

  if (decoratorsOf(node, lineAt).some((line) => !INERT_DECORATOR.test(line))) return 'a decorator may register it';
  if (outsideBase && (isPython || type === 'Method')) return `its outside base ${outsideBase} may call on it`;
  if (mentionedIn) return `its name also occurs in ${mentionedIn[0]}`;
  if (builder) return `${builder} builds such names from parts`;
  if (isPublic(node)) return ONLY_PUBLIC;
  if (!linked.has(path)) return 'no product code imports its file, which may be loaded by name';
  if (/^\s*export default\b/.test(ownText[0]!)) return 'a default export may be loaded by its file';
  if (!isPython && type !== 'Method' && /^\s|\bdeclare\b/.test(ownText[0]!))
    return 'it may add to a declaration elsewhere';
  if (type === 'Variable' && isPython) return 'a framework may read it from its module';
  return undefined;
}

function decoratorsOf({ path, name, start, end }: GraphNode, lineAt: LineReader): string[] {
  const found: string[] = [];
  for (let line = Math.max(1, start - 1); line <= end; line++) {
    const text = lineAt(path, line) ?? '';
    if (/^\s*@/.test(text)) found.push(text);
    else if (line >= start && text.includes(name)) break;
  }
  return found;
}

/** A base from a library shows only in the signature of its heir. */
function outsideBaseOf(start: GraphNode, { nodes, leaving }: Knowledge): string | undefined {
  const line = new Set([start]);
  for (const { id, type, signature = '' } of line) {
    if (type !== 'Class') continue;
    const edges = (leaving.get(id) ?? []).filter((edge) => edge.type === 'EXTENDS' || edge.type === 'IMPLEMENTS');
    const known = edges.flatMap(({ to }) => (pathOfId(to) === to ? [] : (nodes.get(to) ?? [])));
    const written = basesIn(signature).filter((base) => !INERT_BASE.test(base));
    if (written.length > known.length || edges.length > known.length) {
      return written.find((base) => !known.some(({ name }) => base.endsWith(name))) ?? 'class';
    }
    for (const base of known) line.add(base);
  }
  return undefined;
}

function basesIn(signature: string): string[] {
  let text = signature;
  for (let before = ''; before !== text;) [before, text] = [text, text.replace(/<[^<>]*>|\[[^[\]]*\]/g, '')];
  const list = /\bclass \w+\((.*)\)/s.exec(text)?.[1] ?? /\b(?:extends|implements) (.*)/s.exec(text)?.[1] ?? '';
  return list
    .split(/,|\bimplements\b/)
    .map((base) => base.trim())
    .filter((base) => base !== '' && !base.includes('='));
}
