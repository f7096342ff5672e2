import type { ModelJob } from '../../../contracts/model-jobs.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { SummarizerSettings } from '../settings.ts';
import type { Summarizer } from '../summarizer.ts';

/** Slow work on one repository. It runs in one process at a time, and never for a repository that has opted out. */
export interface Task {
  isEnabled(settings: SummarizerSettings): boolean;
  /** It is run again after a crash or a failure, so it stores each result as it comes, and skips those that it finds. */
  run(summarizer: Summarizer, run: Run): Promise<void>;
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
