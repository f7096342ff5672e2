import { EDGE_TYPES, type GraphNode, type UnresolvedSite } from '../../contracts/graph.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import type { SearchTotals } from '../../contracts/search.ts';
import { pathTokens } from '../../contracts/search-terms.ts';
import type { GraphCounts, GraphReader } from '../../contracts/store.ts';
import { distinct } from '../collections.ts';
import { hasContent } from '../tree.ts';
import type { Relinked } from './links.ts';

/** The counts of a graph whose files at `paths` give way to the nodes `added`, and whose links to `links`. */
export async function countsOver(
  graph: GraphReader,
  paths: ReadonlySet<string>,
  added: readonly GraphNode[],
  links: Relinked,
): Promise<GraphCounts> {
  const counts = structuredClone(await graph.counts());
  const outdated = distinct([...paths, ...links.byPath.keys()]);
  const nodes = await graph.nodesInFiles(outdated);
  const ids = nodes.map(({ id }) => id);
  const add = <Type extends string>(tally: Partial<Record<Type, number>>, type: Type, step: number): void => {
    tally[type] = (tally[type] ?? 0) + step;
    if (!tally[type]) delete tally[type];
  };
  const calls = (sites: readonly UnresolvedSite[]): number => sites.filter(({ kind }) => kind === 'call').length;
  for (const { type, path } of nodes) if (paths.has(path)) add(counts.nodes, type, -1);
  for (const { type } of added) add(counts.nodes, type, 1);
  for (const { type } of await graph.edgesFrom(ids, EDGE_TYPES)) add(counts.edges, type, -1);
  for (const { type } of links.edges) add(counts.edges, type, 1);
  counts.unresolvedCalls += calls(links.unresolved) - calls(await graph.unresolvedInFiles(outdated));
  return counts;
}

export async function namesOnlyIn(graph: GraphReader, paths: ReadonlySet<string>): Promise<Set<string>> {
  const names = new Set((await graph.nodesInFiles([...paths])).map(({ name }) => name));
  for (const { name, path } of await graph.nodesByName([...names])) if (!paths.has(path)) names.delete(name);
  return names;
}

/** A file's length is in its postings, and any token of its path leads to one. */
export async function searchTotalsWithout(graph: GraphReader, files: readonly FileRecord[]): Promise<SearchTotals> {
  const searched = files.filter(hasContent);
  const tokens = distinct(searched.map(({ path }) => pathTokens(path).split(' ').at(-1)!)).filter(Boolean);
  const [totals, postings] = await Promise.all([graph.searchTotals(), graph.searchPostings(tokens)]);
  const lengths = new Map(postings.flatMap((each) => each.files.map(({ path, length }) => [path, length] as const)));
  const length = searched.reduce((sum, { path }) => sum + (lengths.get(path) ?? 0), 0);
  return { files: totals.files - searched.length, length: totals.length - length };
}
