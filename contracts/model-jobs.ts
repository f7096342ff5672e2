import type { Job } from './remotes.ts';

declare module './records.ts' {
  interface RecordKinds {
    /** By `modelWorkId`. */
    model_work: ModelWork;
  }
}

/** A running job that has shown no sign of life for this long may be taken over. */
export const LEASE_MILLISECONDS = 10_000;

/** One task of the summarizer, such as `summaries`, for one repository. */
export interface ModelWork {
  task: string;
  repositoryId: string;
  /** The latest few, newest first. Only the first can be unfinished. */
  jobs: ModelJob[];
  /** When the last generation was indexed that needs nothing more. */
  covered?: string;
  /** How many jobs in a row have failed. */
  failures?: number;
}

/** All times are ISO 8601. */
export interface ModelJob {
  /** `modelWorkId`, a colon, and a random word. */
  id: string;
  repo: string;
  /** Somebody asked for it, or a new generation caused it. */
  reason: 'request' | 'indexed';
  state: Job['state'];
  options: ModelJobOptions;
  attempts: number;
  createdAt: string;
  /** When the generation was indexed that it started from. */
  generation?: string;
  heartbeatAt?: string;
  endedAt?: string;
  progress?: { done: number; total: number };
  /** Over all attempts. */
  spent: Spending;
  error?: string;
}

export interface ModelJobOptions {
  maxCost?: number;
  maxTokens?: number;
  /** Also replace what another model wrote. */
  redo?: boolean;
  /** An audit asks OSV's API instead of reading the dump. */
  online?: boolean;
}

export interface Spending {
  calls: number;
  tokens: number;
  /** US dollars. A model without a known price adds none. */
  cost: number;
}

export function modelWorkId(task: string, repositoryId: string): string {
  return `${task}:${repositoryId}`;
}

export function isUnfinished(job: ModelJob | undefined): job is ModelJob {
  return job?.state === 'queued' || job?.state === 'running';
}

export function isHeld({ state, heartbeatAt }: ModelJob): boolean {
  return state === 'running' && Date.now() - Date.parse(heartbeatAt!) < LEASE_MILLISECONDS;
}
