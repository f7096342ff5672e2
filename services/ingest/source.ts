/** Where a repository's files come from. Updating a graph knows nothing else about them. */
export interface FileSource {
  /** The files as they are now. A source that knows that nothing has changed gives the same object again. */
  snapshot(): Promise<Snapshot>;
  /** Gives nothing for a file that is gone. */
  read(path: string): Promise<Uint8Array | { skipped: string } | undefined>;
  close(): void;
}

export interface Snapshot {
  files: ReadonlyMap<string, SourceFile>;
  revision?: string;
  branch?: string;
}

export interface SourceFile {
  path: string;
  stamp: string;
  /** Why the file is not to be read. */
  skipped?: string;
}

/** The stamp of a file that could change again without its stamp showing it. It matches no stamp, not even itself. */
export const UNSETTLED = '';

/** Its record depends on the reason alone, so writing to the file causes no update. */
export function skippedFile(path: string, reason: string): SourceFile {
  // The path gets printed, where a line break or an escape code in it would do harm.
  return { path: path.replace(/\p{Cc}/gu, '\uFFFD'), stamp: reason, skipped: reason };
}
