import { CODE_EDGE_TYPES, type GraphEdge, type GraphNode, pathOfId } from '../../contracts/graph.ts';
import type { NodeView } from '../../contracts/operations/answer.ts';
import type { UsageRules } from '../../languages/conventions.ts';
import { conventionsOf, isDeclarationFile, languageOf } from '../../languages/registry.ts';
import type { Context } from '../answers/context.ts';
import { viewOf } from '../answers/views.ts';
import { distinct, groupBy } from '../collections.ts';
import { inSourceOrder } from '../nodes.ts';
import { type LineReader, lineReader } from '../sources.ts';
import { entryPointsOf } from './entry-points.ts';
import { codeIn, fileGraphOf } from './file-graph.ts';
import { kept } from './kept.ts';
import { builderOf, type Mentions, mentionsOf } from './mentions.ts';
import { publicFactsOf } from './public-api.ts';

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
  lineAt: LineReader;
}

type Rules = UsageRules & { isPublic(node: GraphNode): boolean };

const ONLY_PUBLIC = 'public, so users of the package may need it';
const NO_RULES: UsageRules = {
  runsUnnamed: () => false,
  isLocal: () => false,
  publicApi: () => () => false,
  registering: /^\s*@/,
  doubt: () => 'the other ways in which code gets to run are not checked in its language',
};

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
  const rules = new Map<unknown, Rules>();
  for (const language of distinct(paths.flatMap((path) => languageOf(path) ?? []))) {
    const { usage = NO_RULES } = await conventionsOf(language);
    const isPublic = await usage.publicApi(await publicFactsOf(context, language, nodes, leaving));
    rules.set(language, { ...usage, isPublic });
  }
  const rulesFor = ({ path }: GraphNode): Rules | undefined => rules.get(languageOf(path));
  const idle = (): GraphNode[] =>
    code.nodes.filter(
      (node) => !used.has(node.id) && canBeJudged(node, nodes) && rulesFor(node)?.runsUnnamed(node) === false,
    );
  const ids = idle().map(({ id }) => id);
  for (const { from, to } of await graph.edgesTo(ids, CODE_EDGE_TYPES)) use(to, from);
  const candidates = idle().filter(({ path, parent }) => parent === path || used.has(parent!));

  const names = distinct(candidates.map(({ name }) => name.replace(/^#/, '')));
  const [mentions, lineAt] = await Promise.all([
    mentionsOf(context, names, new Set(paths)),
    lineReader(
      graph,
      candidates.map(({ path }) => path),
    ),
  ]);
  const knowledge = { nodes, leaving, mentions, lineAt, linked: new Set(links.map(({ to }) => to)) };
  return candidates
    .sort(inSourceOrder)
    .map((node) => ({ ...viewOf(node), doubt: doubtAbout(node, rulesFor(node)!, knowledge) }))
    .sort((a, b) => rankOf(a) - rankOf(b));
});

function rankOf({ doubt }: Unused): number {
  return doubt === undefined ? 0 : doubt === ONLY_PUBLIC ? 1 : 2;
}

/** Fields and the members of object literals are read by too much that leaves no edge. */
function canBeJudged({ type, path, parent, role }: GraphNode, nodes: ReadonlyMap<string, GraphNode>): boolean {
  if (type === 'File' || role || isDeclarationFile(path)) return false;
  return parent === path ? type !== 'Property' : type === 'Method' && nodes.get(parent!)?.type === 'Class';
}

function doubtAbout(node: GraphNode, rules: Rules, knowledge: Knowledge): string | undefined {
  const { nodes, mentions, linked, lineAt } = knowledge;
  const { name, path, type } = node;
  const counts = mentions.counts.get(name.replace(/^#/, ''))!;
  // No other file can name what a module keeps to itself.
  const isLocal = linked.has(path) && rules.isLocal(node);
  const ownText = Array.from({ length: node.end - node.start + 1 }, (_, at) => lineAt(path, node.start + at) ?? '');
  const ownCount = ownText
    .join('\n')
    .split(/[^\p{ID_Continue}$]+/u)
    .filter((word) => word === name).length;
  const mentionedIn = [...counts].find(([file, count]) => (file === path ? count > Math.max(1, ownCount) : !isLocal));
  const builder = !isLocal && builderOf(name, mentions);
  const outsideBase = outsideBaseOf(type === 'Class' ? node : nodes.get(node.parent!)!, rules, knowledge);

  if (isRegistered(node, rules, lineAt)) return 'a decorator may register it';
  if (outsideBase && (rules.basesFindHeirs || type === 'Method'))
    return `its outside base ${outsideBase} may call on it`;
  if (mentionedIn) return `its name also occurs in ${mentionedIn[0]}`;
  if (builder) return `${builder} builds such names from parts`;
  if (rules.isPublic(node)) return ONLY_PUBLIC;
  if (!linked.has(path)) return 'no product code imports its file, which may be loaded by name';
  return rules.doubt?.(node, ownText[0]!);
}

function isRegistered({ path, name, start, end }: GraphNode, { registering }: Rules, lineAt: LineReader): boolean {
  for (let line = Math.max(1, start - 1); line <= end; line++) {
    const text = lineAt(path, line) ?? '';
    if (registering.test(text)) return true;
    if (line >= start && text.includes(name) && !/^\s*@/.test(text)) break;
  }
  return false;
}

/** A base from a library shows only in the signature of its heir. */
function outsideBaseOf(start: GraphNode, { basesIn }: Rules, { nodes, leaving }: Knowledge): string | undefined {
  const line = new Set([start]);
  for (const { id, type, signature = '' } of line) {
    if (type !== 'Class') continue;
    const edges = (leaving.get(id) ?? []).filter((edge) => edge.type === 'EXTENDS' || edge.type === 'IMPLEMENTS');
    const known = edges.flatMap(({ to }) => (pathOfId(to) === to ? [] : (nodes.get(to) ?? [])));
    const written = basesIn?.(signature) ?? [];
    if (written.length > known.length || edges.length > known.length) {
      return written.find((base) => !known.some(({ name }) => base.endsWith(name))) ?? 'class';
    }
    for (const base of known) line.add(base);
  }
  return undefined;
}
