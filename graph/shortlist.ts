import { groupBy } from './collections.ts';

/** Wildcards, and whatever dialects read differently: escapes, brackets, and white space at the end. */
const NOT_LITERAL = /[*?]|\\[^]?|\[(?:[^]*\]|[^]*)|\s(?!\S)/g;

/**
 * Of many globs, gives the few that may match a path or a folder around it, in their order. Each is filed under the
 * rarest piece of a name that it spells out. It leaves out none that matches, in any dialect and any letter case.
 */
export function shortlistOf<Item>(items: readonly Item[], globOf: (item: Item) => string): (path: string) => Item[] {
  const pieces = items.map((item) => piecesOf(globOf(item)));
  const counts = new Map<string, number>();
  for (const piece of pieces.flat()) counts.set(piece, (counts.get(piece) ?? 0) + 1);
  const rarest = pieces.map(
    (own) => own.sort((a, b) => counts.get(a)! - counts.get(b)! || b.length - a.length)[0] ?? '',
  );
  const filed = groupBy([...items.keys()], (index) => rarest[index]!);
  const [atEnds, inside] = [new Set<number>(), new Set<number>()];
  for (const piece of filed.keys()) if (piece) (piece.includes('/') ? atEnds : inside).add(piece.length);

  return (path) => {
    const held = new Set(filed.has('') ? [''] : []);
    const note = (piece: string): unknown => filed.has(piece) && held.add(piece);
    for (const name of namesOf(path)) {
      for (const length of atEnds) {
        if (length > name.length) continue;
        note(name.slice(0, length));
        note(name.slice(-length));
      }
      for (const length of inside) for (let at = 1; at + length < name.length; at++) note(name.slice(at, at + length));
    }
    return [...held]
      .flatMap((piece) => filed.get(piece)!)
      .sort((a, b) => a - b)
      .map((index) => items[index]!);
  };
}

/** A slash marks where a piece starts or ends a name: `src/*.ts` has `/SRC/` and `.TS/`. */
function piecesOf(glob: string): string[] {
  return namesOf(glob.replace(NOT_LITERAL, '*'))
    .flatMap((name) => name.split('*'))
    .filter((piece) => /[^/]/.test(piece));
}

function namesOf(path: string): string[] {
  return path
    .toUpperCase()
    .split('/')
    .map((name) => `/${name}/`);
}
