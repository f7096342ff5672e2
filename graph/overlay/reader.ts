import { type GraphNode, pathOfId } from '../../contracts/graph.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import type { Posting, SearchFile } from '../../contracts/search.ts';
import { pathTokens } from '../../contracts/search-terms.ts';
import type { FileContent, GraphReader } from '../../contracts/store.ts';
import { distinct } from '../collections.ts';
import type { Linking } from './linking.ts';
import { linksOver } from './links.ts';
import { countsOver, namesOnlyIn, searchTotalsWithout } from './totals.ts';

/** What an update would write. */
export interface Delta extends Linking {
  /** The stored files that it removes or replaces. */
  outdated: readonly FileRecord[];
  files: readonly FileContent[];
}

/** Reads a graph as it would be with the delta applied. */
export function withDelta(graph: GraphReader, { outdated, files, links, linksOf }: Delta): GraphReader {
  const replaced = new Set(outdated.map(({ path }) => path));
  const records = files.map(({ record }) => record);
  const contents = new Map(files.flatMap(({ record, content }) => (content ? [[record.path, content]] : [])));
  const nodes = [...contents.values()].flatMap((content) => content.nodes);
  const gone = new Set([...replaced].filter((path) => !contents.has(path)));
  const isStored = (id: string): boolean => !replaced.has(pathOfId(id));
  const merged = async <Item extends { path: string }>(stored: Promise<Item[]>, own: Item[]): Promise<Item[]> =>
    (await stored).filter(({ path }) => isStored(path)).concat(own);
  const nodesWith = (field: 'id' | 'name' | 'path', values: readonly string[]): GraphNode[] => {
    const wanted = new Set(values);
    return nodes.filter((node) => wanted.has(node[field]));
  };
  const byPath = async <Value>(
    paths: readonly string[],
    stored: (paths: string[]) => Promise<Map<string, Value>>,
    own: (content: NonNullable<FileContent['content']>) => Value,
  ): Promise<Map<string, Value>> =>
    new Map([
      ...(await stored(paths.filter(isStored))),
      ...paths.flatMap((path) => (contents.has(path) ? [[path, own(contents.get(path)!)] as const] : [])),
    ]);
  const { changed: _, ...generation } = graph.generation;
  let postings: ReturnType<typeof postingsOver> | undefined;

  return {
    generation,
    counts: async () => countsOver(graph, replaced, nodes, await links()),
    files: (paths) => merged(graph.files(paths), paths ? records.filter(({ path }) => paths.includes(path)) : records),
    incompleteFiles: () =>
      merged(
        graph.incompleteFiles(),
        records.filter(({ status }) => status !== 'indexed'),
      ),
    sources: (paths) =>
      byPath(
        paths,
        (stored) => graph.sources(stored),
        ({ text }) => text,
      ),
    async filesContaining(text, options) {
      const folded = (each: string): string =>
        options.ignoreCase ? each.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()) : each;
      const own = [...contents].filter(
        ([path, content]) => (options.among?.has(path) ?? true) && folded(content.text).includes(folded(text)),
      );
      return [...(await graph.filesContaining(text, options)).filter(isStored), ...own.map(([path]) => path)];
    },

    nodesById: (ids) => merged(graph.nodesById(ids.filter(isStored)), nodesWith('id', ids)),
    nodesByName: (names) => merged(graph.nodesByName(names), nodesWith('name', names)),
    nodesInFiles: (paths) => merged(graph.nodesInFiles(paths.filter(isStored)), nodesWith('path', paths)),
    markedNodes: () =>
      merged(
        graph.markedNodes(),
        nodes.filter(({ marks }) => marks),
      ),
    async names() {
      const [names, gone] = await Promise.all([graph.names(), namesOnlyIn(graph, replaced)]);
      return distinct([...names.filter((name) => !gone.has(name)), ...nodes.map(({ name }) => name)]);
    },

    ...linksOver(graph, gone, links),
    edgesFrom: (ids, types) => linksOver(graph, gone, () => linksOf(ids.map(pathOfId))).edgesFrom(ids, types),
    unresolvedInFiles: (paths) => linksOver(graph, gone, () => linksOf(paths)).unresolvedInFiles(paths),

    async searchTotals() {
      const totals = await searchTotalsWithout(graph, outdated);
      const length = [...contents.values()].reduce((sum, { search }) => sum + search.length, totals.length);
      return { files: totals.files + contents.size, length };
    },
    searchPostings: async (prefixes) =>
      (postings ??= postingsOver(files, replaced))(prefixes, await graph.searchPostings(prefixes)),
    searchDetails: (paths) =>
      byPath(
        paths,
        (stored) => graph.searchDetails(stored),
        (content) => ({ nodes: content.nodes, entries: content.search.entries }),
      ),
  };
}

/** The delta's files take the first numbers, so the stored ones move up. */
function postingsOver(
  files: readonly FileContent[],
  replaced: ReadonlySet<string>,
): (prefixes: readonly string[], stored: Posting[]) => Posting[] {
  const own = files.flatMap(({ record: { path, language }, content }, index) => {
    if (!content) return [];
    const types = distinct(content.nodes.map(({ type }) => type));
    const file: SearchFile = { index, path, language, length: content.search.length, types };
    return { file, tokens: ` ${content.search.tokens} ${pathTokens(path)} ` };
  });
  const moved = new Map<number, SearchFile>();
  const movedUp = (file: SearchFile): SearchFile => {
    if (!moved.has(file.index)) moved.set(file.index, { ...file, index: file.index + files.length });
    return moved.get(file.index)!;
  };

  return (prefixes, stored) => {
    const byToken = new Map(
      stored.map((each) => [each.token, each.files.filter(({ path }) => !replaced.has(path)).map(movedUp)]),
    );
    for (const { file, tokens } of own) {
      for (const token of distinct(prefixes.flatMap((prefix) => startingWith(tokens, prefix)))) {
        if (byToken.has(token)) byToken.get(token)!.push(file);
        else byToken.set(token, [file]);
      }
    }
    return [...byToken].flatMap(([token, holders]) => (holders.length > 0 ? { token, files: holders } : []));
  };
}

function startingWith(tokens: string, prefix: string): string[] {
  const found: string[] = [];
  for (let at = tokens.indexOf(` ${prefix}`); at >= 0; at = tokens.indexOf(` ${prefix}`, at + 1))
    found.push(tokens.slice(at + 1, tokens.indexOf(' ', at + 1)));
  return found;
}
