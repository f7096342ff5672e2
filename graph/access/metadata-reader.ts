import type { ConfigDetail, TableDetail, TopicDetail } from '../../contracts/data-contacts.ts';
import { type GraphEdge, type GraphNode, keyOfId, type KeyType } from '../../contracts/graph.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import { ENTRY_COUNT, ENTRY_IN_NAME, FIELDS, type SearchFile } from '../../contracts/search.ts';
import type { GraphReader } from '../../contracts/store.ts';

const NAME_FIELDS: readonly string[] = [FIELDS.symbolName, FIELDS.fileName, FIELDS.folder];

/** The fields of an edge's detail that hold names and places, and no other literal of the code. */
const NAMING_DETAILS: Record<KeyType, readonly string[]> = {
  Export: ['uses'],
  Endpoint: ['handler', 'framework', 'client'],
  Topic: ['handler', 'request', 'queue', 'isOnAnyBroker'] satisfies (keyof TopicDetail)[],
  ConfigKey: ['isField'] satisfies (keyof ConfigDetail)[],
  Table: ['action', 'model'] satisfies (keyof TableDetail)[],
};

const evenedFiles = new WeakMap<SearchFile, SearchFile>();

/** Names and places alone. Each item is built from the fields that may show, so that a new field stays hidden. */
export function withoutText(graph: GraphReader): GraphReader {
  const files = async (found: Promise<FileRecord[]>): Promise<FileRecord[]> => (await found).map(bareFile);
  const nodes = async (found: Promise<GraphNode[]>): Promise<GraphNode[]> => (await found).map(bareNode);
  const edges = async (found: Promise<GraphEdge[]>): Promise<GraphEdge[]> => (await found).map(bareEdge);
  return {
    generation: graph.generation,
    counts: () => graph.counts(),
    files: (paths) => files(graph.files(paths)),
    incompleteFiles: () => files(graph.incompleteFiles()),
    sources: async () => new Map(),
    filesContaining: async () => [],

    nodesById: (ids) => nodes(graph.nodesById(ids)),
    nodesByName: (names) => nodes(graph.nodesByName(names)),
    nodesInFiles: (paths) => nodes(graph.nodesInFiles(paths)),
    markedNodes: async () => (await nodes(graph.markedNodes())).filter(({ marks }) => marks),
    names: () => graph.names(),

    edgesFrom: (ids, types) => edges(graph.edgesFrom(ids, types)),
    edgesTo: (ids, types) => edges(graph.edgesTo(ids, types)),
    edgesOfType: (type, to) => edges(graph.edgesOfType(type, to)),
    unresolvedByName: (names) => graph.unresolvedByName(names),
    unresolvedInFiles: (paths) => graph.unresolvedInFiles(paths),
    unresolvedImports: () => graph.unresolvedImports(),
    dependents: (keys) => graph.dependents(keys),

    async searchTotals() {
      const { files: count } = await graph.searchTotals();
      return { files: count, length: count };
    },
    searchPostings: async (prefixes) =>
      (await graph.searchPostings(prefixes.filter((prefix) => NAME_FIELDS.includes(prefix[0]!)))).map((posting) => ({
        token: posting.token,
        files: posting.files.map(evened),
      })),
    async searchDetails(paths) {
      const details = [...(await graph.searchDetails(paths))];
      return new Map(
        details.map(([path, each]) => [path, { nodes: each.nodes.map(bareNode), entries: inNames(each.entries) }]),
      );
    },
  };
}

/** A parser's complaint quotes the text. */
function bareFile({
  path,
  stamp,
  hash,
  language,
  lineCount,
  status,
  reason,
  manifest,
  scopes,
}: FileRecord): FileRecord {
  const told = status === 'partial' ? 'the reason is left out with the source' : reason;
  return { path, stamp, hash, language, lineCount, status, reason: told, manifest, scopes };
}

function bareNode({ id, type, name, path, start, end, parent, exported, role, marks }: GraphNode): GraphNode {
  const isDeprecated = marks?.deprecated !== undefined;
  return {
    id,
    type,
    name,
    path,
    start,
    end,
    parent,
    exported,
    role,
    ...(isDeprecated && { marks: { deprecated: '' } }),
  };
}

function bareEdge(edge: GraphEdge): GraphEdge {
  const key = edge.detail !== undefined && keyOfId(edge.to);
  if (!key) return edge;
  const bare = (detail: object): object =>
    Object.fromEntries(
      Object.entries(detail).filter(([field]) => field === 'line' || NAMING_DETAILS[key.type].includes(field)),
    );
  // A contact has one detail for each line.
  const detail = JSON.parse(edge.detail!) as object | object[];
  return { ...edge, detail: JSON.stringify(Array.isArray(detail) ? detail.map(bare) : bare(detail)) };
}

/** Scores must not depend on how many words a file has. */
function evened(file: SearchFile): SearchFile {
  if (!evenedFiles.has(file)) evenedFiles.set(file, { ...file, length: 1 });
  return evenedFiles.get(file)!;
}

/** The terms of each node's name, without how often its lines hold them. */
function inNames(entries: Uint32Array): Uint32Array {
  return entries.filter((entry) => entry === 0 || entry & ENTRY_IN_NAME).map((entry) => entry & ~ENTRY_COUNT);
}
