/** The ids of the two nodes that stand for what a map has no room for. No path starts with a slash. */
export const MORE_INSIDE = '/more/inside';
export const MORE_OUTSIDE = '/more/outside';

/** What an edge of a map is made of. The first three lie within a repository. */
export const TIE_KINDS = ['call', 'import', 'reference', 'package', 'endpoint', 'topic', 'table'] as const;
export type TieKind = (typeof TIE_KINDS)[number];

/** The shortest end of a path that none of the others shares. */
export function tellingEnd(path: string, all: readonly string[]): string {
  const parts = path.split('/');
  const ends = parts.map((_, at) => parts.slice(-1 - at).join('/'));
  return ends.find((end) => all.every((other) => other === path || !`/${other}`.endsWith(`/${end}`))) ?? path;
}
