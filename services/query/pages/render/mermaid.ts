import { oneLine } from '../../../../graph/answers/views.ts';
import { printable } from './markdown.ts';

export interface Arrow {
  from: string;
  to: string;
  /** Shown on the arrow. */
  count?: number;
}

const LONGEST_LABEL = 48;
/** Besides all punctuation: what would start a list or a link, and the space that makes a line a `direction` statement. */
const UNSAFE =
  /[^\p{L}\p{M}\p{N} ,./()_…-]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[^\p{L}]|(?<=www)\.|(?<=direction) /giu;

/** A flowchart as the lines of a fenced block, or nothing without arrows. Ids never reach it, and labels only escaped. */
export function flowchart(arrows: readonly Arrow[], labelOf: (id: string) => string): string[] {
  if (arrows.length === 0) return [];
  const ids = [...new Set(arrows.flatMap(({ from, to }) => [from, to]))];
  const nodeOf = (id: string): string => `n${ids.indexOf(id)}`;
  return [
    '```mermaid',
    'flowchart LR',
    ...ids.map((id) => `  ${nodeOf(id)}["${escaped(labelOf(id))}"]`),
    ...arrows.map(({ from, to, count }) => `  ${nodeOf(from)} -->${count ? `|${count}|` : ''} ${nodeOf(to)}`),
    '```',
  ];
}

function escaped(label: string): string {
  return printable(oneLine(label, LONGEST_LABEL) || '?').replace(
    UNSAFE,
    (character) => `#${character.codePointAt(0)};`,
  );
}
