import type { DocumentReader, Framework } from '../framework.ts';

/** Topics, config keys and tables in code. */
export const DATA_FRAMEWORKS: readonly Framework[] = [];

/** The same in files that are no code. */
export const DATA_READERS: readonly DocumentReader[] = [];
