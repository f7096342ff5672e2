/** A file's search terms, made by the parser and indexed by the store. */
export type SearchDocuments = string[];
