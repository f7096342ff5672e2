import type { GraphNode } from '../../../contracts/graph.ts';
import { termsOf } from '../../../contracts/search-terms.ts';
import { clipped } from '../../../graph/answers/views.ts';
import { distinct, groupBy } from '../../../graph/collections.ts';
import { extensionOf } from '../../../languages/registry.ts';

/** What each term of the task counts for. */
export type Wanted = ReadonlyMap<string, number>;

const LONGEST_LINE = 200;
const AROUND = 3;
const DOC_LINES = 3;
const LONGEST_HEAD = 6;
const COMMENT_WEIGHT = 0.3;
const COMMENT = /^\s*(?:#|\/\/|\/?\*|:\w+[ :]|\.\. )/;

/** A node's code in at most about `most` lines: its start, and the stretches that have most to do with the task. */
export function excerptOf(
  { path, name, start, end, line }: GraphNode & { line?: number },
  source: readonly string[],
  wanted: Wanted,
  most: number,
): string {
  const lines = source.slice(start - 1, end);
  const docs = docLinesIn(lines);
  // A doc's first lines say what the code is for. The rest would crowd the code out.
  const open = [...lines.keys()].filter((place) => docs[place]! <= DOC_LINES || docs[place] === Infinity);
  const head = headOf(lines, name);
  const scores = scoresOf(lines, docs, wanted, line && line - start);
  const kept = open.length <= most ? new Set(open) : telling(open, head, scores, most);
  const written = [...kept].filter((place) => lines[place]!.trim());
  const indent = Math.min(...written.map((place) => lines[place]!.search(/\S/)));
  const shown: string[] = [];
  for (let place = 0; place < lines.length; place++) {
    const from = place;
    while (!kept.has(place) && place + 1 < lines.length && !kept.has(place + 1)) place++;
    if (place > from) shown.push(`… lines ${start + from}-${start + place}`);
    else shown.push(clipped(lines[place]!.slice(indent).trimEnd(), LONGEST_LINE));
  }
  return fenced(shown.join('\n'), path);
}

/** No code can close the fence, which is longer than any in it. */
export function fenced(code: string, path: string): string {
  const fence = '`'.repeat((code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}${extensionOf(path).replace(/\W/g, '')}\n${code}\n${fence}`;
}

/** For each line, how far into a docstring it lies: 0 outside of one, and `Infinity` where one of several lines ends. */
function docLinesIn(lines: readonly string[]): number[] {
  let depth = 0;
  let isOtherText = false;
  return lines.map((text) => {
    const toggles = text.split('"""').length % 2 === 0;
    if (depth > 0) return toggles ? ((depth = 0), Infinity) : ++depth;
    if (toggles && !isOtherText && /^\s*r?"""/.test(text)) return (depth = 1);
    if (toggles) isOtherText = !isOtherText;
    return 0;
  });
}

/** The lines of its signature, which decorators may stand before. */
function headOf(lines: readonly string[], name: string): number[] {
  const first = Math.max(
    0,
    lines.findIndex((text) => text.includes(name) && !/^\s*@/.test(text) && !COMMENT.test(text)),
  );
  const length = lines.slice(first, first + LONGEST_HEAD).findIndex((text) => /[:{]\s*$/.test(text)) + 1;
  return Array.from({ length: length || 1 }, (_, step) => first + step);
}

function scoresOf(
  lines: readonly string[],
  docs: readonly number[],
  wanted: Wanted,
  pointed: number | undefined,
): number[] {
  const terms = lines.map((text) => distinct(termsOf(text.slice(0, LONGEST_LINE))).filter((term) => wanted.has(term)));
  const uses = groupBy(terms.flat(), (term) => term);
  return lines.map((text, place) => {
    // A word that is on every line points at none.
    const sum = terms[place]!.reduce((total, term) => total + wanted.get(term)! / Math.sqrt(uses.get(term)!.length), 0);
    return place === pointed ? Number.MAX_VALUE : sum * (docs[place] || COMMENT.test(text) ? COMMENT_WEIGHT : 1);
  });
}

/** The head, and ever more of the `open` lines around those that score best. */
function telling(
  open: readonly number[],
  head: readonly number[],
  scores: readonly number[],
  most: number,
): Set<number> {
  const scoreAt = (index: number): number => scores[open[index]!]!;
  const best = [...open.keys()].filter((index) => scoreAt(index) > 0).sort((a, b) => scoreAt(b) - scoreAt(a) || a - b);
  // A few long stretches read better than many short ones.
  const centres = best.length > 0 ? best.slice(0, Math.ceil(most / (3 * AROUND))) : [0];
  const kept = new Set(head);
  for (let reach = AROUND; kept.size < most; reach += AROUND) {
    for (const centre of centres) {
      if (kept.size >= most) break;
      for (const place of open.slice(Math.max(0, centre - reach), centre + reach + 1)) kept.add(place);
    }
  }
  return kept;
}
