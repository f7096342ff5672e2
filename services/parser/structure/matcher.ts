import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Grammar, MatchJob, MatchResult } from '../../../contracts/structure.ts';
import { WorkerLost, WorkerProcess, WorkerStuck } from '../worker-process.ts';
import type { StructureRequest } from './worker.ts';

const MOST_WAITING = 32;

/** Runs ast-grep in a process of its own, so that neither a crash nor a costly pattern holds up indexing. */
export class Matcher {
  private readonly worker: WorkerProcess<StructureRequest, unknown>;
  private turn: Promise<unknown> = Promise.resolve();
  private waiting = 0;

  constructor(patienceMilliseconds = 5000) {
    this.worker = new WorkerProcess(patienceMilliseconds, 'structure-worker.js');
  }

  async faultsOf(pattern: string, grammars: readonly Grammar[]): Promise<string[]> {
    const faults: string[] = [];
    for (const grammar of grammars) {
      const fault = await this.run<string>({ grammar, pattern }).catch((error: unknown) => {
        if (!(error instanceof WorkerLost)) throw error;
        throw new CodeatlasError('unavailable', `ast-grep could not read the pattern: ${error.cause}`);
      });
      faults.push(fault);
    }
    return faults;
  }

  async match(jobs: readonly MatchJob[]): Promise<MatchResult[]> {
    const results: MatchResult[] = [];
    for (const job of jobs) {
      const last = results.at(-1);
      // The files after a slow one are likely to be as slow.
      if (last && 'failure' in last && last.isTooSlow) results.push(last);
      else results.push(await this.run<MatchResult>(job).catch(failureOf));
    }
    return results;
  }

  close(): void {
    this.worker.close();
  }

  /** One file at a time: callers take turns, and a death names its culprit. */
  private async run<Result>(request: StructureRequest): Promise<Result> {
    if (this.waiting >= MOST_WAITING) {
      throw new CodeatlasError('rate_limited', `${MOST_WAITING} searches by syntax are under way. Try again shortly.`);
    }
    this.waiting++;
    const result = this.turn.then(() => this.worker.run(request)).finally(() => this.waiting--);
    this.turn = result.catch(() => {});
    return result as Promise<Result>;
  }
}

function failureOf(error: unknown): MatchResult {
  if (!(error instanceof WorkerLost)) throw error;
  return { failure: error.message, isTooSlow: error instanceof WorkerStuck };
}
