import type { queryGraph } from '../../../contracts/operations/access/insight.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { Pager } from '../../../graph/answers/pager.ts';
import { clipped } from '../../../graph/answers/views.ts';
import { paged } from './listing.ts';

export async function answerCypher(
  call: Call,
  { cypher, limit, seconds }: InputOf<typeof queryGraph>,
): Promise<FoundOf<typeof queryGraph>> {
  const { columns, rows, isCut } = await call.store.cypher(cypher, { rows: limit, seconds });
  // One row always shows, so it must fit by itself.
  const longest = Math.floor(new Pager(call.input).budget / 2 / columns.length);
  const fitted = (value: unknown): unknown => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return text.length > longest ? clipped(text, longest) : value;
  };
  return paged(
    call,
    rows.map((row) => row.map(fitted)),
    (shown) => ({ columns, rows: shown, is_cut: isCut }),
  );
}
