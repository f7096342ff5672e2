import type { GraphNode, NodeType } from './graph.ts';

/** Of a query or a goal, which may be a pasted bug report. */
export const MAX_REPORT_CHARACTERS = 20_000;

/** A file's search terms, made by the parser from its text alone. A store keeps them and never interprets them. */
export interface SearchDocuments {
  /** The whole file's tokens (see `token`), separated by spaces. */
  tokens: string;
  /** How many words the file has. */
  length: number;
  /** The terms of each node (see `entry`): the file's own, then each symbol's. A zero ends each node. */
  entries: Uint32Array;
}

export interface SearchTotals {
  files: number;
  /** The sum of their lengths. */
  length: number;
}

export interface SearchFile {
  /** A small number that no other file has in the same read, so that scores can be kept in arrays. */
  index: number;
  path: string;
  language: string;
  length: number;
  /** The types of its nodes. */
  types: readonly NodeType[];
}

/** The files that have one token. Within one answer of a store, a file is always the same object. */
export interface Posting {
  token: string;
  files: readonly SearchFile[];
}

export interface SearchDetails {
  /** In the order of `entries`. */
  nodes: readonly GraphNode[];
  entries: Uint32Array;
}

/** Where in a file a term stands. */
export const FIELDS = { text: 't', symbolName: 's', fileName: 'f', folder: 'd' } as const;
export type Field = keyof typeof FIELDS;

/** Counts are rounded down to these, so that a plain index of tokens holds term frequencies too. */
const COUNTS = [1, 2, 3, 5, 8, 14, 24, 48, 96, 192];
const LEVEL_ENDINGS = COUNTS.map((_, level) => `_${level}`);

/** Holds only letters, digits and `_`. */
export function token(field: Field, term: string, count: number): string {
  let level = 0;
  while (level + 1 < COUNTS.length && COUNTS[level + 1]! <= count) level++;
  return FIELDS[field] + term + LEVEL_ENDINGS[level];
}

/** What the tokens of a term start with. With `orLonger`, also those of the terms that extend it. */
export function tokenPrefix(field: Field, term: string, orLonger: boolean): string {
  return FIELDS[field] + term + (orLonger ? '' : '_');
}

export function readToken(text: string): { field: Field; term: string; count: number } {
  const field = (Object.keys(FIELDS) as Field[]).find((name) => FIELDS[name] === text[0])!;
  return { field, term: text.slice(1, -2), count: COUNTS[Number(text.at(-1))]! };
}

/** An entry is a term's key in its upper 24 bits, then this flag, then how often the node's own lines hold the term. */
export const ENTRY_IN_NAME = 0x80;
export const ENTRY_COUNT = 0x7f;
export const ENTRY_KEY_SHIFT = 8;

export function entry(key: number, inName: boolean, count: number): number {
  return (key << ENTRY_KEY_SHIFT) | (inName ? ENTRY_IN_NAME : 0) | Math.min(count, ENTRY_COUNT);
}

/** Keys only have to tell apart the terms of one file. */
export function termKey(term: string): number {
  return hashText(term) >>> ENTRY_KEY_SHIFT;
}

/** FNV-1a, as an unsigned 32-bit number. */
export function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}
