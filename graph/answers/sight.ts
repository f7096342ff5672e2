import { lacksSource } from '../../contracts/imported.ts';
import type { Repository } from '../../contracts/repository.ts';

/**
 * What a caller may see of one repository. The graph in a context is narrowed to it already. What comes from elsewhere,
 * such as git history or a record, shows only if each path behind it is seen, and its text only at the level `code`.
 */
export interface Sight {
  /** `metadata` gives names and places alone. */
  level: 'metadata' | 'code';
  /** The level is `metadata` only because the graph was imported without source. */
  isSourceMissing?: true;
  /** Also for paths that no longer exist. */
  sees(path: string): boolean;
  /** Equal for callers who see the same. It is empty for one who sees everything. */
  key: string;
}

export const WHOLE_SIGHT: Sight = { level: 'code', sees: () => true, key: '' };

/** A graph that was imported without source has names and places alone, whoever asks. */
export function sightWithin(sight: Sight, repository: Repository): Sight {
  return sight.level === 'code' && lacksSource(repository)
    ? { ...sight, level: 'metadata', isSourceMissing: true }
    : sight;
}

/** What a caller with names and places alone would need to read the text. It follows "needs". */
export function lackOf({ isSourceMissing }: Sight): string {
  return isSourceMissing ? 'source, which the imported bundle lacks' : 'access at the level code';
}
