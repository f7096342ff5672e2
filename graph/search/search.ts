import { CodeatlasError } from '../../contracts/errors.ts';
import type { GraphNode, NodeType } from '../../contracts/graph.ts';
import { DEFAULT_WEIGHTS, type Weights } from '../../contracts/ranking.ts';
import { MAX_REPORT_CHARACTERS, type SearchFile } from '../../contracts/search.ts';
import type { GraphReader } from '../../contracts/store.ts';
import { nodeMap } from '../nodes.ts';
import { exactlyNamed, type ExactMatch, scoreNamesakes } from './exact-names.ts';
import { byScore, type FileMatch, type PathSet, scoreFiles, type WeighedConcept, withoutWords } from './file-scores.ts';
import { type Lift, Lifts } from './lifts.ts';
import { mentionsIn } from './mentions.ts';
import { type NodeMatch, nodeScorer } from './node-scores.ts';
import { conceptsAskedBy, isReport } from './reports.ts';

/** The best files are ranked symbol by symbol. Each later one gives a single hit, which is picked only when shown. */
const CLOSELY_READ_FILES = 20;
const BEST_NODE_WEIGHT = 0.5;
/** A file's second hit keeps this share of the score, its third half of that, its fourth a third, and so on. */
const REPEAT_WEIGHT = 0.5;
const LIFT_REASONS: Record<Lift['source'], string> = {
  mention: 'the query names it',
  anchor: 'an anchor matches',
  summary: "a model's summary matches",
  semantic: 'a model finds it near in meaning',
};

const NOTHING: Omission = { paths: new Set(), has: () => false };

export interface SearchOptions {
  limit: number;
  offset?: number;
  includes?(path: string): boolean;
  kinds?: NodeType[];
  languages?: string[];
  weights?: Weights;
  /** Of nodes in files that pass the filters by path and language. */
  lifts?: readonly Lift[];
  /** Multiplies the score that a file has by its words. */
  factorOf?(path: string): number;
  leavesOut?: Omission;
}

/** What a ranking goes without, unless the query is its exact name. */
export interface Omission {
  /** Whole files. */
  paths: PathSet;
  /** Symbols in other files. */
  has(node: GraphNode): boolean;
}

export interface SearchHit {
  node: GraphNode;
  score: number;
  reasons: string[];
  /** Its file has none of the query's words: only a model speaks for it. */
  isModelOnly: boolean;
  /** The words of the query that its own name and lines have. */
  words: string[];
}

export interface SearchResult {
  hits: SearchHit[];
  /** The length of the whole ranking. */
  total: number;
  /** What would have ranked on this page or before it, had it not been left out. The best comes first. */
  leftOut: GraphNode[];
}

/** Ranks symbols and files for plain language or a name. The ranking is the same whatever page of it is asked for. */
export async function search(graph: GraphReader, query: string, options: SearchOptions): Promise<SearchResult> {
  if (query.length > MAX_REPORT_CHARACTERS) {
    throw new CodeatlasError('limit_exceeded', `A query can have at most ${MAX_REPORT_CHARACTERS} characters.`);
  }
  const { limit, offset = 0, kinds = [], languages = [], weights = DEFAULT_WEIGHTS, leavesOut = NOTHING } = options;
  const isWantedFile = ({ path, language }: Pick<SearchFile, 'path' | 'language'>): boolean =>
    (languages.length === 0 || languages.includes(language)) && (options.includes?.(path) ?? true);
  const isWantedType = (type: NodeType): boolean => kinds.length === 0 || kinds.includes(type);

  const asked = conceptsAskedBy(query);
  const mentions = isReport(query) ? await mentionsIn(graph, query, isWantedFile) : [];
  const lifts = new Lifts(await ofKinds(graph, [...(options.lifts ?? []), ...mentions], kinds));
  const scores = await scoreFiles(
    graph,
    asked,
    (file) => isWantedFile(file) && (kinds.length === 0 || file.types.some(isWantedType)),
    weights,
    options.factorOf,
  );
  const { concepts } = scores;
  const scoreNodes = nodeScorer(concepts, isWantedType, lifts);
  const rankNodes = async (files: FileMatch[]): Promise<NodeMatch[][]> => {
    const details = await graph.searchDetails(files.map(({ path }) => path));
    return files.map((match) => scoreNodes(match, details.get(match.path)!));
  };

  const named = (await exactlyNamed(graph, query)).filter((node) => isWantedType(node.type));
  const records = await graph.files(named.map((node) => node.path));
  const wantedPaths = new Set(records.filter(isWantedFile).map((record) => record.path));
  const exact = named.filter((node) => wantedPaths.has(node.path));

  // Later files each give one hit, in this order, so no more of them can reach the page.
  const omitted = scores.ofPaths(leavesOut.paths);
  const best = scores.best(CLOSELY_READ_FILES + wantedPaths.size + omitted.length + offset + limit);
  // These are ranked one by one, wherever their words alone would put them.
  const special = new Map(
    scores.ofPaths(new Set([...wantedPaths, ...lifts.paths])).map((match) => [match.path, match]),
  );
  const unlisted = scores.count - new Set([...best, ...omitted, ...special.values()].map(({ path }) => path)).size;
  for (const path of lifts.paths) {
    const match = special.get(path) ?? withoutWords(path, asked);
    special.set(path, { ...match, score: match.score + lifts.ofFile(path) * (match.role?.weight ?? 1) });
  }
  const matches = [...best.filter(({ path }) => !special.has(path)), ...special.values()].sort(byScore);
  const close = matches.slice(0, CLOSELY_READ_FILES);
  const exactIds = new Set(exact.map((node) => node.id));
  const isLeftOut = ({ node }: NodeMatch): boolean => !exactIds.has(node.id) && leavesOut.has(node);
  const passedOver: Ranked[] = [];
  const rankClosely = (nodes: NodeMatch[], index: number): Ranked[] => {
    const whole = rankInFile(close[index]!, nodes, exactIds);
    if (!nodes.some(isLeftOut)) return whole;
    passedOver.push(...whole.filter((ranked) => isLeftOut(ranked.best!)));
    return rankInFile(
      close[index]!,
      nodes.filter((each) => !isLeftOut(each)),
      exactIds,
    );
  };
  const everything: Ranked[] = [
    ...(await rankExact(graph, exact, special)),
    ...(await rankNodes(close)).flatMap(rankClosely),
    ...matches
      .slice(CLOSELY_READ_FILES)
      .filter(({ path }) => !wantedPaths.has(path))
      .map((match) => ({ score: match.score, path: match.path, match })),
  ];
  // The sort is stable, so hits of one file keep their order.
  everything.sort(byScore);
  const isKept = (ranked: Ranked): boolean => Boolean(ranked.exact) || !leavesOut.paths.has(ranked.path);
  const ranking = everything.filter(isKept);

  const page = ranking.slice(offset, offset + limit);
  const unread = page.filter((ranked) => !ranked.best);
  for (const [index, nodes] of (await rankNodes(unread.map((ranked) => ranked.match!))).entries()) {
    const ranked = unread[index]!;
    if (isLeftOut(nodes[0]!)) passedOver.push({ ...ranked, best: nodes[0] });
    // The total counts a hit for this file, so the file itself stands in when all its matches are left out.
    ranked.best = nodes.find((each) => !isLeftOut(each)) ?? (await standInFor(graph, nodes[0]!, isWantedType('File')));
  }
  const floor = page.length === limit ? page.at(-1)!.score : -Infinity;
  const missed = [...passedOver, ...everything.filter((ranked) => !isKept(ranked))]
    .filter((ranked) => ranked.score >= floor && !page.some(({ best }) => best!.node === ranked.best?.node))
    .sort(byScore);
  return {
    hits: page.map((ranked) => {
      const { node } = ranked.best!;
      const sources = lifts.sourcesOf(node.id);
      const hasWords =
        ranked.exact ||
        Object.values(ranked.match!.found).some(Boolean) ||
        sources.includes('anchor') ||
        sources.includes('mention');
      const reasons = [...sources.map((source) => LIFT_REASONS[source]), ...explain(ranked, concepts)];
      const words = labelsOf(concepts, ranked.best!.inName | ranked.best!.inText);
      return { node, score: ranked.score, reasons, isModelOnly: !hasWords, words };
    }),
    total: ranking.length + unlisted,
    leftOut: await nodesOf(graph, missed),
  };
}

async function standInFor(graph: GraphReader, match: NodeMatch, isFileWanted: boolean): Promise<NodeMatch> {
  return isFileWanted ? { ...match, node: (await graph.nodesById([match.node.path]))[0]!, inName: 0 } : match;
}

async function nodesOf(graph: GraphReader, ranking: readonly Ranked[]): Promise<GraphNode[]> {
  const unread = ranking.filter(({ best }) => !best).map(({ path }) => path);
  const files = unread.length > 0 ? await nodeMap(graph, unread) : undefined;
  return ranking.map(({ best, path }) => best?.node ?? files!.get(path)!);
}

function labelsOf(concepts: readonly WeighedConcept[], bits: number): string[] {
  return concepts.filter((_, index) => bits & (1 << index)).map(({ label }) => label);
}

async function ofKinds(graph: GraphReader, lifts: readonly Lift[], kinds: NodeType[]): Promise<readonly Lift[]> {
  if (kinds.length === 0) return lifts;
  const nodes = await graph.nodesById(lifts.map(({ id }) => id));
  const ids = new Set(nodes.filter(({ type }) => kinds.includes(type)).map(({ id }) => id));
  return lifts.filter(({ id }) => ids.has(id));
}

interface Ranked {
  score: number;
  path: string;
  match?: FileMatch;
  best?: NodeMatch;
  exact?: ExactMatch;
  isRepeat?: boolean;
}

async function rankExact(graph: GraphReader, nodes: GraphNode[], byPath: Map<string, FileMatch>): Promise<Ranked[]> {
  if (nodes.length === 0) return [];
  return (await scoreNamesakes(graph, nodes, byPath)).map((exact) => {
    const { node, score } = exact;
    return { score, path: node.path, match: byPath.get(node.path), best: { node, score, inName: 0, inText: 0 }, exact };
  });
}

function rankInFile(match: FileMatch, nodes: NodeMatch[], exactIds: ReadonlySet<string>): Ranked[] {
  const top = nodes[0]?.score ?? 0;
  const fileScore = match.score + BEST_NODE_WEIGHT * top * (match.role?.weight ?? 1);
  const others = nodes.filter(({ node }) => !exactIds.has(node.id));
  return others.map((best, index) => {
    const earlier = index + nodes.length - others.length;
    const score = earlier === 0 ? fileScore : (fileScore * (top && best.score / top) * REPEAT_WEIGHT) / earlier;
    return { score, path: match.path, match, best, isRepeat: earlier > 0 };
  });
}

function explain({ match, best, exact, isRepeat }: Ranked, concepts: readonly WeighedConcept[]): string[] {
  const reasons = exact ? ['it has exactly this name'] : [];
  if (exact?.users) reasons.push(`it is used from ${exact.users} ${exact.users === 1 ? 'place' : 'places'}`);
  const mention = (place: string, bits: number): void => {
    const labels = labelsOf(concepts, bits).map((label) => `"${label}"`);
    if (labels.length > 0) reasons.push(`${place} ${labels.join(', ')}`);
  };
  const { inName, inText } = best!;
  mention('its name matches', inName);
  mention('its text has', inText & ~inName);
  if (match) {
    const { fileName, folder, text, symbolName } = match.found;
    mention('the file name matches', fileName);
    mention('the folder matches', folder);
    if (!exact) mention('other parts of the file match', (text | symbolName) & ~(inName | inText));
    if (match.role) reasons.push(`ranked lower as ${match.role.description}`);
  }
  if (isRepeat) reasons.push('ranked lower because its file has a better hit');
  return reasons;
}
