import type { Bus, Requests } from '../../contracts/bus.ts';
import type { Log } from '../../contracts/log.ts';
import { loadOperation } from '../../contracts/operations/loading.ts';
import type { Repository } from '../../contracts/repository.ts';
import type { Store } from '../../contracts/store.ts';
import { type Answering, createAnswering, type Handlers } from '../../graph/answers/call.ts';
import type { CommonInput, Context } from '../../graph/answers/context.ts';
import { Jobs } from '../../graph/jobs/jobs.ts';
import { inJobCall, JOB_HANDLERS } from '../../graph/jobs/reading.ts';
import { JobMetrics } from './jobs/metrics.ts';
import { Models } from './models/models.ts';
import { optOutOf } from './models/opt-out.ts';
import { HANDLERS, TASKS } from './parts.ts';
import type { SummarizerOptions } from './service.ts';
import type { SummarizerSettings } from './settings.ts';

/** What the parts of the service share. */
export class Summarizer {
  readonly bus: Bus;
  /** It is not narrowed to any caller, so a handler reads through its `Call` instead. */
  readonly store: Store;
  readonly log?: Log;
  readonly jobs: Jobs;
  readonly models = new Models(this);
  private readonly answering: Answering;

  constructor(
    { bus, store, log }: SummarizerOptions,
    readonly settings: SummarizerSettings,
  ) {
    this.bus = bus;
    this.store = store;
    this.log = log;
    this.jobs = new Jobs({
      bus,
      store,
      log,
      metrics: new JobMetrics(),
      excluded: settings.modelExcludedRepos,
      refusalFor: (repository) => optOutOf(this, repository),
      run: async (task, run) => (await TASKS[task]!()).run(this, run),
    });
    const handlers: Handlers = { ...JOB_HANDLERS };
    for (const [name, load] of Object.entries(HANDLERS)) {
      handlers[name] = async () => async (call, input) => (await load())(this, call, input);
    }
    this.answering = createAnswering({ bus, store }, handlers);
  }

  async answer({ name, input, session }: Requests['summarizer.operation']['message']): Promise<unknown> {
    const operation = await loadOperation(name);
    return this.answering(operation, input as CommonInput, session);
  }

  /** Runs `work` on all of the current generation. It may be run again, so it must never call a model. */
  read<Result>(repository: Repository, work: (context: Context) => Promise<Result>): Promise<Result> {
    return inJobCall(this.answering, (call) => call.read({ repository, freshness: { fresh: true } }, work));
  }

  async followIndexing(): Promise<void> {
    const tasks: string[] = [];
    for (const [name, load] of Object.entries(TASKS)) if ((await load()).isEnabled(this.settings)) tasks.push(name);
    await this.jobs.followIndexing(tasks);
  }
}
