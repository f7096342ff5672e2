import type { GraphEdge } from './graph.ts';
import type { Pin, Provenance } from './pins.ts';

export const TASK_STATUSES = ['open', 'claimed', 'needs-review', 'verified', 'cancelled'] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

/** The wish that one part of the code stops depending on another. */
export interface ChangeTask {
  id: string;
  goal?: string;
  dependency: FrozenDependency;
  author: Provenance;
  status: TaskStatus;
  /** `keyHash` is the SHA-256 of the key that the claimant was given. Agents on one machine share a name. */
  claim?: { by: Provenance; keyHash: string };
  /** The latest few, oldest first. */
  reports: TaskReport[];
  cancellation?: { by: Provenance; reason?: string };
}

/** A dependency as it was when its task was made, so that no later grouping changes what the task is about. */
export interface FrozenDependency {
  from: FrozenSide;
  to: FrozenSide;
  /** The most telling first. */
  edges: GraphEdge[];
  /** The files that hold those edges. */
  files: { path: string; hash: string }[];
  /** `lineHash` of the id of everything else that used `to` then. */
  otherUsers: number[];
  /** `lineHash` of each name that `from` left unresolved then, and that could hide the dependency. */
  unresolved: number[];
}

export interface FrozenSide {
  pin: Pin;
  /** Ids of files and symbols. The innermost of both lists decides whether something belongs to it. */
  members: string[];
  apart: string[];
  /** The members that hold an end of an edge. */
  ends: Pin[];
}

export interface TaskReport {
  by: Provenance;
  summary?: string;
  /** As the claimant told them. Codeatlas does not run them. */
  checks: { name: string; passed: boolean }[];
  /** Why it is not verified. A verified report has none. */
  objections: Objection[];
}

export interface Objection {
  text: string;
  /** The files that its text names. */
  paths: string[];
}

declare module './records.ts' {
  interface RecordKinds {
    /** By `identity/id`. */
    change_task: ChangeTask;
  }
}
