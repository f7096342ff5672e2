import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import type { FileEdits } from '../../../contracts/migrations.ts';
import { encodingOf } from '../../../contracts/text.ts';
import { groupBy } from '../../../graph/collections.ts';
import { declaredEncoding } from '../../../languages/python/coding-line.ts';

/** One line of a real file, with its line end. */
export interface RealLine {
  before: Buffer;
  after: Buffer;
  /** It is UTF-8 and reads as the stored line does, so a patch may show it. */
  isPlain: boolean;
}

/** Carries edits from a stored text over to the bytes that it came from. No other byte changes. It may give a refusal. */
export function editedLines(bytes: Buffer, stored: string, name: string, { edits }: FileEdits): RealLine[] | string {
  const encoding = encodingOf(bytes);
  const isWide = encoding !== 'utf-8';
  // Every other encoding has ASCII as it is, so its bytes need no decoding.
  const encode = (units: string): Buffer => (isWide ? iconv.encode(units, encoding) : Buffer.from(units, 'latin1'));
  const unitsOf = (text: string): string => (isWide ? text : Buffer.from(text).toString('latin1'));
  const units = isWide ? iconv.decode(bytes, encoding, { stripBOM: false }) : bytes.toString('latin1');
  const isAscii = edits.every(({ text }) => Buffer.byteLength(text) === text.length);
  const isUnicode = isWide || (isUtf8(bytes) && !declaredEncoding(bytes));
  if (!encode(units).equals(bytes) || !(isAscii || isUnicode))
    return 'the edit cannot be written in the encoding of this file';

  const storedLines = stored.split('\n');
  const editsAt = groupBy(edits, ({ line }) => line);
  const lines: RealLine[] = [];
  for (const [at, real] of units.split(/(?<=\n|\r(?!\n))/).entries()) {
    const [before, storedLine = ''] = [encode(real), storedLines[at]];
    const isPlain = !isWide && isUtf8(before) && before.toString().replace(/^\uFEFF|\r?\n?$/g, '') === storedLine;
    const own = editsAt.get(at + 1);
    if (!own) {
      lines.push({ before, after: before, isPlain });
      continue;
    }
    const pieces = real.split(unitsOf(name));
    if (pieces.length !== storedLine.split(name).length) return `line ${at + 1} is not what was indexed of it`;
    const texts = new Map(own.map(({ column, text }) => [storedLine.slice(0, column).split(name).length, text]));
    const edited = pieces.map((piece, number) => (number === 0 ? piece : unitsOf(texts.get(number) ?? name) + piece));
    lines.push({ before, after: encode(edited.join('')), isPlain });
  }
  return lines;
}
