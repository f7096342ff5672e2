import type { Gap } from '../../contracts/operations/history/views.ts';

/** The git history of the files in one generation, as one caller may see it. */
export interface History {
  /** By present path. A file that no commit is known for has no entry. */
  files: ReadonlyMap<string, FileHistory>;
  /** By id, newest first. Merges are left out. */
  commits: ReadonlyMap<string, Commit>;
  /** Pairs of files that keep changing together, strongest first. They are worked out on first use. */
  coChanges(): readonly CoChange[];
  /** The file that the last commit has at this path, indexed or not. */
  committedFile(path: string): FileHistory | undefined;
  /** What is missing. It is empty when the history is whole. */
  gaps: readonly Gap[];
}

export interface FileHistory {
  /** Every commit that touched it under any name, newest first. */
  commits: readonly Commit[];
  /** Those of them that count as work on it: no bot's, no ignored or sweeping one, and no plain move. */
  changes: readonly Commit[];
  /** The changes, each weighing 1 at the time of the repository's last commit, and half as much every 180 days before. */
  heat: number;
  /** Latest first. */
  formerPaths: readonly string[];
}

export interface Commit {
  id: string;
  /** Its place in `History.commits`, from 0. */
  place: number;
  /** Seconds since 1970. */
  time: number;
  /** What it adds to `heat`. */
  weight: number;
  /** One object for each person. */
  author: Author;
  /** Absent without the level `code`, and for a commit that also touches a hidden path. */
  subject?: string;
  fileCount: number;
  /** Why it does not count as work on the files that it changed. A sweeping commit still counts for those it added. */
  noise?: 'bot' | 'ignored' | 'sweeping';
}

export interface Author {
  name: string;
  email: string;
}

/** `CO_CHANGES`, with `a` before `b` in path order. */
export interface CoChange {
  a: string;
  b: string;
  /** How many commits changed both. */
  together: number;
  /** The share of the two files' changes that they had together, from 0 to 1. */
  strength: number;
}
