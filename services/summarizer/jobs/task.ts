import type { Run } from '../../../graph/jobs/host.ts';
import type { SummarizerSettings } from '../settings.ts';
import type { Summarizer } from '../summarizer.ts';

/** Slow work on one repository. It runs in one process at a time, and never for a repository that has opted out. */
export interface Task {
  isEnabled(settings: SummarizerSettings): boolean;
  /** It is run again after a crash or a failure, so it stores each result as it comes, and skips those that it finds. */
  run(summarizer: Summarizer, run: Run): Promise<void>;
}

export type { Run };
