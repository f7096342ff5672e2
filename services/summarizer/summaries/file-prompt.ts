import * as z from 'zod';
import { type GraphNode, qualifiedNameOfId } from '../../../contracts/graph.ts';
import type { FileSummaryRecord } from '../../../contracts/summaries.ts';
import { clipped, oneLine } from '../../../graph/answers/views.ts';
import { inSourceOrder } from '../../../graph/nodes.ts';
import { grounded } from '../models/grounding.ts';
import type { Profile } from '../models/profile.ts';
import { linesWithin, type Question, roomFor } from '../models/prompt.ts';
import { groundedSummary, MAX_SHORT_TEXT, sentences } from './text.ts';

const MAX_SYMBOLS = 24;
const REPLY_TOKENS_FOR_A_SYMBOL = 100;
const MAX_LINE = 200;
const HEAD_LINES = 30;

const schema = z.object({
  summary: sentences('What the file is for, in one or two sentences.'),
  symbols: z
    .array(z.object({ name: z.string(), summary: sentences('One short sentence.', MAX_SHORT_TEXT) }))
    .meta({ maxItems: MAX_SYMBOLS }),
});

export const FILE_QUESTION: Question<z.output<typeof schema>> = {
  purpose: 'file',
  instructions:
    'Summarize a source file for a programmer who is new to it, and then each symbol listed under "Symbols", by that ' +
    'exact name. Say what the code does and why, in plain words. Say only what the material shows.',
  schema,
};

export interface FileMaterial {
  material: string;
  /** The qualified names that are asked for. */
  symbols: string[];
}

/** It is made from this one file alone, so that no edit elsewhere outdates the reply. `nodes` hold the file's own. */
export function fileMaterial(profile: Profile, path: string, source: string, nodes: GraphNode[]): FileMaterial {
  const room = roomFor(profile, FILE_QUESTION);
  const count = Math.min(MAX_SYMBOLS, Math.floor(profile.replyTokens / REPLY_TOKENS_FOR_A_SYMBOL));
  const chosen = weightiest(nodes).slice(0, count).sort(inSourceOrder);
  const symbols = chosen.map(({ id }) => qualifiedNameOfId(id)!);
  const anchors = nodes
    .toSorted(inSourceOrder)
    .flatMap(({ name, marks }) => (marks?.anchors ?? []).map((anchor) => ({ name, ...anchor })))
    .map(
      ({ name, kind, text, notes }) => `Its authors declare for ${name}: ${kind} ${text}${notes ? `. ${notes}` : ''}`,
    );
  const head = [
    `File: ${path}`,
    clipped(`Symbols: ${symbols.join(', ') || '(none)'}`, Math.floor(room / 8)),
    ...linesWithin(
      anchors.map((line) => oneLine(line, 400)),
      room / 6,
    ),
    'Source:',
  ].join('\n');
  const lines = source.split(/\r?\n/).map((line) => clipped(line.trimEnd(), MAX_LINE));
  return { material: [head, ...excerpt(lines, chosen, room - Buffer.byteLength(head))].join('\n'), symbols };
}

/** Keeps what the file bears out. */
export function fileSummaryOf(
  reply: z.output<typeof schema>,
  { material, symbols }: FileMaterial,
): Pick<FileSummaryRecord, 'text' | 'symbols'> {
  const texts = new Map(reply.symbols.map(({ name, summary }) => [meant(name, symbols), grounded(summary, material)]));
  return {
    text: groundedSummary(reply.summary, material),
    symbols: symbols.flatMap((name) => (texts.get(name) ? [[name, clipped(texts.get(name)!, MAX_SHORT_TEXT)]] : [])),
  };
}

/** Models also write `def total()` for `Cart.total`. */
function meant(written: string, symbols: string[]): string | undefined {
  if (symbols.includes(written)) return written;
  const name = written.replace(/\(.*/s, '').trim().split(/\s|::/).at(-1);
  const matches = symbols.filter((symbol) => symbol === name || symbol.endsWith(`.${name}`));
  return matches.length === 1 ? matches[0] : undefined;
}

/** Anchored symbols first, and then the longest, with a bonus for what is public. Locals and fields are left out. */
function weightiest(nodes: GraphNode[]): GraphNode[] {
  const holders = new Set(nodes.filter(({ type }) => type === 'File' || type === 'Class').map(({ id }) => id));
  const weightOf = ({ start, end, exported, marks }: GraphNode): number =>
    (marks?.anchors ? 1e9 : 0) + (end - start + 1) * (exported ? 2 : 1);
  const isWorthIt = ({ type, start, end, marks, parent = '' }: GraphNode): boolean =>
    type !== 'File' &&
    (marks?.anchors !== undefined ||
      (holders.has(parent) && (/^(Function|Method|Class)$/.test(type) || (type !== 'Property' && end - start >= 2))));
  return nodes.filter(isWorthIt).sort((a, b) => weightOf(b) - weightOf(a) || inSourceOrder(a, b));
}

/** All the lines if they fit. Otherwise the top of the file and of each symbol grow in turn, as far as there is room. */
function excerpt(lines: string[], symbols: GraphNode[], room: number): string[] {
  if (linesWithin(lines, room).length === lines.length) return lines;
  const gap = '[…]';
  const spans = [{ start: 1, end: symbols.length > 0 ? HEAD_LINES : lines.length }, ...symbols];
  const shown = new Set<number>();
  let left = room - (spans.length + 1) * (Buffer.byteLength(gap) + 1);
  for (let depth = 0; left >= 0 && depth < lines.length; depth++) {
    for (const { start, end } of spans) {
      const index = start - 1 + depth;
      if (index >= Math.min(end, lines.length) || shown.has(index)) continue;
      left -= Buffer.byteLength(lines[index]!) + 1;
      if (left >= 0) shown.add(index);
    }
  }
  return lines.flatMap((line, index) => (shown.has(index) ? [line] : shown.has(index - 1) ? [gap] : []));
}
