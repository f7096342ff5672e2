import { BUNDLE_FORMAT, BUNDLE_VERSION, type BundleRow, type RowOf } from '../../../contracts/bundles.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { type GraphNode, qualifiedNameOfId, type SymbolType } from '../../../contracts/graph.ts';
import { needsCode, originOf } from '../../../contracts/imported.ts';
import type { exportBundle } from '../../../contracts/operations/bundles/export-bundle.ts';
import type { FileRecord } from '../../../contracts/repository.ts';
import type { GraphReader } from '../../../contracts/store.ts';
import { withoutText } from '../../../graph/access/metadata-reader.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { linksOfFiles } from '../../../graph/bundles/links.ts';
import { batchesOf } from '../../../graph/collections.ts';
import { hashOf } from '../../../graph/file-content.ts';
import { fileSummaryId, seesSummaries, summariesOf } from '../../../graph/summaries/summaries.ts';
import { hasContent } from '../../../graph/tree.ts';
import { recordRows } from './record-rows.ts';

const FILES_IN_PART = 64;

type Input = InputOf<typeof exportBundle>;

/** A bundle is a sequence of parts, and a cursor names a row in one. Without source, it is the level `metadata`. */
export async function answerBundleExport(context: Context, input: Input): Promise<FoundOf<typeof exportBundle>> {
  const { graph, tree, sight, repository, header, pager } = context;
  if ((input.source || input.records) && sight.level !== 'code')
    throw needsCode(`exporting ${input.source ? 'text' : 'records'}`, repository);
  const shown = input.source ? graph : withoutText(graph);
  const batches = (files: readonly FileRecord[]): string[][] =>
    [...batchesOf(files, FILES_IN_PART)].map((batch) => batch.map(({ path }) => path));
  const parts: (() => Promise<BundleRow[]>)[] = [
    async () => [headerRow(context, input)],
    ...batches(tree.files).map((paths) => () => fileRows(context, shown, paths)),
    ...batches(tree.where(hasContent)).map((paths) => () => linkRows(shown, paths)),
    () => groupSummaryRows(context),
    async () => (input.records ? recordRows(context, Boolean(input.source)) : []),
  ];

  const stamp = hashOf(JSON.stringify([graph.generation.indexedAt, input.source, input.records])).slice(0, 12);
  const rows: BundleRow[] = [];
  let bytes = 0;
  for (let [part, row] = readCursor(input.cursor, stamp); part < parts.length; part++, row = 0) {
    for (const each of (await parts[part]!()).slice(row)) {
      bytes += Buffer.byteLength(JSON.stringify(each)) + 1;
      if (bytes > pager.budget && rows.length > 0)
        return { repository: header, rows, next_cursor: `${stamp}.${part}.${row}` };
      rows.push(each);
      row++;
    }
  }
  return { repository: header, rows };
}

function readCursor(cursor: string | undefined, stamp: string): [part: number, row: number] {
  if (cursor === undefined) return [0, 0];
  const match = /^([\da-f]{12})\.(\d+)\.(\d+)$/.exec(cursor);
  if (!match) throw new CodeatlasError('invalid_input', 'The cursor is not one that an export gave.');
  if (match[1] !== stamp) throw new CodeatlasError('unavailable', 'The graph changed during the export. Start again.');
  return [Number(match[2]), Number(match[3])];
}

function headerRow({ graph, repository, rootName, tree }: Context, { source, records }: Input): RowOf<'header'> {
  const { revision, branch, indexedAt, indexerVersion } = graph.generation;
  return {
    kind: 'header',
    format: BUNDLE_FORMAT,
    version: BUNDLE_VERSION,
    name: repository.name,
    folder: rootName,
    origin: originOf(repository),
    revision,
    branch,
    indexed_at: repository.imported?.indexedAt ?? indexedAt,
    indexer: indexerVersion,
    has_source: Boolean(source),
    has_records: Boolean(records),
    files: tree.files.length,
  };
}

async function fileRows(context: Context, shown: GraphReader, paths: string[]): Promise<RowOf<'file'>[]> {
  const { graph, tree, repository, call, sight } = context;
  const summaryIds = paths.map((path) => fileSummaryId(repository, tree.file(path)!));
  const [records, texts, details, summaries] = await Promise.all([
    shown.files(paths),
    graph.sources(paths),
    // Only these come in the order of the file.
    shown.searchDetails(paths),
    call.store.records.getMany('file_summary', seesSummaries(sight) ? summaryIds : []),
  ]);
  const byPath = new Map(records.map((record) => [record.path, record]));
  return paths.map((path, at) => {
    const { hash, language, lineCount, status, reason, manifest, scopes } = byPath.get(path)!;
    const [own, ...symbols] = details.get(path)?.nodes ?? [];
    const text = texts.get(path);
    // Whoever may not read a file learns nothing of its text, not even a hash.
    const ofUnread = !own ? '' : sight.isSourceMissing ? hash : hashOf(path);
    return {
      kind: 'file',
      path,
      hash: text === undefined ? ofUnread : hashOf(text),
      language,
      lines: lineCount,
      status,
      reason,
      manifest,
      scopes,
      text: shown === graph ? text : undefined,
      doc: own?.doc,
      marks: own?.marks,
      symbols: symbols.map(symbolOf),
      summary: summaries.get(summaryIds[at]!),
    };
  });
}

function symbolOf(node: GraphNode): RowOf<'file'>['symbols'][number] {
  const { id, name, parent, type, start, end, signature, exported, role, doc, marks } = node;
  return {
    name,
    qualifiedName: qualifiedNameOfId(id)!,
    parent: qualifiedNameOfId(parent!),
    type: type as SymbolType,
    start,
    end,
    signature,
    exported,
    role,
    doc,
    marks,
  };
}

async function linkRows(shown: GraphReader, paths: string[]): Promise<RowOf<'links'>[]> {
  return (await linksOfFiles(shown, paths))
    .filter(({ edges, unresolved }) => edges.length + unresolved.length > 0)
    .map(({ path, edges, unresolved }) => ({
      kind: 'links',
      path,
      edges: edges.map(({ type, from, to, lines, evidence, detail }) => ({
        type: type as Exclude<typeof type, 'CONTAINS'>,
        from: from.slice(path.length),
        to,
        lines,
        evidence,
        detail,
      })),
      unresolved: unresolved.map(({ kind, name, from, lines }) => ({
        kind,
        name,
        from: from.slice(path.length),
        lines,
      })),
    }));
}

async function groupSummaryRows(context: Context): Promise<RowOf<'group_summary'>[]> {
  return [...(await summariesOf(context))]
    .filter(([id, { paths }]) => id !== paths[0] && !id.startsWith(`${paths[0]}::`))
    .map(([id, { paths, ...summary }]) => ({ kind: 'group_summary', id, ...summary, paths: [...paths] }));
}
