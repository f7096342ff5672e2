import type { Measurement } from '../../graph/evidence/mapping/hits.ts';
import type { TestProject } from '../../graph/evidence/projects.ts';

/** One run of a project's tests. Paths are the repository's. */
export interface RunRequest {
  root: string;
  project: TestProject;
  /** A folder outside the repository for everything that the run writes. */
  scratch: string;
  /** Ids of tests and test files. Without it, all. */
  only?: readonly string[];
  /** Ids of the tests whose evidence is current. */
  current: readonly string[];
  python?: string;
  jobs: number;
  signal: AbortSignal;
  onProgress(line: string): void;
}

export interface RunResult extends Measurement {
  /** The ids of all the tests that the runner found, run or not. Unknown after a crash. */
  found?: string[];
  /** What the runner last printed, if it did not finish. `tests` then holds those that did. */
  crash?: string;
}
