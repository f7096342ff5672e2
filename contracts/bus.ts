import type { Session } from './operation.ts';
import type { ParseJob, ParseResult } from './parsing.ts';
import type { Queues, WorkOptions } from './queues.ts';
import type { Freshness, Generation, Repository } from './repository.ts';

/** How services reach each other. Messages are plain data, and a `CodeatlasError` keeps its code on the way back. */
export interface Bus extends Queues {
  /** Sends to one server of the subject. Fails with `unavailable` when there is none. */
  request<Subject extends keyof Requests>(
    subject: Subject,
    message: Requests[Subject]['message'],
  ): Promise<Requests[Subject]['reply']>;
  /** `options` matter only where a bus queues the subject's requests. Others reach the handler as they come. */
  serve<Subject extends keyof Requests>(
    subject: Subject,
    handler: (message: Requests[Subject]['message']) => Promise<Requests[Subject]['reply']>,
    options?: WorkOptions,
  ): Promise<Subscription>;
  /** Tells every current subscriber. A subscriber that fails does not fail the publisher. */
  publish<Subject extends keyof Events>(subject: Subject, event: Events[Subject]): Promise<void>;
  subscribe<Subject extends keyof Events>(
    subject: Subject,
    listener: (event: Events[Subject]) => void,
  ): Promise<Subscription>;
  /** Fails with `unavailable` unless the bus can carry messages and jobs right now. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

export interface Subscription {
  close(): Promise<void>;
}

export interface Requests {
  /** One result for each job, in order. */
  'parser.parse': { message: ParseJob[]; reply: ParseResult[] };
  /**
   * Finds the repository that a call means and brings its graph up to date. When that fails or takes too long, the
   * last generation answers and `freshness` says why; without one, the request fails.
   */
  'ingest.refresh': {
    message: { repo?: string; session: Session };
    /** `matchedAt` is the `indexedAt` of the generation that was found fresh. */
    reply: { repository: Repository; freshness: Freshness; matchedAt?: string };
  };
  /**
   * The unified diff of the working tree, untracked files included, against a revision: `HEAD` by default, and for a
   * branch its merge base. For a remote, the indexed commit takes the place of the working tree.
   */
  'ingest.diff': { message: { repository: Repository; base?: string }; reply: string };
  'ingest.operation': OperationRequest;
  'summarizer.operation': OperationRequest;
  'sentinel.operation': OperationRequest;
}

/** Runs an operation that the service owns, on input that is already validated. */
interface OperationRequest {
  message: { name: string; input: unknown; session: Session };
  reply: unknown;
}

export interface Events {
  progress: { repository: Repository; phase: 'scan' | 'parse' | 'link' | 'write'; done: number; total: number };
  indexed: { repository: Repository; generation: Generation; changedPaths: string[] };
  /** An update in the background failed. It is told once for each cause, until an update succeeds. */
  stale: { repository: Repository; reason: string };
}
