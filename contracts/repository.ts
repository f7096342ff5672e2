import { CodeatlasError } from './errors.ts';
import type { Imported } from './imported.ts';

const LISTED_NAMES = 20;

/** One checkout, or one branch of a remote. Each has its own graph. */
export interface Repository {
  /** Safe to use as a file name. */
  id: string;
  /** What people call it; unique in a store. */
  name: string;
  /** The absolute folder of the working tree, or the URL of the remote. */
  root: string;
  /** It is no folder on this machine: it comes from a git remote, or from a bundle. */
  isRemote?: true;
  imported?: Imported;
  /** Shared by the worktrees of one repository, and kept when its folder moves. Safe to use as a file name. */
  identity: string;
}

/** One complete state of a repository's graph. */
export interface Generation {
  /** Rises with each update that changes the graph. */
  number: number;
  /** The commit that was checked out. Folders without git, or without a commit, have none. */
  revision?: string;
  branch?: string;
  /** ISO 8601. */
  indexedAt: string;
  /** The version of extraction and linking that made it. Another version indexes afresh. */
  indexerVersion: string;
  /** When few files changed: which, since the generation that was indexed at this time. Readers trust it for the rest. */
  changed?: { since: string; paths: string[] };
}

export interface FileRecord {
  path: string;
  /** Changes whenever the file may have changed, and is cheap to get without reading the file. */
  stamp: string;
  /** Of the bytes as they are on disk. Empty for a file that was skipped unread. */
  hash: string;
  /** `typescript`, `python`, `markdown`, `json` and so on. */
  language: string;
  lineCount: number;
  /** A skipped file has a record, so that answers can count it, but no node and no source. */
  status: 'indexed' | 'partial' | 'skipped';
  reason?: string;
  manifest?: string;
  /** The shared scopes that it adds to, so that a package's files are known without reading their facts. */
  scopes?: string[];
}

/** Whether a graph matched its source when an answer was given. */
export type Freshness = { fresh: true } | { fresh: false; reason: string };

export function unknownRepository(known: Repository[], repo: string): CodeatlasError {
  return new CodeatlasError('not_found', `Unknown repository ${JSON.stringify(repo)}. ${choicesOf(known)}`);
}

export function unnamedRepository(known: Repository[]): CodeatlasError {
  return new CodeatlasError('invalid_input', `No repository was named. ${choicesOf(known)}`);
}

export function choicesOf(known: Repository[]): string {
  if (!known.length)
    return "Nothing is indexed yet: run `codeatlas index` in a project's folder, or `codeatlas add <url>`.";
  const names = known.map(({ name }) => name).sort();
  const rest = names.length > LISTED_NAMES ? ` and ${names.length - LISTED_NAMES} more` : '';
  return `Known repositories: ${names.slice(0, LISTED_NAMES).join(', ')}${rest}.`;
}
