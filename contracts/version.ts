declare const CODEATLAS_INDEXER_VERSION: string;

/** Set by the build, from all the code that shapes a graph. */
export const INDEXER_VERSION = CODEATLAS_INDEXER_VERSION;
