import type { Actor } from './operation.ts';
import type { Origin, RepositoryMark, StoredCitation } from './origins.ts';

/** Scout finds ideas and patterns in plans, and Brainstorm makes concepts from the graph. */
export const IDEA_KINDS = ['idea', 'pattern', 'concept'] as const;
/** Neither a disliked nor a dismissed idea returns. A like and a dislike also steer what comes next. */
export const IDEA_STATUSES = ['open', 'liked', 'disliked', 'dismissed'] as const;
export type IdeaStatus = (typeof IDEA_STATUSES)[number];

export const MOST_PLANS = 500;
/** In characters. What follows is not read. */
export const LONGEST_PLAN = 200_000;

/** What a plan says of itself. */
export interface PlanOutline {
  title: string;
  /** Its first paragraph. */
  opening?: string;
  headings: { text: string; line: number }[];
  checklist?: { done: number; total: number; next: { text: string; line: number }[] };
  is_cut?: true;
}

export interface CitedPlan {
  /** Absent for a plan that was sent. */
  repository?: RepositoryMark;
  path: string;
  title: string;
  hash: string;
}

export interface StoredIdea {
  id: string;
  kind: (typeof IDEA_KINDS)[number];
  title: string;
  text: string;
  citations: StoredCitation[];
  plans: CitedPlan[];
  /** The id of the turned-down idea that a model took it for. */
  repeats?: string;
  /** It stays after an undo, as `open`, which keeps the idea in the list. */
  rating?: { status: IdeaStatus; reason?: string; by: Actor; at: string };
}

/** The ideas of one reply. */
export interface IdeaRound {
  id: string;
  source: 'scout' | 'brainstorm';
  /** A hash of the folder or the repositories that it is about. */
  scope: string;
  /** Of a review, a hash of its plans. Of a brainstorm, one of its topic. */
  digest: string;
  ideas: StoredIdea[];
  /** Its ideas are yet to be compared with the turned-down ones, and do not show until then. */
  isUnscreened?: true;
  withheld: number;
  /** How many plans did not fit into the prompt. */
  unseen: number;
  origin: Origin;
  model: string;
  /** ISO 8601. */
  at: string;
}

export interface Goal {
  id: string;
  text: string;
  /** It holds for every repository, later ones too. Otherwise it holds for those of its origin. */
  isGeneral?: true;
  origin: Origin;
  by: Actor;
  at: string;
}

export interface SentPlan {
  path: string;
  hash: string;
  outline: PlanOutline;
  /** Its start, with secrets masked. */
  text: string;
  /** The names of the checkouts around it, which `model_excluded_repos` may hold. */
  checkouts: string[];
  optsOut?: true;
}

export interface PlanFolder {
  /** As the sender calls it. No service opens it. */
  name: string;
  paths: string[];
  skipped: { path: string; reason: string }[];
  at: string;
}

declare module './records.ts' {
  interface RecordKinds {
    /** By its id, which starts with its source. */
    idea_round: IdeaRound;
    /** By its id. */
    goal: Goal;
    /** By `sender/folder`, each as a hash. */
    plan_folder: PlanFolder;
    /** By `sender/folder/path`, each as a hash. */
    sent_plan: SentPlan;
    /** By `identity/hash/path`, or for a sent plan `sent-sender/hash/path`. Its prompt held that one file. */
    plan_summary: {
      /** Absent when the reply was of no use, so that it is not paid for again unasked. */
      text?: string;
      model: string;
      at: string;
    };
  }
}
