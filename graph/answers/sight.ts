/**
 * What a caller may see of one repository. The graph in a context is narrowed to it already. What comes from elsewhere,
 * such as git history or a record, shows only if each path behind it is seen, and its text only at the level `code`.
 */
export interface Sight {
  /** `metadata` gives names and places alone. */
  level: 'metadata' | 'code';
  /** Also for paths that no longer exist. */
  sees(path: string): boolean;
  /** Equal for callers who see the same. It is empty for one who sees everything. */
  key: string;
}

export const WHOLE_SIGHT: Sight = { level: 'code', sees: () => true, key: '' };
