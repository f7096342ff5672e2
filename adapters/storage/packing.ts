import type { NodeType, UnresolvedSite } from '../../contracts/graph.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import { hashText, type SearchFile } from '../../contracts/search.ts';
import { pathTokens } from '../../contracts/search-terms.ts';
import type { FileContent, FileLinks } from '../../contracts/store.ts';

/** Stored data that a database hands over without complaint, but that is not what was written. */
export class Damage extends Error {}

/** JSON keeps any text, whereas a driver may cut a plain string at NUL, and replace a lone surrogate. */
export function pack(value: unknown): string {
  return JSON.stringify(value);
}

export function unpack<Value>(json: string): Value {
  try {
    return JSON.parse(json) as Value;
  } catch (error) {
    throw new Damage('A stored value is not JSON.', { cause: error });
  }
}

export function bufferOf(view: ArrayBufferView): Buffer {
  return Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}

/** A name as a token of a key index. The letter keeps it apart from dependency keys, which are plain numbers. */
export function nameKey(name: string): string {
  return `n${hashText(name) >>> 2}`;
}

export const UNRESOLVED_IMPORT_KEY = 'import';

/** What a file's links are found by: their dependencies, and what they left unresolved. */
export function linkTokens({ unresolved, dependencies }: FileLinks): string {
  const keys = new Set<string>();
  for (const { kind, name } of unresolved) {
    keys.add(nameKey(name));
    if (kind === 'import') keys.add(UNRESOLVED_IMPORT_KEY);
  }
  return `${dependencies.join(' ')} ${[...keys].join(' ')}`;
}

export function searchTokens(path: string, content: NonNullable<FileContent['content']>): string {
  return `${content.search.tokens} ${pathTokens(path)}`;
}

/** The id is without the path that it starts with. */
type SiteRow = [kind: UnresolvedSite['kind'], name: string, from: string, lines: number[]];

export function packSites(path: string, sites: readonly UnresolvedSite[]): string {
  return pack(sites.map(({ kind, name, from, lines }): SiteRow => [kind, name, from.slice(path.length), lines]));
}

export function unpackSites(path: string, json: string): UnresolvedSite[] {
  return unpack<SiteRow[]>(json).map(([kind, name, from, lines]) => ({ kind, name, from: path + from, lines }));
}

export type SearchFileRow = [path: string, language: string, length: number, types: NodeType[]];

export function packSearchFile({ path, language }: FileRecord, content: NonNullable<FileContent['content']>): string {
  const row: SearchFileRow = [
    path,
    language,
    content.search.length,
    [...new Set(content.nodes.map(({ type }) => type))],
  ];
  return pack(row);
}

export function unpackSearchFile([path, language, length, types]: SearchFileRow, index: number): SearchFile {
  return { index, path, language, length, types };
}
