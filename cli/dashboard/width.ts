import { stripVTControlCharacters } from 'node:util';
import stringWidth from 'string-width';

const segmenter = new Intl.Segmenter();
/** The library is slow, and a frame measures the same few signs many times. */
const widths = new Map<string, number>();

/** In a terminal's cells. Colour takes none. */
export function widthOf(text: string): number {
  const plain = stripVTControlCharacters(text);
  let width = plain.length;
  // The character before a run may be part of its first sign.
  for (const [run] of plain.matchAll(/[ -~]?[^ -~]+/g)) {
    if (!widths.has(run)) widths.set(run, stringWidth(run));
    width += widths.get(run)! - run.length;
  }
  return width;
}

export function padded(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - widthOf(text)));
}

export function cut(text: string, width: number, keepsEnd = false): string {
  if (widthOf(text) <= width) return text;
  if (width < 1) return '';
  const signs = Array.from(segmenter.segment(text), ({ segment }) => segment);
  let left = width - 1;
  const kept = (keepsEnd ? signs.reverse() : signs).filter((sign) => (left -= widthOf(sign)) >= 0);
  return keepsEnd ? `…${kept.reverse().join('')}` : `${kept.join('')}…`;
}
