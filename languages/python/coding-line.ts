/**
 * The encoding that a file declares, unless that is UTF-8. PEP 263 has it in a comment on the first line, or on the second
 * when the first holds no code. Behind a byte order mark there is no such line.
 */
export function declaredEncoding(bytes: Uint8Array): string | undefined {
  const start = Buffer.from(bytes.subarray(0, 1000)).toString('latin1');
  const name = /^(?:[ \t\f]*(?:#.*)?(?:\r\n?|\n))??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)/.exec(start)?.[1];
  // Emacs adds the kind of line end to the name.
  return name && !/^utf[-_]?8/i.test(name)
    ? name.replace(/-(unix|dos|mac)$/, '').replace(/^iso-latin/, 'latin')
    : undefined;
}
