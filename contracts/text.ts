import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { CodeatlasError } from './errors.ts';

/** UTF-8, unless a byte order mark says UTF-16, as after Windows PowerShell's `>`. */
export function encodingOf(bytes: Uint8Array): string {
  return getBOMEncoding(bytes) ?? 'utf-8';
}

/** The Encoding Standard's "decode", which drops the mark. The library's own would load its tables in every command. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** The text of a file that a person hands over. `name` is what a refusal calls it. */
export function textOfBytes(bytes: Uint8Array, name = 'it'): string {
  const text = decodeText(bytes);
  if (text.includes('\0')) throw new CodeatlasError('invalid_input', `${name} holds zero bytes; save it as UTF-8`);
  return text;
}

/** The same, with `\n` line ends. */
export function plainTextOf(bytes: Uint8Array, name?: string): string {
  return withPlainEnds(textOfBytes(bytes, name));
}

/** With `\n` line ends, and no byte order mark, which a client may have left in the text that it sends. */
export function withPlainEnds(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

/** For settings, where a garbled name would match nothing and go unnoticed. A comment may be in any encoding. */
export function requireLegible(text: string, name = 'it'): string {
  const line = text.split('\n').findIndex((each) => each.replace(/(?:^|\s)#.*/, '').includes('\uFFFD')) + 1;
  if (line) throw new CodeatlasError('invalid_input', `${name} is not UTF-8 in line ${line}; save it as UTF-8`);
  return text;
}

/** A glob or an ignore pattern with Windows separators. A backslash still escapes brackets, `#`, `!`, `?` and spaces. */
export function globWithSlashes(glob: string): string {
  return glob.replace(/\\([\\#!? ()[\]{}])?/g, (whole, escaped) => (escaped ? whole : '/'));
}

/** A path or an id with Windows separators. A symbol's name, such as a test's title, keeps its backslashes. */
export function idWithSlashes(id: string): string {
  return id.replace(/^.*?(?=::|$)/, (path) => path.replaceAll('\\', '/'));
}
