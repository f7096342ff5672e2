import { isUtf8 } from 'node:buffer';
import { withPlainEnds } from '../../contracts/text.ts';
import { extensionOf, languageOf } from '../../languages/registry.ts';

// U+FFFD would end a name in the middle. This one looks like a question mark, and is a letter to every parser.
const UNREADABLE_LETTER = 'ʔ';
const SAMPLED_CHARACTERS = 8000;
// The mark of UTF-32LE starts with that of UTF-16LE, so it comes first.
const MARKS = {
  'UTF-8': 'efbbbf',
  'UTF-32LE': 'fffe0000',
  'UTF-32BE': '0000feff',
  'UTF-16LE': 'fffe',
  'UTF-16BE': 'feff',
};

export type Decoded = { text: string; problem?: string } | { skipped: string };

/** Gives text with `\n` line ends and no byte order mark. The encoding is the declared one, and is never guessed. */
export async function decode(bytes: Uint8Array, fileName: string): Promise<Decoded> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const encoding = encodingOfMark(buffer) ?? encodingOfCodingLine(buffer, fileName) ?? 'UTF-8';
  const decoded = encoding === 'UTF-8' ? buffer.toString() : await decodeAs(encoding, buffer);
  const text = withPlainEnds(decoded ?? buffer.toString());
  const damageAt = encoding === 'UTF-8' && isUtf8(buffer) ? -1 : text.indexOf('\uFFFD');

  const sample = text.slice(0, SAMPLED_CHARACTERS);
  const zeros = sample.split('\0').length - 1;
  // Real source holds the odd zero byte inside a string.
  if (zeros && (damageAt >= 0 || zeros * 100 > sample.length)) {
    return { skipped: /^(?:[^\0]\0){4}|^(?:\0[^\0]){4}/.test(sample) ? 'UTF-16 without a byte order mark' : 'binary' };
  }
  const unknown =
    decoded === undefined ? `unknown encoding "${encoding}" in its coding line; read as UTF-8` : undefined;
  if (damageAt < 0) return { text, problem: unknown };
  const line = text.slice(0, damageAt).split('\n').length;
  return {
    text: text.replaceAll('\uFFFD', UNREADABLE_LETTER),
    problem: unknown ?? `line ${line}: not valid ${encoding}; unreadable characters show as ${UNREADABLE_LETTER}`,
  };
}

function encodingOfMark(buffer: Buffer): string | undefined {
  const start = buffer.toString('hex', 0, 4);
  return Object.entries(MARKS).find(([, mark]) => start.startsWith(mark))?.[0];
}

/** PEP 263: a comment on the first line, or on the second when the first holds no code. */
function encodingOfCodingLine(buffer: Buffer, fileName: string): string | undefined {
  if (languageOf(fileName)?.extensions[extensionOf(fileName)] !== 'python') return undefined;
  const start = buffer.toString('latin1', 0, 1000);
  const name = /^(?:[ \t\f]*(?:#.*)?(?:\r\n?|\n))??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)/.exec(start)?.[1];
  // Emacs adds the kind of line end to the name.
  return name && !/^utf[-_]?8/i.test(name)
    ? name.replace(/-(unix|dos|mac)$/, '').replace(/^iso-latin/, 'latin')
    : undefined;
}

async function decodeAs(encoding: string, buffer: Buffer): Promise<string | undefined> {
  const { default: iconv } = await import('iconv-lite');
  return iconv.encodingExists(encoding) ? iconv.decode(buffer, encoding) : undefined;
}
