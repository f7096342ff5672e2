import { CodeatlasError } from '../../../contracts/errors.ts';
import {
  CODE_EDGE_TYPES,
  type GraphEdge,
  type GraphNode,
  KEY_EDGE_TYPES,
  keyOfId,
  packageNameOfId,
} from '../../../contracts/graph.ts';
import type { exportGraph, ExportRow } from '../../../contracts/operations/export-graph.ts';
import { compareText, distinct, groupBy } from '../../../graph/collections.ts';
import { containment } from '../../../graph/edges.ts';
import { inSourceOrder, packageNode } from '../../../graph/nodes.ts';
import { FileTree, folderNode, hasContent, ROOT } from '../../../graph/tree.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';

const FILES_IN_PART = 64;

/** The export is a sequence of parts: the derived nodes, then batches of files. A cursor names a row in a part. */
export async function answerExport(
  context: Context,
  input: InputOf<typeof exportGraph>,
): Promise<FoundOf<typeof exportGraph>> {
  const generation = context.graph.generation.number;
  const files = context.tree.files.filter(hasContent);
  const rows: ExportRow[] = [];
  let bytes = 0;
  let [part, row] = input.cursor === undefined ? [0, 0] : readCursor(input.cursor, generation);

  for (; (part - 1) * FILES_IN_PART < files.length; part++, row = 0) {
    const paths = files.slice((part - 1) * FILES_IN_PART, part * FILES_IN_PART).map((file) => file.path);
    const partRows = part === 0 ? await derivedRows(context, FileTree.of(files)) : await fileRows(context, paths);
    for (; row < partRows.length; row++) {
      bytes += Buffer.byteLength(JSON.stringify(partRows[row])) + 1;
      if (bytes > context.pager.budget && rows.length > 0) {
        return { repository: context.header, rows, next_cursor: `${generation}.${part}.${row}` };
      }
      rows.push(partRows[row]!);
    }
  }
  return { repository: context.header, rows };
}

function readCursor(cursor: string, generation: number): [part: number, row: number] {
  const match = /^(\d+)\.(\d+)\.(\d+)$/.exec(cursor);
  if (!match) throw new CodeatlasError('invalid_input', 'The cursor is not one that an export gave.');
  if (Number(match[1]) !== generation) {
    throw new CodeatlasError('unavailable', 'The graph changed during the export. Start again without a cursor.');
  }
  return [Number(match[2]), Number(match[3])];
}

async function derivedRows({ graph, repository }: Context, tree: FileTree): Promise<ExportRow[]> {
  const folders = [...tree.folders].filter((folder) => folder !== ROOT).sort();
  const imported = distinct((await graph.edgesOfType('IMPORTS')).map((edge) => edge.to));
  const keyEdges = await Promise.all(KEY_EDGE_TYPES.map((type) => graph.edgesOfType(type)));
  const keys = distinct(keyEdges.flat().map((edge) => edge.to)).sort();
  return [
    nodeRow({ ...folderNode(ROOT), type: 'Repo', name: repository.name }),
    ...folders.flatMap((folder) => [nodeRow(folderNode(folder)), edgeRow(containment(folderNode(folder)))]),
    ...imported.filter(packageNameOfId).sort().map(packageNode).map(nodeRow),
    ...keys.map((id) => nodeRow({ id, ...keyOfId(id)!, path: '', start: 0, end: 0 })),
  ];
}

async function fileRows({ graph }: Context, paths: string[]): Promise<ExportRow[]> {
  const nodes = (await graph.nodesInFiles(paths)).sort(inSourceOrder);
  const edges = await graph.edgesFrom(
    nodes.map((node) => node.id),
    [...CODE_EDGE_TYPES, ...KEY_EDGE_TYPES],
  );
  const bySource = groupBy(
    edges.sort((a, b) => compareText(a.type, b.type) || compareText(a.to, b.to)),
    (edge) => edge.from,
  );
  return nodes.flatMap((node) => [
    nodeRow(node),
    edgeRow(containment(node)),
    ...(bySource.get(node.id) ?? []).map(edgeRow),
  ]);
}

function nodeRow({ id, type, name, path, start, end }: GraphNode): ExportRow {
  return { kind: 'node', id, type, name, path, start, end };
}

function edgeRow({ type, from, to, lines, evidence }: GraphEdge): ExportRow {
  return { kind: 'edge', type, from, to, lines, evidence };
}
