const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** In git's way, where a path is not plain. */
export function quoted(path: string): string {
  if (/^[!#-[\]-~]+$/.test(path)) return path;
  const bytes = Buffer.from(path).toString('latin1');
  return `"${bytes.replace(/[^ !#-[\]-~]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}"`;
}

/** Git quotes a name as C does, with the bytes outside ASCII in octal. */
export function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  return name.slice(1, -1).replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octal: string | undefined, letter: string) => {
    if (!octal) return ESCAPES[letter] ?? letter;
    return Buffer.from(octal.match(/\d+/g)!.map((byte) => parseInt(byte, 8))).toString();
  });
}
