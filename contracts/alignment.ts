import type { Severity } from './findings.ts';
import type { Actor } from './operation.ts';
import type { Repository } from './repository.ts';

declare module './records.ts' {
  interface RecordKinds {
    /** By repository id, caller and worktree. */
    intent: Intent;
    /** By the identity of a checkout, which its worktrees share, or by the id of a remote. Newest first. */
    alignment_log: { checks: LoggedCheck[] };
  }
}

declare module './bus.ts' {
  interface Requests {
    /** Where the work in a checkout began, and what its commits say. */
    'ingest.work': { message: { repository: Repository } & WorkQuestion; reply: Work };
  }
}

export const VERDICTS = ['aligned', 'partial', 'drift', 'unverified'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** The kinds of problem that a check finds, in the order in which it lists them. */
export const PROBLEM_TITLES = {
  forbidden: 'Changed although the goal rules it out',
  unmet: 'Not done',
  stub: 'Stubs in place of code',
  left_behind: 'Callers left behind',
  creep: 'Scope creep',
  rule: 'Newly broken rules and decisions',
  finding: 'New findings',
  doubt: 'Callers to check, which only a type checker or a test can judge',
} as const;

export const ASPECTS = ['goal', 'scope', 'callers', 'other repositories', 'rules', 'decisions', 'findings'] as const;

export const GOAL_SOURCES = ['declared', 'given', 'inferred'] as const;
export type GoalSource = (typeof GOAL_SOURCES)[number];

/** Where a checkout stood. Before its first commit it has no revision. */
export interface Start {
  revision?: string;
  branch?: string;
}

/** What somebody set out to do in one worktree. */
export interface Intent {
  goal: string;
  start: Start;
  /** The symbols and files that had uncommitted changes at the start, each with a hash of those changes. */
  earlier: [id: string, hash: string][];
  /** ISO 8601. */
  declaredAt: string;
  declaredBy?: Actor;
  /** The pins of the Library's assets that the work is to follow. */
  assets?: string[];
  /** Of the last check. */
  verdict?: Verdict;
}

export interface LoggedCheck {
  /** ISO 8601. */
  checkedAt: string;
  checkedBy?: Actor;
  repositoryId: string;
  /** The key of its caller's sight. */
  sight: string;
  worktree: string;
  goal?: { text: string; source: GoalSource };
  base?: string;
  verdict: Verdict;
  files: number;
  /** By kind. Those in other repositories are left out, since a reader may not see them. */
  problems: Record<string, number>;
  /** Of long lists it has the first few. It may tell of other repositories. */
  details: {
    reasons: string[];
    aspects: { name: (typeof ASPECTS)[number]; status: 'clean' | 'found' | 'not_checked'; reason?: string }[];
    notes: string[];
    problems: LoggedProblem[];
    tests: { path: string; reason: string }[];
    testCount: number;
  };
}

interface LoggedProblem {
  kind: keyof typeof PROBLEM_TITLES;
  repository?: string;
  severity?: Severity;
  id?: string;
  path: string;
  line?: number;
  reason: string;
}

export interface WorkQuestion {
  /** It wins over `start`. With neither, the work is all that the main branch does not have yet. */
  base?: string;
  start?: Start;
}

export interface Work {
  /** What to compare with: a commit, or the empty tree. */
  base: string;
  /** Of the commits since, oldest first. */
  messages: string[];
  /** A merge since then may have brought in the work of others. */
  hasMerges: boolean;
  /** `start` is on another branch, and did not lead here. */
  isStartLost: boolean;
}
