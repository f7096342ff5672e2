import type { Severity } from './findings.ts';
import type { Actor, Session } from './operation.ts';
import type { Review } from './operations/pulls/review.ts';
import type { ModelUse } from './operations/reasoning/shapes.ts';
import type { Repository } from './repository.ts';

declare module './records.ts' {
  interface RecordKinds {
    /** By the identity of its repository. */
    review_policy: ReviewPolicy;
    /** By `pullIdOf`. It exists only while there is work, so that looking for work stays cheap. */
    pull_work: PullWork;
    /** By `pullIdOf`. */
    pull_review: PullReview;
  }
}

declare module './bus.ts' {
  interface Events {
    /** A `pull_work` is due. */
    review_requested: object;
  }

  interface Requests {
    /** What `head`, or else the working tree or the indexed commit, has done since it left `base`. */
    'ingest.change': { message: { repository: Repository; base: string; head?: string }; reply: Change };
    'summarizer.comments': {
      message: { repository: Repository; session: Session; goal?: string; excerpts: Excerpt[] };
      reply: { model: ModelUse; comments?: ModelComments };
    };
  }
}

/** What each check of a review looks for. Records hold these names. */
export const REVIEW_CHECKS = {
  rules: 'A rule of the base that the change breaks, and edits to what judges it',
  decisions: 'A decision in force that the change breaks or touches',
  callers: 'Code in this repository that the change leaves behind',
  consumers: 'Code in other repositories that the change breaks',
  strings: 'A string that is deleted here, and that other repositories still use',
  findings: 'A finding of Sentinel that the base does not have',
  alignment: 'Work that does not keep to its goal',
  patterns: 'A departure from how the repository already does things',
  risk: 'Blast radius, churn, ownership and test gaps',
} as const;
export type ReviewCheck = keyof typeof REVIEW_CHECKS;
export const REVIEW_CHECK_NAMES = Object.keys(REVIEW_CHECKS) as [ReviewCheck, ...ReviewCheck[]];

export const DEFAULT_FAIL_ON = 'high';

/** How one repository is reviewed. What is absent has its default. */
export interface ReviewPolicy {
  /** A webhook starts a review. */
  isAutomatic?: boolean;
  /** Those that are off, so that a check of a later release is on. */
  without?: ReviewCheck[];
  failOn?: Severity | 'none';
  withModel?: boolean;
  withDrafts?: boolean;
  /** The other repositories that all its readers may see, written as in a grant. */
  readersSee?: string[];
  /** The host's address, where the repository's own URL does not tell it. */
  baseUrl?: string;
  /** ISO 8601. */
  setAt: string;
  setBy?: Actor;
}

export function checksOf(policy: ReviewPolicy | undefined): ReviewCheck[] {
  return REVIEW_CHECK_NAMES.filter((name) => !policy?.without?.includes(name));
}

export type PullHost = 'github' | 'gitlab';

/** A pull request that must be looked at. All times are ISO 8601. */
export interface PullWork {
  id: string;
  repositoryId: string;
  host: PullHost;
  number: number;
  /** How many webhooks have asked for it. */
  events: number;
  /** Since the last of them. */
  attempts: number;
  dueAt: string;
  /** It waits for the host's rate limit. */
  isLimited?: boolean;
  lease?: { by: string; until: string };
}

/** What became of the work on one pull request. */
export interface PullReview {
  /** The last review that was made. */
  result?: {
    /** ISO 8601. */
    reviewedAt: string;
    title: string;
    target: string;
    /** The commits of the target's tip and of the pull request. */
    base: string;
    head: string;
    /** As the comment has it. */
    review: Review;
    /** The ids of the other repositories that it saw, and the same review without them. */
    others?: string[];
    alone?: Review;
  };
  /** The host's ids. */
  comment?: { id: number; author?: number };
  /** Why the last look made no review. */
  skipped?: string;
  /** Why the last attempt failed. */
  failure?: string;
}

export function pullIdOf({ identity }: Repository, number: number): string {
  return `${identity}/${number}`;
}

export function isLeased({ lease }: PullWork): boolean {
  return lease !== undefined && Date.parse(lease.until) > Date.now();
}

/** It is not narrowed to any caller. */
export interface Change {
  mergeBase: string;
  /** Absent for a working tree. */
  head?: string;
  diff: string;
  /** A diff that leads from the index to what the change is to be held against. */
  correction: string;
  /** For a remote, the indexed commit that the correction starts from. */
  indexed?: string;
  /** Changed files that the base keeps out of its index, and that `diff` lacks. */
  leftOut: string[];
  /** `codeatlas.yaml` at the tip of the base. */
  settings?: string;
  /** Without merges, oldest first. */
  commits: { id: string; email: string; message: string; paths: string[] }[];
}

/** Changed lines of one file, among their neighbours. */
export interface Excerpt {
  path: string;
  /** A removed line has no number. */
  lines: { line?: number; text: string; isChanged: boolean }[];
}

export interface ModelComments {
  comments: { path: string; line: number; text: string }[];
  /** How many more were on no changed line, or named what the model was not shown. */
  withheld: number;
  /** How many of the excerpts it was shown whole. */
  shown: number;
}
