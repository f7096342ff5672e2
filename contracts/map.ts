/** The ids of the two nodes that stand for what a map has no room for. No path starts with a slash. */
export const MORE_INSIDE = '/more/inside';
export const MORE_OUTSIDE = '/more/outside';

/** What an edge of a map is made of. The first three lie within a repository. */
export const TIE_KINDS = ['call', 'import', 'reference', 'package', 'endpoint', 'topic', 'table'] as const;
export type TieKind = (typeof TIE_KINDS)[number];
