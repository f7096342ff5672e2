import type { Bus, Requests } from '../../contracts/bus.ts';
import type { Log } from '../../contracts/log.ts';
import { type Operation, unknownOperation } from '../../contracts/operation.ts';
import { findOperation } from '../../contracts/operations/loading.ts';
import { getStatus } from '../../contracts/operations/status.ts';
import type { Repository } from '../../contracts/repository.ts';
import type { Store } from '../../contracts/store.ts';
import { type Answering, type Call, createAnswering, type Handlers } from '../../graph/answers/call.ts';
import type { CommonInput, Context } from '../../graph/answers/context.ts';
import { Jobs } from './jobs/jobs.ts';
import { Models } from './models/models.ts';
import { HANDLERS } from './parts.ts';
import type { SummarizerOptions } from './service.ts';
import type { SummarizerSettings } from './settings.ts';

/** A job reads the graph as an operation does, so that both share the files' list and what is remembered with it. */
const READING = { ...getStatus, name: 'read for a job' } as Operation;

/** What the parts of the service share. */
export class Summarizer {
  readonly bus: Bus;
  /** It is not narrowed to any caller, so a handler reads through its `Call` instead. */
  readonly store: Store;
  readonly log?: Log;
  readonly jobs = new Jobs(this);
  readonly models = new Models(this);
  private readonly answering: Answering;

  constructor(
    { bus, store, log }: SummarizerOptions,
    readonly settings: SummarizerSettings,
  ) {
    this.bus = bus;
    this.store = store;
    this.log = log;
    const handlers: Handlers = {
      [READING.name]: async () => (call, input: { run(call: Call): Promise<unknown> }) => input.run(call),
    };
    for (const [name, load] of Object.entries(HANDLERS)) {
      handlers[name] = async () => async (call, input) => (await load())(this, call, input);
    }
    this.answering = createAnswering({ bus, store }, handlers);
  }

  async answer({ name, input, session }: Requests['summarizer.operation']['message']): Promise<unknown> {
    const operation = await findOperation((each) => each.name === name);
    if (!operation) throw unknownOperation(name);
    return this.answering(operation, input as CommonInput, session);
  }

  /** Runs `work` on all of the current generation. It may be run again, so it must never call a model. */
  read<Result>(repository: Repository, work: (context: Context) => Promise<Result>): Promise<Result> {
    const run = (call: Call): Promise<Result> => call.read({ repository, freshness: { fresh: true } }, work);
    return this.answering(READING, { run } as CommonInput, {}) as Promise<Result>;
  }

  followIndexing(): Promise<void> {
    return this.jobs.followIndexing();
  }
}
