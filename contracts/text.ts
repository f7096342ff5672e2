import { CodeatlasError } from './errors.ts';

/** Windows PowerShell writes UTF-16 with `>`, and always marks it so. */
const MARKED: Record<string, string> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };

/** The text of a file that a person hands over, without its byte order mark. `name` is what a refusal calls it. */
export function textOfBytes(bytes: Uint8Array, name = 'it'): string {
  const text = new TextDecoder(MARKED[bytes.subarray(0, 2).join()]).decode(bytes);
  if (text.includes('\0')) throw new CodeatlasError('invalid_input', `${name} holds zero bytes; save it as UTF-8`);
  return text;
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
