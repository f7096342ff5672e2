import { type ChildProcess, fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { ParseResult } from '../../contracts/parsing.ts';
import type { WorkerReply, WorkerRequest } from './worker.ts';

const IDLE_MILLISECONDS = 5 * 60_000;
const HEAP_MEGABYTES = 2048;

interface Waiting<Results> {
  resolve(results: Results): void;
  reject(error: Error): void;
}

/**
 * One parser in a process of its own, started on demand. A thread would not do: a native stack overflow ends the whole
 * process, and native code that hangs cannot be stopped.
 */
export class WorkerProcess<Request extends object = WorkerRequest, Results = ParseResult[]> {
  private child?: ChildProcess;
  private timer?: NodeJS.Timeout;
  private closed = false;
  /** The worker answers in this order. */
  private readonly waiting: Waiting<Results>[] = [];

  constructor(
    private readonly patienceMilliseconds: number,
    private readonly script = 'parser-worker.js',
  ) {}

  /** The requests that it has yet to answer. */
  get load(): number {
    return this.waiting.length;
  }

  run(request: Request): Promise<Results> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw closedError();
      this.child ??= this.start();
      this.waiting.push({ resolve, reject });
      // A failure to send is followed by `exit`, which tells more.
      this.child.send(request, () => {});
      if (this.waiting.length === 1) this.watchOver(this.child);
    });
  }

  /** Ends an idle process. The next request starts another. */
  rest(): void {
    if (this.load === 0) this.stop(closedError());
  }

  close(): void {
    this.closed = true;
    this.stop(closedError());
  }

  private start(): ChildProcess {
    // The first would start a debugger or a loader again, and the second is slow to read.
    const { NODE_OPTIONS: _options, NODE_EXTRA_CA_CERTS: _certificates, ...env } = process.env;
    const child = fork(createRequire(import.meta.url).resolve(`#dist/${this.script}`), {
      // A core dump must not land in the user's tree.
      cwd: tmpdir(),
      env,
      execArgv: [`--max-old-space-size=${HEAP_MEGABYTES}`],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const lose = (cause: string): void => {
      if (child !== this.child) return;
      this.stop(new WorkerLost('the parser crashed on it, as it does on very deep nesting', { cause }));
    };
    child.on('error', (error) => lose(error.message));
    child.on('exit', (code, signal) => lose(`it ended with ${signal ?? `code ${code}`}`));
    child.on('message', (reply: WorkerReply) => {
      if (child !== this.child) return;
      const waiting = this.waiting.shift()!;
      this.watchOver(child);
      if ('results' in reply) waiting.resolve(reply.results as Results);
      else waiting.reject(new CodeatlasError('unavailable', `The parser cannot run: ${reply.failure}`));
    });
    // Only the timer of a busy worker keeps this process alive.
    child.unref();
    child.channel?.unref();
    return child;
  }

  /** Ends a worker that stays silent for too long, whether it is stuck or idle. */
  private watchOver(child: ChildProcess): void {
    clearTimeout(this.timer);
    const isBusy = this.waiting.length > 0;
    const giveUp = (): void => {
      const reason = `the parser did not finish it in ${this.patienceMilliseconds / 1000} s`;
      this.stop(new WorkerStuck(reason, { cause: `process ${child.pid} does not answer` }));
    };
    this.timer = setTimeout(giveUp, isBusy ? this.patienceMilliseconds : IDLE_MILLISECONDS);
    if (!isBusy) this.timer.unref();
  }

  private stop(error: Error): void {
    clearTimeout(this.timer);
    this.child?.kill('SIGKILL');
    this.child = undefined;
    for (const { reject } of this.waiting.splice(0)) reject(error);
  }
}

/** The message says what happened, as the reason to give for a file that caused it. */
export class WorkerLost extends Error {}

export class WorkerStuck extends WorkerLost {}

function closedError(): CodeatlasError {
  return new CodeatlasError('unavailable', 'The parser has shut down');
}
