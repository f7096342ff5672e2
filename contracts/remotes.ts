import type { QueueName } from './queues.ts';
import type { Records } from './records.ts';
import type { Freshness, Repository } from './repository.ts';

declare module './records.ts' {
  interface RecordKinds {
    /** By the id of its repository. */
    remote: Remote;
    /** A job that has ended. Until then it is part of its remote, so that one atomic change moves both. */
    job: Job;
  }
}

export const JOB_STATES = ['queued', 'running', 'done', 'failed', 'cancelled'] as const;
export const JOB_REASONS = ['add', 'push', 'poll', 'reindex', 'replay'] as const;
export const REMOTE_STATES = ['fresh', 'stale', 'failing', 'paused'] as const;
export type RemoteState = (typeof REMOTE_STATES)[number];

/** A running job that has shown no sign of life for this long has lost its process. */
const SILENCE_MILLISECONDS = 30_000;

/** A repository that is indexed from a git remote. All times are ISO 8601. */
export interface Remote {
  /** Its `root` is the URL, which never holds credentials. */
  repository: Repository;
  /** Without it, the remote's default branch is followed. */
  branch?: string;
  paused?: boolean;
  /** The jobs that have not ended, in order. Only the first can have started. */
  jobs: Job[];
  /** When the graph last matched the remote, on which branch, and until when that may be taken for still true. */
  checked?: { at: string; branch?: string; trustedUntil?: string };
  failure?: { cause: string; force?: boolean };
  /** The last poll, and the process that claimed it. */
  poll?: { at: string; by: string };
}

export interface Job {
  /** The repository's name, a colon, and a random word. */
  id: string;
  repo: string;
  reason: (typeof JOB_REASONS)[number];
  state: (typeof JOB_STATES)[number];
  force?: boolean;
  queue: QueueName;
  /** Its queue is known to have taken a message for it. */
  isEnqueued?: boolean;
  attempts: number;
  /** How often its process died while it ran. */
  interruptions?: number;
  createdAt: string;
  /** The first push that it answers. */
  pushedAt?: string;
  startedAt?: string;
  heartbeatAt?: string;
  endedAt?: string;
  progress?: { phase: 'fetch' | 'scan' | 'parse' | 'link' | 'write'; done: number; total: number };
  revision?: string;
  error?: string;
  /** The trace context of the request that caused it. */
  trace?: Record<string, string>;
}

/** The id follows from the name, so that one look-up finds a remote. Names that differ only in case are the same. */
export function remoteIdOf(name: string): string {
  return `remote-${name.toLowerCase().replaceAll('/', '+')}`;
}

export async function findJob(records: Records, id: string): Promise<Job | undefined> {
  const remote = await records.get('remote', remoteIdOf(id.split(':')[0]!));
  return remote?.jobs.find((job) => job.id === id) ?? records.get('job', id);
}

export function isRunning({ state, heartbeatAt }: Job): boolean {
  return state === 'running' && Date.now() - Date.parse(heartbeatAt!) < SILENCE_MILLISECONDS;
}

/** The state of a remote, and the reason for any but `fresh`. */
export function conditionOf({ paused, failure, jobs, checked }: Remote): { state: RemoteState; reason?: string } {
  if (paused) return { state: 'paused', reason: 'indexing is paused' };
  const cause = jobs[0]?.error ?? failure?.cause;
  if (cause) return { state: 'failing', reason: `indexing fails: ${cause}` };
  const job = jobs.at(-1);
  if (job) {
    const work = job.pushedAt ? 'a push' : checked ? 'an update' : 'the first index';
    return { state: 'stale', reason: `${work} is pending (job ${job.id})` };
  }
  if (checked && !(checked.trustedUntil && Date.parse(checked.trustedUntil) < Date.now())) return { state: 'fresh' };
  return { state: 'stale', reason: `not compared with its remote ${checked ? `since ${checked.at}` : 'yet'}` };
}

export function freshnessOf(remote: Remote | undefined): Freshness {
  const reason = remote ? conditionOf(remote).reason : 'it is being removed, or its record is lost';
  return reason === undefined ? { fresh: true } : { fresh: false, reason };
}
