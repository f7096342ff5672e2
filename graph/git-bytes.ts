/** Private use: these characters have no case, and are no white space. */
const HIGH_BYTES = 0xf700;

/**
 * A pattern or a path with one character for each byte. Git matches bytes, so its `?` and `[…]` take a part of `é`, and
 * it folds the case of ASCII alone.
 */
export function asGitBytes(text: string): string {
  return text.replace(/[^\p{ASCII}]/gu, (character) =>
    String.fromCharCode(...Array.from(Buffer.from(character), (byte) => HIGH_BYTES + byte)),
  );
}
