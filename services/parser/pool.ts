import { availableParallelism } from 'node:os';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { ParseJob, ParseResult } from '../../contracts/parsing.ts';
import { WorkerLost, WorkerProcess } from './worker-process.ts';

const MOST_WORKERS = 8;
// Each worker pays its own warm-up, so another one starts only when all have this much waiting.
const BYTES_WORTH_A_WORKER = 1_500_000;

/** Spreads jobs over worker processes. A file that crashes or hangs one costs that file alone. */
export class ParserPool {
  private readonly workers: WorkerProcess[];
  private readonly bytesWorthAWorker: number;
  /** Takes one file at a time, so that its death names the culprit. */
  private readonly quarantine: WorkerProcess;
  private quarantineTurn: Promise<unknown> = Promise.resolve();

  constructor({ processes, patienceMilliseconds = 30_000 }: { processes?: number; patienceMilliseconds?: number }) {
    this.bytesWorthAWorker = processes ? 1 : BYTES_WORTH_A_WORKER;
    // One core stays with the process that writes the results.
    const length = processes ?? Math.max(1, Math.min(availableParallelism() - 1, MOST_WORKERS));
    this.workers = Array.from({ length }, () => new WorkerProcess(patienceMilliseconds));
    this.quarantine = new WorkerProcess(patienceMilliseconds);
  }

  async parse(jobs: ParseJob[]): Promise<ParseResult[]> {
    const worker =
      this.workers.find(({ waitingBytes }) => waitingBytes < this.bytesWorthAWorker) ??
      this.workers.reduce((best, other) => (other.waitingBytes < best.waitingBytes ? other : best));
    try {
      return await worker.run({ jobs });
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error;
      const results: ParseResult[] = [];
      for (const job of jobs) results.push(await this.inQuarantine(job));
      return results;
    }
  }

  close(): void {
    for (const worker of [...this.workers, this.quarantine]) worker.close();
  }

  private inQuarantine(job: ParseJob): Promise<ParseResult> {
    const result = this.quarantineTurn.then(() => this.parseAlone(job));
    this.quarantineTurn = result.catch(() => {});
    return result;
  }

  private async parseAlone(job: ParseJob, textOnlyBecause?: string): Promise<ParseResult> {
    try {
      return (await this.quarantine.run({ jobs: [job], textOnlyBecause }))[0]!;
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error;
      if (!textOnlyBecause) return this.parseAlone(job, error.message);
      // No parser ran this time, so the fault is not the file's.
      throw new CodeatlasError('unavailable', `The parser process cannot run: ${error.cause}`);
    }
  }
}
