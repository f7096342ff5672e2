import { type GraphNode, pathOfId } from '../../../contracts/graph.ts';
import { counted } from '../../../contracts/operations/answer.ts';
import type { FileRecord } from '../../../contracts/repository.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { requireTarget } from '../../../graph/answers/targets.ts';
import { compareText } from '../../../graph/collections.ts';
import { lookUp } from '../../../graph/lookup.ts';
import { nodeMap } from '../../../graph/nodes.ts';
import type { Doubt } from '../../../graph/rules/breach.ts';
import { conceptsOf } from '../../../graph/search/concepts.ts';
import { searchRepository } from '../../../graph/search/search-repository.ts';
import { searchStructure, withSymbols } from '../../../graph/structure/search.ts';

/** Lines where the thing is done. */
export interface Precedent {
  path: string;
  start: number;
  end: number;
  symbol?: GraphNode;
}

export interface Precedents {
  found_by: 'pattern' | 'uses' | 'words';
  subject?: string;
  /** The best come first, where some are better. */
  precedents: Precedent[];
  doubts: Doubt[];
  notes: string[];
}

const HITS_READ = 100;

export async function byPattern(context: Context, pattern: string, files: readonly FileRecord[]): Promise<Precedents> {
  const { matches, doubts } = await searchStructure(context, pattern, files, context.call.session.signal);
  return { found_by: 'pattern', precedents: await withSymbols(context.graph, matches), doubts, notes: [] };
}

/** Each group of files is searched by itself, so that a near example is not lost behind better ones far away. */
export async function byQuery(context: Context, query: string, groups: readonly FileRecord[][]): Promise<Precedents> {
  const scopes = groups.map((files) => new Set(files.map(({ path }) => path)));
  const named = /\s/.test(query) ? [] : await lookUp(context, query, ['symbol']);
  // A plain word that several symbols have as their name is likelier meant as a word.
  if (named.length === 1 || (named.length > 1 && !/^\p{Ll}+$/u.test(query))) {
    const subject = await requireTarget(context, query, ['symbol']);
    return usesOf(context, subject, (path) => scopes.some((scope) => scope.has(path)));
  }
  const asked = conceptsOf(query).filter(({ isCompound }) => !isCompound);
  const likes: { node: GraphNode; count: number }[] = [];
  let isCut = false;
  for (const scope of scopes) {
    const { hits, total } = await searchRepository(context, query, {
      limit: HITS_READ,
      kinds: ['Function', 'Method', 'Class', 'Variable'],
      includes: (path) => scope.has(path),
    });
    isCut ||= total > hits.length;
    for (const { node, words } of hits) {
      const count = asked.filter(({ label }) => words.includes(label) || node.name === query).length;
      if (count * 2 > asked.length) likes.push({ node, count });
    }
  }
  // Where some code has all the words, that which has only the common ones is noise.
  const least = Math.max(...likes.map(({ count }) => count)) - Math.floor(asked.length / 4);
  const precedents = likes
    .filter(({ count }) => count >= least)
    .map(({ node }) => ({ path: node.path, start: node.start, end: node.end, symbol: node }));
  const notes = isCut ? [`The counts are of the ${HITS_READ} best hits at each distance.`] : [];
  return { found_by: 'words', precedents, doubts: [], notes };
}

async function usesOf(
  { graph }: Context,
  subject: GraphNode,
  isWanted: (path: string) => boolean,
): Promise<Precedents> {
  const [all, unresolved] = await Promise.all([
    graph.edgesTo([subject.id], ['CALLS', 'EXTENDS', 'IMPLEMENTS', 'OVERRIDES', 'REFERENCES']),
    graph.unresolvedByName([subject.name]),
  ]);
  const edges = all.filter(({ from }) => from !== subject.id && isWanted(pathOfId(from)));
  const users = await nodeMap(
    graph,
    edges.map(({ from }) => from),
  );
  const precedents = edges
    // To call or extend it shows more than to mention it.
    .sort((a, b) => Number(a.type === 'REFERENCES') - Number(b.type === 'REFERENCES') || compareText(a.from, b.from))
    .flatMap(({ from, lines: [start] }) => {
      const user = users.get(from);
      users.delete(from);
      const symbol = user?.type === 'File' ? undefined : user;
      return user
        ? { path: user.path, start: start!, end: Math.max(start!, Math.min(start! + 2, user.end)), symbol }
        : [];
    });
  const notes = [
    ...(subject.marks?.deprecated === undefined ? [] : [`It is deprecated. ${subject.marks.deprecated}`.trim()]),
    ...(unresolved.length > 0
      ? [`${counted(unresolved.length, 'unresolved use')} of this name may be of it; see find_references.`]
      : []),
  ];
  return { found_by: 'uses', subject: subject.id, precedents, doubts: [], notes };
}
