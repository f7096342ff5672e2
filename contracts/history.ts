import type { Repository } from './repository.ts';
import type { DerivedCache } from './store.ts';

declare module './bus.ts' {
  interface Requests {
    /** Reads the log of a commit, and leaves it in the repository's derived cache. It answers with its JSON. */
    'ingest.history': { message: AtRevision; reply: string };
    /** What follows the subject in the messages of these commits, by id, with secrets masked. */
    'ingest.messages': { message: AtRevision & { commits: string[] }; reply: Record<string, string> };
    /** Where lines of an indexed file came from. */
    'ingest.lines': { message: AtRevision & LinesQuestion; reply: LinesHistory };
  }
}

/** Older commits are left out. */
export const MAX_COMMITS = 50_000;
export const LOG_VERSION = 1;

export interface AtRevision {
  repository: Repository;
  revision: string;
}

/** All commits that lead to a revision, but merges. It is not narrowed to any caller. */
export interface CommitLog {
  version: typeof LOG_VERSION;
  revision: string;
  isShallow: boolean;
  /** A partial clone lacks the contents that a file which was moved and edited is recognised by. */
  isPartial: boolean;
  /** In a clone that is not marked as partial, the commits that git lacked contents for, and so read as if it were. */
  lacking?: string[];
  /** There are more than `MAX_COMMITS`. */
  isCut: boolean;
  paths: string[];
  authors: LoggedAuthor[];
  /** Newest first, and never before a descendant. */
  commits: LoggedCommit[];
  /** The ids in `.git-blame-ignore-revs`. */
  ignored: string[];
}

/** After the mailmap. `written` is the author as the commits have it. */
export interface LoggedAuthor {
  name: string;
  email: string;
  written: string;
}

/** The time is in seconds. Authors and paths are places in the log's lists. */
export type LoggedCommit = [id: string, time: number, author: number, subject: string, changes: LoggedChange[]];
export type LoggedChange = [kind: ChangeKind, path: number, from?: number];
/** Added, modified, deleted, renamed with edits, and renamed without any. */
export type ChangeKind = 'A' | 'M' | 'D' | 'R' | '=';

export interface LinesQuestion {
  path: string;
  start: number;
  end: number;
  /** Commits that blame should look through. */
  ignored: string[];
  /** Also lists every commit that changed these lines, which costs more. */
  follows: boolean;
}

export interface LinesHistory {
  /** In the order of lines. Uncommitted lines have no origin. `path` is the name that the file had then. */
  blame: { start: number; end: number; origin?: { commit: string; path: string } }[];
  /** Newest first. */
  commits?: string[];
  /** The file's name in the commit, if it was moved since. */
  movedFrom?: string;
}

const LOG = 'history';
const LOGGED_REVISION = 'history-revision';

/** The log that was stored last, of whatever revision. */
export async function storedLog(cache: DerivedCache): Promise<CommitLog | undefined> {
  const text = await cache.get(LOG);
  const log = text ? (JSON.parse(text) as CommitLog) : undefined;
  return log?.version === LOG_VERSION ? log : undefined;
}

/** A miss costs one small read, however long the log is. */
export async function storedLogOf(cache: DerivedCache, revision: string): Promise<CommitLog | undefined> {
  const log = (await cache.get(LOGGED_REVISION)) === revision ? await storedLog(cache) : undefined;
  return log?.revision === revision ? log : undefined;
}

/** Gives the JSON that it stored. */
export async function storeLog(cache: DerivedCache, log: CommitLog): Promise<string> {
  const text = JSON.stringify(log);
  await cache.put(LOG, text);
  await cache.put(LOGGED_REVISION, log.revision);
  return text;
}
