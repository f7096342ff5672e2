import type { Marks } from './marks.ts';

export const SYMBOL_TYPES = ['Class', 'Interface', 'Function', 'Method', 'Property', 'Variable', 'Type'] as const;
/** Where repositories meet. An `Export` is a name that a package gives to its users. */
export const KEY_TYPES = ['Export', 'Endpoint', 'Topic', 'ConfigKey', 'Table'] as const;
export const NODE_TYPES = ['Repo', 'Directory', 'File', 'Package', ...SYMBOL_TYPES, ...KEY_TYPES] as const;
/** Between files, symbols and packages. */
export const CODE_EDGE_TYPES = ['IMPORTS', 'CALLS', 'REFERENCES', 'EXTENDS', 'IMPLEMENTS', 'OVERRIDES'] as const;
/** From a file or symbol to a key. */
export const KEY_EDGE_TYPES = ['PROVIDES', 'CONSUMES'] as const;
export const EDGE_TYPES = ['CONTAINS', ...CODE_EDGE_TYPES, ...KEY_EDGE_TYPES] as const;
/** `exact` follows scopes and imports alone; `inferred` also went through a type. */
export const EVIDENCE = ['exact', 'inferred'] as const;
/** `test_support` is only built for tests, although it may lie in a file of the product. */
export const SYMBOL_ROLES = ['constructor', 'test', 'test_support', 'route'] as const;

export type SymbolType = (typeof SYMBOL_TYPES)[number];
export type KeyType = (typeof KEY_TYPES)[number];
export type NodeType = (typeof NODE_TYPES)[number];
export type EdgeType = (typeof EDGE_TYPES)[number];
export type Evidence = (typeof EVIDENCE)[number];
export type SymbolRole = (typeof SYMBOL_ROLES)[number];

/**
 * A file or a symbol. Folders, packages, keys and `CONTAINS` edges follow from paths, `parent` and edges, so no
 * writer supplies them.
 */
export interface GraphNode {
  id: string;
  type: NodeType;
  name: string;
  path: string;
  /** Lines count from 1, and both ends are included. */
  start: number;
  end: number;
  /** The id of the enclosing symbol or file. Files have none. */
  parent?: string;
  signature?: string;
  /** The doc comment without its markers. */
  doc?: string;
  exported?: boolean;
  role?: SymbolRole;
  marks?: Marks;
}

/** There is one edge for each type, source and target. It belongs to the file of its source. */
export interface GraphEdge {
  type: EdgeType;
  from: string;
  to: string;
  /** Ascending lines in the file of `from`. */
  lines: number[];
  evidence: Evidence;
  /**
   * On `IMPORTS` of a file or package, the specifier as first written; a name in an import or export list is an
   * `IMPORTS` of its symbol, and has none. On `REFERENCES`, `ALIAS` when `from` is another name for `to`. On any
   * other use of a member, what `receiversOfEdge` reads. On an edge to a key, JSON whose shape depends on the key's type.
   */
  detail?: string;
}

export const ALIAS = 'alias';
/** The detail of a member's use of another through `this` or `self`. */
export const OWN_INSTANCE = 'self';
export const RECEIVER_SEPARATOR = '\n';

/** The classes from whose instances a use reads a member. Absent where it may be any that has the member. */
export function receiversOfEdge({ type, from, detail }: GraphEdge): string[] | undefined {
  if ((type !== 'CALLS' && type !== 'REFERENCES') || detail === undefined || detail === ALIAS) return undefined;
  return detail === OWN_INSTANCE ? [holderOf(from)] : detail.split(RECEIVER_SEPARATOR);
}

/** The id of the class around a member. */
export function holderOf(member: string): string {
  return member.slice(0, member.lastIndexOf('.'));
}

/** A use whose target could not be told. It is never an edge: answers list it apart, as `heuristic`. */
export interface UnresolvedSite {
  kind: 'call' | 'reference' | 'import';
  /** The name that was used, or the specifier of an import. */
  name: string;
  from: string;
  lines: number[];
}

const SYMBOL_SEPARATOR = '::';
// No path starts with a slash, so this cannot collide with a file.
const PACKAGE_PREFIX = '/package/';

export function symbolId(path: string, qualifiedName: string): string {
  return path + SYMBOL_SEPARATOR + qualifiedName;
}

/** The path in the id of a file or symbol. Files with `::` in their path are skipped, which keeps this exact. */
export function pathOfId(id: string): string {
  const end = id.indexOf(SYMBOL_SEPARATOR);
  return end < 0 ? id : id.slice(0, end);
}

/** `Class.method` for a symbol, and nothing for a file. */
export function qualifiedNameOfId(id: string): string | undefined {
  const end = id.indexOf(SYMBOL_SEPARATOR);
  return end < 0 ? undefined : id.slice(end + SYMBOL_SEPARATOR.length);
}

/** The id of a package outside the repository, such as `npm:react` or `python:os`. */
export function packageId(name: string): string {
  return PACKAGE_PREFIX + name;
}

export function packageNameOfId(id: string): string | undefined {
  return id.startsWith(PACKAGE_PREFIX) ? id.slice(PACKAGE_PREFIX.length) : undefined;
}

/** The id of a key, such as `/Topic/orders.created`. It never holds `::`, so `pathOfId` leaves it whole. */
export function keyId(type: KeyType, name: string): string {
  return `/${type}/${name.replace(/%|:(?=:)/g, encodeURIComponent)}`;
}

export function keyOfId(id: string): { type: KeyType; name: string } | undefined {
  const type = id[0] === '/' ? KEY_TYPES.find((each) => id.startsWith(`/${each}/`)) : undefined;
  return type && { type, name: id.slice(type.length + 2).replace(/%(25|3A)/g, decodeURIComponent) };
}

/** The name of the unresolved site by which a method says that it may implement an interface's method of this name. */
export function possibleOverride(name: string): string {
  return `:${name}`;
}
