import type { SymbolRole, SymbolType } from './graph.ts';
import type { Marks } from './marks.ts';
import type { SearchDocuments } from './search.ts';

export interface OutlineSymbol {
  name: string;
  /** Unique in its file: `Class.method`, `outer.inner`. */
  qualifiedName: string;
  /** The qualified name of the enclosing symbol. */
  parent?: string;
  type: SymbolType;
  start: number;
  end: number;
  signature?: string;
  doc?: string;
  exported?: boolean;
  role?: SymbolRole;
  marks?: Marks;
}

/** What a language reads from one text. It never depends on the file's folder, so it can be cached by content. */
export interface Extraction {
  symbols: OutlineSymbol[];
  /** The file's own doc comment. */
  doc?: string;
  /** The file's own marks. */
  marks?: Marks;
  /** Encoded link facts. Only files in a resolved language have them. */
  facts?: Uint8Array;
  /** The shared scopes, such as packages and namespaces, that the file adds names to. */
  scopes?: string[];
  /** Why the file was only partly understood, with the line where there is one. */
  problem?: string;
}

export interface ParseJob {
  /** Only the last part matters: it picks the language, and tells manifests apart. */
  path: string;
  bytes: Uint8Array;
}

export interface ParsedFile extends Extraction {
  /** Decoded, with `\n` line ends and with secret values masked. */
  text: string;
  lineCount: number;
  /** JSON of what module resolution needs from a package.json, tsconfig, pyproject.toml or the like. */
  manifest?: string;
  search: SearchDocuments;
}

/** `version` is the parser's `INDEXER_VERSION`. */
export type ParseResult = (ParsedFile & { version?: string }) | { skipped: string };

/** Replaces a secret in stored text. A bare word is valid wherever a value stood: in a string, a URL, YAML or a script. */
export const MASK = 'REDACTED';
