import type { Bus } from '../../contracts/bus.ts';
import type { Log } from '../../contracts/log.ts';
import type { ModelJob } from '../../contracts/model-jobs.ts';
import type { Repository } from '../../contracts/repository.ts';
import type { Store } from '../../contracts/store.ts';

/** A service that does slow work on repositories, as `Jobs` needs it. */
export interface JobHost {
  bus: Bus;
  store: Store;
  log?: Log;
  metrics: JobMetrics;
  /** Names of repositories that get no job unasked. `*` stands for any text. */
  excluded: readonly string[];
  /** Why no task may run for this repository as it is now, if that is so. */
  refusalFor?(repository: Repository): Promise<string | undefined>;
  /** It is run again after a crash or a failure. */
  run(task: string, run: Run): Promise<void>;
}

export interface JobMetrics {
  /** Attempts, by task and by the state that they left the job in. */
  jobs: { add(count: number, labels: { task: string; outcome: string }): void };
  /** Repositories whose latest generation a task has not covered. */
  backlog: { record(count: number, labels: { task: string }): void };
}

export interface Run {
  repository: Repository;
  /** A task changes `progress` and `spent` in place, and they are saved every second. */
  job: ModelJob;
  /** Nothing more may be started: the service is stopping, or another process has taken the job over. */
  stopping: AbortSignal;
  /** What is still under way must end now. It follows `stopping` after a while. */
  aborted: AbortSignal;
}

export function isExcluded(patterns: readonly string[], { name }: Pick<Repository, 'name'>): boolean {
  return patterns.some((pattern) => {
    const pieces = pattern.split('*').map((piece) => piece.replace(/[^\w\s]/g, '\\$&'));
    return new RegExp(`^${pieces.join('.*')}$`, 'i').test(name);
  });
}
