import { CodeatlasError } from '../../../contracts/errors.ts';
import type { GraphNode } from '../../../contracts/graph.ts';
import type { Miss } from '../../../contracts/operations/answer.ts';
import type { getSource } from '../../../contracts/operations/get-source.ts';
import { distinct, groupBy } from '../../../graph/collections.ts';
import { lineReader } from '../../../graph/sources.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { TargetMissed } from '../../../graph/answers/miss.ts';
import { requireTarget } from '../../../graph/answers/targets.ts';
import { clipped } from '../../../graph/answers/views.ts';

const SHORTEST_LINE_BYTES = 8;
const CANDIDATES_OF_EACH_MISS = 3;

interface Range {
  node: GraphNode;
  start: number;
  end: number;
}

export async function answerSource(
  context: Context,
  input: InputOf<typeof getSource>,
): Promise<FoundOf<typeof getSource>> {
  const { path, ids = [], start_line, end_line } = input;
  if (path === undefined && (ids.length === 0 || start_line || end_line)) {
    throw new CodeatlasError(
      'invalid_input',
      `get_source: ${ids.length === 0 ? 'give a path or ids' : 'a range needs a path'}.`,
    );
  }
  const ranges = path === undefined ? [] : [await rangeOf(context, path, start_line, end_line)];
  const misses: Miss[] = [];
  for (const id of distinct(ids)) {
    try {
      ranges.push(await rangeOf(context, id));
    } catch (error) {
      if (!(error instanceof TargetMissed)) throw error;
      misses.push(error.miss);
    }
  }
  if (ranges.length === 0) throw new TargetMissed(misses[0]!);

  const lines = ranges.flatMap((range) =>
    Array.from({ length: range.end - range.start + 1 }, (_, index) => ({ range, line: range.start + index })),
  );
  const window = context.pager.window([...misses, ...lines], SHORTEST_LINE_BYTES);
  const lineOf = await lineReader(
    context.graph,
    window.flatMap((item) => ('range' in item ? item.range.node.path : [])),
  );
  // Even in the widest characters, one line leaves room for the rest of the answer.
  const longest = Math.floor(context.pager.budget / 4);
  const shown = window.map((item) =>
    'range' in item ? { ...item, text: clipped(lineOf(item.range.node.path, item.line) ?? '', longest) } : item,
  );
  return context.answer(misses.length + lines.length, shown, (items) => ({
    misses: items
      .filter((item) => 'reason' in item)
      .map((miss) => ({
        ...miss,
        candidates: miss.candidates.slice(0, CANDIDATES_OF_EACH_MISS),
        candidate_count: miss.candidates.length,
      })),
    excerpts: [
      ...groupBy(
        items.filter((item) => 'range' in item),
        ({ range }) => range,
      ),
    ].map(([{ node }, part]) => ({
      node: { id: node.id, type: node.type, name: node.name, path: node.path, start: node.start, end: node.end },
      start: part[0]!.line,
      lines: part.map(({ text }) => text),
    })),
  }));
}

/** `path:10-20` means those lines here, because answers print ranges that way. */
async function rangeOf(context: Context, text: string, first?: number, last?: number): Promise<Range> {
  const [, path, from, to] = /^(.+):([1-9]\d*)-(\d+)$/.exec(text) ?? [];
  const node = await requireTarget(context, path ?? text, ['file', 'symbol']);
  const start = first ?? (from ? Number(from) : node.start);
  const end = last ?? (to ? Number(to) : undefined);
  const lineCount = Math.max(1, context.tree.file(node.path)!.lineCount);
  if (start > lineCount)
    throw new CodeatlasError('invalid_input', `${node.path} ends at line ${lineCount}, before line ${start}.`);
  if (end !== undefined && end < start)
    throw new CodeatlasError('invalid_input', `The range ends at line ${end}, before its start at line ${start}.`);
  return { node, start, end: Math.min(end ?? (start > node.end ? lineCount : node.end), lineCount) };
}
