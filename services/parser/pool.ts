import { availableParallelism } from 'node:os';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { ParseJob, ParseResult } from '../../contracts/parsing.ts';
import { traitsOf } from '../../languages/registry.ts';
import { WorkerLost, WorkerProcess } from './worker-process.ts';

const MOST_WORKERS = 8;
/** One batch is parsed, and the others keep the worker busy while this process writes results. */
const BATCHES_PER_WORKER = 3;
/** Each worker pays its own warm-up, so another one starts only when each has this much work ahead. */
const SECONDS_WORTH_A_WORKER = 0.8;
/** An idle worker holds a hundred megabytes or more, which linking needs next. An edit needs only the first one. */
const SPARE_MILLISECONDS = 200;
const TEXT_BYTES_PER_SECOND = 30_000_000;

interface Batch {
  seconds: number;
  start(worker: WorkerProcess): void;
}

/** Spreads jobs over worker processes. A file that crashes or hangs one costs that file alone. */
export class ParserPool {
  private readonly workers: WorkerProcess[];
  private readonly queue: Batch[] = [];
  private queuedSeconds = 0;
  /** How many of the workers take jobs. */
  private hired: number;
  private readonly leastHired: number;
  private dismissal?: NodeJS.Timeout;
  /** Takes one file at a time, so that its death names the culprit. */
  private readonly quarantine: WorkerProcess;
  private quarantineTurn: Promise<unknown> = Promise.resolve();

  constructor({ processes, patienceMilliseconds = 30_000 }: { processes?: number; patienceMilliseconds?: number }) {
    const length = processes ?? Math.min(availableParallelism(), MOST_WORKERS);
    this.hired = this.leastHired = processes ?? 1;
    this.workers = Array.from({ length }, () => new WorkerProcess(patienceMilliseconds));
    this.quarantine = new WorkerProcess(patienceMilliseconds);
  }

  async parse(jobs: ParseJob[]): Promise<ParseResult[]> {
    try {
      return await this.inTurn(jobs);
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error;
      const results: ParseResult[] = [];
      for (const job of jobs) results.push(await this.inQuarantine(job));
      return results;
    }
  }

  close(): void {
    clearTimeout(this.dismissal);
    for (const worker of [...this.workers, this.quarantine]) worker.close();
  }

  private inTurn(jobs: ParseJob[]): Promise<ParseResult[]> {
    return new Promise((resolve, reject) => {
      const seconds = jobs.reduce(
        (sum, { path, bytes }) => sum + bytes.length / (traitsOf(path)?.bytesPerSecond ?? TEXT_BYTES_PER_SECOND),
        0,
      );
      const start = (worker: WorkerProcess): void =>
        void worker
          .run({ jobs })
          .then(resolve, reject)
          .finally(() => this.dispatch());
      this.queue.push({ seconds, start });
      this.queuedSeconds += seconds;
      if (this.hired < this.workers.length && this.queuedSeconds > this.hired * SECONDS_WORTH_A_WORKER) this.hired++;
      this.dispatch();
    });
  }

  private dispatch(): void {
    while (this.queue.length) {
      const worker = this.workers.slice(0, this.hired).reduce((best, other) => (other.load < best.load ? other : best));
      if (worker.load >= BATCHES_PER_WORKER) return;
      const batch = this.queue.shift()!;
      this.queuedSeconds -= batch.seconds;
      batch.start(worker);
    }
    clearTimeout(this.dismissal);
    if (this.hired === this.leastHired || this.workers.some(({ load }) => load > 0)) return;
    this.dismissal = setTimeout(() => this.dismissSpares(), SPARE_MILLISECONDS).unref();
  }

  private dismissSpares(): void {
    for (const worker of this.workers.slice(this.leastHired)) worker.rest();
    this.hired = this.leastHired;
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
