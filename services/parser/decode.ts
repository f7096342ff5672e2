import { isUtf8 } from 'node:buffer';
import { decodeText, encodingOf, withPlainEnds } from '../../contracts/text.ts';
import { declaredEncoding } from '../../languages/python/coding-line.ts';
import { extensionOf, languageOf } from '../../languages/registry.ts';

// U+FFFD would end a name in the middle. This one looks like a question mark, and is a letter to every parser.
const UNREADABLE_LETTER = 'ʔ';
const SAMPLED_CHARACTERS = 8000;

export type Decoded = { text: string; problem?: string } | { skipped: string };

/** Gives source with `\n` line ends and no byte order mark. The encoding is the declared one, and is never guessed. */
export async function decode(bytes: Uint8Array, fileName: string): Promise<Decoded> {
  const isPython = languageOf(fileName)?.extensions[extensionOf(fileName)] === 'python';
  const declared = isPython ? declaredEncoding(bytes) : undefined;
  const asDeclared = declared && (await decodeAs(declared, bytes));
  const text = withPlainEnds(asDeclared ?? decodeText(bytes));
  const damageAt = !declared && isUtf8(bytes) ? -1 : text.indexOf('\uFFFD');

  const sample = text.slice(0, SAMPLED_CHARACTERS);
  const zeros = sample.split('\0').length - 1;
  // Real source holds the odd zero byte inside a string.
  if (zeros && (damageAt >= 0 || zeros * 100 > sample.length)) return { skipped: 'binary, or not saved as UTF-8' };
  const unknown =
    declared && asDeclared === undefined
      ? `unknown encoding "${declared}" in its coding line; read as UTF-8`
      : undefined;
  if (damageAt < 0) return { text, problem: unknown };
  const line = text.slice(0, damageAt).split('\n').length;
  const encoding = declared ?? encodingOf(bytes).toUpperCase();
  return {
    text: text.replaceAll('\uFFFD', UNREADABLE_LETTER),
    problem: unknown ?? `line ${line}: not valid ${encoding}; unreadable characters show as ${UNREADABLE_LETTER}`,
  };
}

async function decodeAs(encoding: string, bytes: Uint8Array): Promise<string | undefined> {
  const { default: iconv } = await import('iconv-lite');
  return iconv.encodingExists(encoding) ? iconv.decode(bytes, encoding) : undefined;
}
