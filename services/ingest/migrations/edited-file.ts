import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import type { FileEdits } from '../../../contracts/migrations.ts';
import { groupBy } from '../../../graph/collections.ts';

// The mark of UTF-32LE starts with that of UTF-16LE, so it comes first.
const WIDE_MARKS = { utf32le: 'fffe0000', utf32be: '0000feff', utf16le: 'fffe', utf16be: 'feff' };

/** One line of a real file, with its line end. */
export interface RealLine {
  before: Buffer;
  after: Buffer;
  /** It is UTF-8 and reads as the stored line does, so a patch may show it. */
  isPlain: boolean;
}

/** Carries edits from a stored text over to the bytes that it came from. No other byte changes. It may give a refusal. */
export function editedLines(bytes: Buffer, stored: string, name: string, { edits }: FileEdits): RealLine[] | string {
  const wide = Object.entries(WIDE_MARKS).find(([, mark]) => bytes.toString('hex', 0, 4).startsWith(mark))?.[0];
  // Every other encoding has ASCII as it is, so its bytes need no decoding.
  const encode = (units: string): Buffer => (wide ? iconv.encode(units, wide) : Buffer.from(units, 'latin1'));
  const unitsOf = (text: string): string => (wide ? text : Buffer.from(text).toString('latin1'));
  const units = wide ? iconv.decode(bytes, wide, { stripBOM: false }) : bytes.toString('latin1');
  const isAscii = edits.every(({ text }) => Buffer.byteLength(text) === text.length);
  const isUnicode =
    wide !== undefined || (isUtf8(bytes) && !/^[ \t\f]*#.*coding[:=](?!\s*utf)/im.test(stored.slice(0, 1000)));
  if (!encode(units).equals(bytes) || !(isAscii || isUnicode))
    return 'the edit cannot be written in the encoding of this file';

  const storedLines = stored.split('\n');
  const editsAt = groupBy(edits, ({ line }) => line);
  const lines: RealLine[] = [];
  for (const [at, real] of units.split(/(?<=\n|\r(?!\n))/).entries()) {
    const [before, storedLine = ''] = [encode(real), storedLines[at]];
    const isPlain = !wide && isUtf8(before) && before.toString().replace(/^\uFEFF|\r?\n?$/g, '') === storedLine;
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
