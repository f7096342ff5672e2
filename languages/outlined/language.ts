import type { Finding } from '../contacts/framework.ts';
import type { LanguageTraits, ModuleTarget } from '../language.ts';
import type { Imported } from '../tree-sitter/outline-table.ts';

/** A language of which only definitions and imports are known. Its calls are kept by name. */
export interface OutlinedLanguage extends LanguageTraits {
  /** What answers call it. It is the value of each of its `extensions`. */
  name: string;
  /** Files that are in it whatever their extension says, when both patterns match. */
  byContent?: { fileName: RegExp; text: RegExp };
  /** An extension of the language whose code it can use, and be used by. */
  joins?: string;
  loadImportResolver(): Promise<ImportResolver>;
}

/** Gives nothing for an import that may lead into the repository, unless it is certain where. */
export type ImportResolver = (
  statement: Imported & { importer: string; namespace: string | undefined },
  files: FileFinder,
) => Promise<ModuleTarget | undefined> | ModuleTarget | undefined;

/** The linker records each question, to know what to relink. Paths come sorted. */
export interface FileFinder {
  has(path: string): boolean;
  /** The files whose last parts are these. */
  endingIn(suffix: string): string[];
  /** The files of this name that define `qualifiedName` at their top: a namespace and a name, joined by dots. */
  declaring(fileName: string, qualifiedName: string): Promise<string[]>;
}

/** All that the linker gets from an outlined file. It is stored as JSON. */
export interface OutlineFacts {
  namespace?: string;
  /** In a namespace, the names at the file's top. */
  names: string[];
  imports: (Imported & { line: number })[];
  /** The qualified name of the caller, which is empty for the file. */
  calls: [owner: string, name: string, line: number][];
  /** Each runs from a symbol, given by its qualified name. */
  contacts?: (Finding & { from: string; line: number })[];
}

/** The file, when there is exactly one. */
export function onlyFile(paths: readonly string[]): ModuleTarget | undefined {
  return paths.length === 1 ? { kind: 'file', path: paths[0]! } : undefined;
}
