import { posix } from 'node:path';
import { keyOfId, NODE_TYPES, packageNameOfId } from '../../contracts/graph.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import type { FileContent, FileLinks } from '../../contracts/store.ts';
import { linkTokens, pack, packSearchFile, packSites, searchTokens } from '../storage/packing.ts';
import { packOutline } from '../storage/graph-rows.ts';
import { contentTally, linksTally } from '../storage/head.ts';
import type { Parameters } from './connection.ts';
import { digest, nodeKey } from './keys.ts';
import { packedEdges } from './packed.ts';
import { base64Of, escaped, nameProperties, nodeProperties } from './properties.ts';
import { LINK_TYPES, matchKey, matchUnder } from './schema.ts';

/** A statement that changes the build `$build`, which is chosen only when it runs. */
export interface Change {
  cypher: string;
  parameters: Parameters;
  /** Roughly the bytes that it takes in a transaction. */
  size: number;
}

const ENTITY_SIZE = 500;
/** Removing a file is weighed without knowing what it holds. */
const REMOVAL_SIZE = 20 * ENTITY_SIZE;

/** Edges name ids, so a node that is gone stays as `Missing` for as long as an edge points to it. */
const CLEAR_NODES = `
  UNWIND $files AS file ${matchUnder('n', 'Code', '$build + file')}
  CALL (n) { MATCH (n)<-[edge:CONTAINS]-() DELETE edge }
  REMOVE n:${NODE_TYPES.join(':')}
  SET n:Missing, n = {key: n.key, id: n.id, derivedIn: $build}`;

const clearPayload = (label: string): string => `CALL (file) { ${matchKey('n', label, '$build + file')} DELETE n }`;

const CLEAR_EDGES = `
  UNWIND $files AS file ${clearPayload('Links')}
  WITH file ${matchUnder('n', 'Code', '$build + file')}
  MATCH (n)-[edge:${LINK_TYPES}]->() DELETE edge`;

const CLEAR_CONTENT = `UNWIND $files AS file ${clearPayload('FileData')} ${clearPayload('Source')}`;

const PUT_PAYLOADS = `
  UNWIND $files AS file
  CREATE (data:FileData) SET data = file.data, data.key = $build + file.key, data.build = $build
  WITH file WHERE file.text IS NOT NULL
  CREATE (:Source {key: $build + file.key, path: file.data.path, text: file.text})`;

const PUT_NODES = `
  UNWIND $nodes AS row
  MERGE (n:Code {key: $build + row[0]}) ON MATCH SET n = {key: n.key}
  SET n += row[1], n.build = $build, n:$(row[1].type) REMOVE n:Missing
  WITH collect(n) AS nodes
  UNWIND $containment AS pair
  WITH nodes[toInteger(pair[0])] AS parent, nodes[toInteger(pair[1])] AS child
  CREATE (parent)-[:CONTAINS]->(child)`;

const PUT_FOLDERS = `
  UNWIND $folders AS row
  MERGE (folder:Code {key: $build + row.key})
    ON CREATE SET folder:Directory, folder += row.properties, folder.build = $build, folder.derivedIn = $build
  WITH collect([folder, row.children]) AS folders
  UNWIND folders AS pair UNWIND pair[1] AS key
  WITH pair[0] AS folder, key
  ${matchKey('child', 'Code', '$build + key')} WHERE NOT (child)<-[:CONTAINS]-()
  CREATE (folder)-[:CONTAINS]->(child)`;

const PUT_EDGES = `
  UNWIND $ends AS row
  MERGE (n:Code {key: $build + row[0]}) ON CREATE SET n:$(row[1]), n += row[2], n.build = $build, n.derivedIn = $build
  WITH collect(n) AS nodes
  UNWIND $edges AS edge
  WITH nodes[toInteger(edge[0])] AS a, nodes[toInteger(edge[1])] AS b, edge
  CREATE (a)-[:$(edge[2]) {lines: toIntegerList(edge[3]), evidence: edge[4], detail: edge[5]}]->(b)`;

const PUT_LINKS = `
  UNWIND $files AS file
  CREATE (links:Links) SET links = file.links, links.key = $build + file.key, links.build = $build`;

const RESTAMP = `UNWIND $files AS file ${matchKey('data', 'FileData', '$build + file[0]')} SET data.stamp = file[1]`;

/** Removes the folders, packages, keys and missing nodes that nothing needs any more. */
export const TIDY = `
  MATCH (n:Code {derivedIn: $build}) USING INDEX n:Code(derivedIn)
  WHERE NOT (n)<-[:${LINK_TYPES}]-() AND NOT (n)-[:CONTAINS*]->(:File)
  DETACH DELETE n`;

export function fileRemoval(paths: readonly string[]): Change[] {
  return [removal(CLEAR_NODES, paths), removal(CLEAR_CONTENT, paths), ...edgeRemoval(paths)];
}

export function edgeRemoval(paths: readonly string[]): Change[] {
  return [removal(CLEAR_EDGES, paths)];
}

export function fileCreation(files: readonly FileContent[]): Change[] {
  const nodes: [key: string, properties: Parameters][] = [];
  const containment: [parent: number, child: number][] = [];
  let size = 0;
  const payloads = files.map(({ record, content }) => {
    const { stamp, ...rest } = record;
    const key = digest(record.path);
    const data = { path: escaped(record.path), status: record.status, stamp: escaped(stamp), record: pack(rest) };
    if (!content) return { key, data };
    const indexes = new Map(content.nodes.map(({ id }, position) => [id, nodes.length + position]));
    for (const [position, node] of content.nodes.entries()) {
      const parent = indexes.get(node.parent!);
      if (parent !== undefined) containment.push([parent, nodes.length]);
      nodes.push([key + digest(node.id), nodeProperties(node, position)]);
    }
    const { outline, names, marked } = packOutline(record.path, content.nodes);
    const derived = {
      outline,
      names: pack(names),
      marked,
      tally: pack(contentTally(content)),
      searchFile: packSearchFile(record, content),
      tokens: ` ${searchTokens(record.path, content)}`,
      entries: base64Of(content.search.entries),
    };
    size += content.text.length + derived.tokens.length + derived.entries.length;
    return { key, data: { ...data, ...derived }, text: content.text };
  });
  const folders = foldersOf(files.filter((file) => file.content).map(({ record }) => record.path));
  return [
    { cypher: PUT_PAYLOADS, parameters: { files: payloads }, size: size + files.length * ENTITY_SIZE },
    { cypher: PUT_NODES, parameters: { nodes, containment }, size: nodes.length * ENTITY_SIZE },
    { cypher: PUT_FOLDERS, parameters: { folders }, size: folders.length * ENTITY_SIZE },
  ];
}

export function linkCreation(batch: readonly FileLinks[]): Change[] {
  const ends = new Map<string, number>();
  const indexOf = (id: string): number => ends.get(id) ?? ends.set(id, ends.size).size - 1;
  const edges = batch
    .flatMap((links) => links.edges)
    .map(({ type, from, to, lines, evidence, detail }) => {
      return [indexOf(from), indexOf(to), type, lines, evidence, detail === undefined ? null : escaped(detail)];
    });
  let size = 0;
  const files = batch.map((links) => {
    const { path } = links;
    const [unresolved, tokens] = [packSites(path, links.unresolved), linkTokens(links)];
    size += unresolved.length + tokens.length + ENTITY_SIZE;
    const own = { path: escaped(path), tally: pack(linksTally(links)), unresolved, tokens };
    return { key: digest(path), links: { ...own, ...packedEdges(path, links.edges) } };
  });
  return [
    {
      cypher: PUT_EDGES,
      parameters: { ends: Array.from(ends.keys(), endRow), edges },
      size: edges.length * ENTITY_SIZE,
    },
    { cypher: PUT_LINKS, parameters: { files }, size },
  ];
}

export function restamping(files: readonly Pick<FileRecord, 'path' | 'stamp'>[]): Change[] {
  const rows = files.map(({ path, stamp }) => [digest(path), escaped(stamp)]);
  return [{ cypher: RESTAMP, parameters: { files: rows }, size: files.length * ENTITY_SIZE }];
}

/** The key of the file or folder in the repository's root that holds this path. */
export function topKey(path: string): string {
  const slash = path.indexOf('/');
  return slash < 0 ? nodeKey(path) : folderKey(path.slice(0, slash));
}

function removal(cypher: string, paths: readonly string[]): Change {
  return { cypher, parameters: { files: paths.map(digest) }, size: paths.length * REMOVAL_SIZE };
}

/** What the end of an edge becomes when the build has no such node. */
function endRow(id: string): [key: string, label: string, properties: Parameters] {
  const { type, name } = keyOfId(id) ?? { type: 'Package', name: packageNameOfId(id) };
  if (name === undefined) return [nodeKey(id), 'Missing', { id: escaped(id) }];
  return [nodeKey(id), type, { id: escaped(id), type, ...nameProperties(name) }];
}

function foldersOf(paths: readonly string[]): Parameters[] {
  const children = new Map<string, string[]>();
  const add = (path: string, key: string): void => {
    const folder = posix.dirname(path);
    if (!path.includes('/') || folder === path) return;
    if (!children.has(folder)) {
      children.set(folder, []);
      add(folder, folderKey(folder));
    }
    children.get(folder)!.push(key);
  };
  for (const path of paths) add(path, nodeKey(path));
  return Array.from(children, ([path, keys]) => ({
    key: folderKey(path),
    properties: { id: escaped(path), type: 'Directory', path: escaped(path), ...nameProperties(posix.basename(path)) },
    children: keys,
  }));
}

/** The slash keeps a folder apart from a file that had its path. */
function folderKey(path: string): string {
  return nodeKey(`${path}/`);
}
