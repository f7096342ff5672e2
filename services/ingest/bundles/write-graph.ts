import { setImmediate } from 'node:timers/promises';
import type { BundleRow, RowOf } from '../../../contracts/bundles.ts';
import type { FileRecord } from '../../../contracts/repository.ts';
import type { FileContent, FileLinks, GraphWriter } from '../../../contracts/store.ts';
import { fileContentOf } from '../../../graph/file-content.ts';
import { searchDocuments } from '../../../languages/search/documents.ts';
import type { Contents } from './contents.ts';

const BATCH_FILES = 100;

/** Verifies the rows, and streams their graph into a build that stays hidden until the caller commits it. */
export async function writeGraph(
  writer: GraphWriter,
  rows: AsyncIterable<BundleRow>,
  contents: Contents,
): Promise<void> {
  await writer.startAfresh();
  const [files, links]: [FileContent[], FileLinks[]] = [[], []];
  const flush = async (): Promise<void> => {
    if (files.length > 0) await writer.putFiles(files.splice(0));
    if (links.length > 0) await writer.putLinks(links.splice(0));
    // Lets the writer's lease and other requests through.
    await setImmediate();
  };
  for await (const row of rows) {
    contents.add(row);
    if (row.kind === 'file') files.push(contentOf(row, contents.files.get(row.path)!));
    else if (row.kind === 'links') links.push(linksOf(row));
    if (files.length + links.length >= BATCH_FILES) await flush();
  }
  await contents.finish();
  await flush();
}

/** Search terms are made here, so a bundle holds no word of a text that it lacks. */
function contentOf({ text = '', symbols, doc, marks }: RowOf<'file'>, record: FileRecord): FileContent {
  if (record.status === 'skipped') return { record };
  const parsed = { text, symbols, doc, marks, lineCount: record.lineCount, search: searchDocuments(text, symbols) };
  return { ...fileContentOf(record, record.hash, parsed), record };
}

function linksOf({ path, edges, unresolved }: RowOf<'links'>): FileLinks {
  return {
    path,
    edges: edges.map((edge) => ({ ...edge, from: path + edge.from })),
    unresolved: unresolved.map((site) => ({ ...site, from: path + site.from })),
    dependencies: [],
  };
}
