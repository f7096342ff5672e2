import type { FolderEntry, listFiles } from '../../../contracts/operations/browsing/list-files.ts';
import type { FileRecord } from '../../../contracts/repository.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { requireTarget } from '../../../graph/answers/targets.ts';
import { groupBy } from '../../../graph/collections.ts';
import { folderOf, hasContent, isWithin, ROOT } from '../../../graph/tree.ts';

const SHORTEST_ENTRY_BYTES = 12;
/** As people sort: `a2` before `A10`. */
const NAMES = new Intl.Collator('en', { numeric: true });

export async function answerFiles(
  context: Context,
  input: InputOf<typeof listFiles>,
): Promise<FoundOf<typeof listFiles>> {
  const { path } = await requireTarget(context, input.path ?? ROOT, ['folder']);
  const start = path === ROOT ? 0 : path.length + 1;
  const childOf = (file: FileRecord): string => file.path.slice(start).split('/', 1)[0]!;
  const entries = [...groupBy(context.tree.under(path), childOf)]
    .sort(([a], [b]) => NAMES.compare(a, b))
    .map(([, files]) => (folderOf(files[0]!.path) === path ? fileEntry(files[0]!) : folderEntry(files)))
    .sort((a, b) => Number(!a.file_count) - Number(!b.file_count));
  const window = context.pager.window(entries, SHORTEST_ENTRY_BYTES);
  return context.answer(entries.length, window, (shown) => ({ path, entries: shown }));
}

function fileEntry(file: FileRecord): FolderEntry {
  return {
    path: file.path,
    line_count: file.lineCount,
    ...(!hasContent(file) && { skipped: file.reason ?? 'not read' }),
  };
}

/** The files are in path order, so what holds the first and the last holds them all. */
function folderEntry(files: FileRecord[]): FolderEntry {
  let path = folderOf(files[0]!.path);
  while (!isWithin(files.at(-1)!.path, path)) path = folderOf(path);
  return { path, file_count: files.length, line_count: files.reduce((sum, file) => sum + file.lineCount, 0) };
}
