export const GROUP_LEVELS = ['system', 'component', 'feature'] as const;
/** From the coarsest to the finest. A module is a file, and `source` is the lines of a function. */
export const LEVELS = [...GROUP_LEVELS, 'module', 'function', 'source'] as const;
/** `declared` is by an anchor in the code, and `derived` from its structure. The others say who saved it. */
export const SOURCES = ['declared', 'person', 'agent', 'model', 'derived'] as const;
/** Only the product is grouped, unless an anchor or a saved feature claims more. */
export const FILE_ROLES = [
  'product',
  'test',
  'docs',
  'example',
  'tooling',
  'translation',
  'generated',
  'vendored',
  'other',
] as const;
/** `used`: other parts of the repository use it. `named`: it was saved as an entry point. */
export const ENTRY_KINDS = ['named', 'command', 'script', 'main', 'route', 'handler', 'export', 'used'] as const;

export type GroupLevel = (typeof GROUP_LEVELS)[number];
export type Source = (typeof SOURCES)[number];
export type FileRole = (typeof FILE_ROLES)[number];
export type EntryKind = (typeof ENTRY_KINDS)[number];

/** What was saved about one repository, by its identity. */
export interface SavedGrouping {
  /** Callers who see different parts may each have saved one id. One who sees both finds them merged. */
  groups: SavedGroup[];
  /** The last few saves, oldest first. */
  steps?: SavedStep[];
}

/** Enough to take one save back. */
export interface SavedStep {
  /** What it replaced or removed. */
  before: SavedGroup[];
  after: SavedGroup[];
}

export interface SavedGroup {
  id: string;
  level: GroupLevel;
  name: string;
  description?: string;
  /**
   * For a feature: files, symbol ids, and folders with a slash at the end. Otherwise ids of the level below. A group
   * that is declared or derived has these besides its own, so without any this only names it.
   */
  members: string[];
  /** Ids of files and symbols. */
  entryPoints: string[];
  /** Ids of features. */
  connects: string[];
  /** The files that it told of when it was saved. It shows only to a caller who sees them all. */
  paths: string[];
  source: Extract<Source, 'person' | 'agent' | 'model'>;
  author: string;
  /** ISO 8601. */
  savedAt: string;
}

declare module './records.ts' {
  interface RecordKinds {
    grouping: SavedGrouping;
  }
}
