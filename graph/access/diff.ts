import { unquoted } from '../../contracts/git-names.ts';
import type { Sight } from '../answers/sight.ts';

/** Git's diff without the files that are hidden. A file that was renamed to or from a hidden path goes with them. */
export function narrowedDiff(diff: string, sight: Sight): string {
  if (!sight.key) return diff;
  return partsOf(diff)
    .filter((part) => pathsOf(part)?.every((path) => sight.sees(path)))
    .join('');
}

/** Git's diff, file by file. */
export function partsOf(diff: string): string[] {
  // Each line of content starts with a mark, so only a header can start like this.
  return diff.split(/(?<=\n)(?=diff --git )/);
}

export function pathsOf(part: string): string[] | undefined {
  const [first, ...header] = part.split('\n@@ ', 1)[0]!.split('\n');
  const moved = header.flatMap((line) => /^(?:rename|copy) (?:from|to) (.*)/s.exec(line)?.[1] ?? []);
  if (moved.length > 0) return moved.map(unquoted);
  // Both names are the same, and may hold spaces.
  const [, quote = '', path] = /^diff --git ("?)a\/(.*)\1 \1b\/\2\1$/s.exec(first!) ?? [];
  return path === undefined ? undefined : [unquoted(quote + path + quote)];
}
