/** Looks for text in UTF-8 without decoding it. SQLite cannot do this: how it folds case depends on its build. */
export function byteMatcher(text: string, ignoreAsciiCase: boolean): (bytes: Buffer) => boolean {
  const needle = Buffer.from(text);
  if (!ignoreAsciiCase) return (bytes) => bytes.includes(needle);
  const pattern = new RegExp(Array.from(needle, bytePattern).join(''));
  return (bytes) => pattern.test(bytes.toString('latin1'));
}

function bytePattern(byte: number): string {
  const character = String.fromCharCode(byte);
  if (/[A-Za-z]/.test(character)) return `[${character.toLowerCase()}${character.toUpperCase()}]`;
  return `\\x${byte.toString(16).padStart(2, '0')}`;
}
