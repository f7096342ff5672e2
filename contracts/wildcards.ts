/** Stands for any run of characters in a name, or of names in a path. */
export const ANY = Symbol('any');

/** One name of a path: its very text, or a test for each character. */
export type NamePattern = string | (typeof ANY | ((character: string) => boolean))[];
export type PathPattern = (typeof ANY | NamePattern)[];

const TOKEN = /\\.|\[[!^]?(?:\\.|[^\]\\])*\]|[^]/gu;

/** Reads `*`, `?`, `[a-z]` and backslashes. Braces and brackets of other globs are plain text, as both hosts have it. */
export function namePatternOf(text: string): NamePattern {
  if (!/[*?[\\]/.test(text)) return text;
  return (text.match(TOKEN) ?? []).map((token) => {
    if (token === '*') return ANY;
    if (token === '?') return () => true;
    if (token[0] === '[') return classOf(token);
    const literal = unescaped(token);
    return (character) => character === literal;
  });
}

export function matchesPath(pattern: PathPattern, names: readonly string[]): boolean {
  return matchesRun(pattern, names, (part, name) =>
    typeof part === 'string' ? part === name : matchesRun(part, [...name], (test, character) => test(character)),
  );
}

/** It only ever returns to the last star, so unlike a regular expression no pattern can make it slow. */
function matchesRun<Part>(
  parts: readonly (typeof ANY | Part)[],
  items: readonly string[],
  accepts: (part: Part, item: string) => boolean,
): boolean {
  let [place, star, resumeAt] = [0, -1, 0];
  for (let index = 0; index < items.length;) {
    const part = parts[place];
    if (part === ANY) {
      star = place++;
      resumeAt = index;
    } else if (part !== undefined && accepts(part, items[index]!)) {
      place++;
      index++;
    } else if (star < 0) {
      return false;
    } else {
      place = star + 1;
      index = ++resumeAt;
    }
  }
  while (parts[place] === ANY) place++;
  return place === parts.length;
}

/** A bracket that is never closed matches nothing. */
function classOf(token: string): (character: string) => boolean {
  const isNegated = /^\[[!^]/.test(token);
  const ranges = Array.from(
    token.slice(isNegated ? 2 : 1, -1).matchAll(/(\\?.)(?:-(\\?.))?/gu),
    ([, low, high = low]) => [unescaped(low!), unescaped(high!)] as const,
  );
  return (character) => isNegated !== ranges.some(([low, high]) => low <= character && character <= high);
}

function unescaped(token: string): string {
  return token.replace(/^\\(?=.)/, '');
}
