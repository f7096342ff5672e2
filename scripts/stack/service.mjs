import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const BIN = join(import.meta.dirname, '../../dist/codeatlas.cjs');

const END_WITH_PARENT = join(import.meta.dirname, 'end-with-parent.cjs');
const START_TIMEOUT_MS = 60_000;

/** One process of `codeatlas serve`. A port of 0 takes any free one, which a restart keeps. */
export class ServiceProcess {
  /** Where it serves callers, if it does. */
  url;
  #child;
  #ended;
  #logStart = 0;

  constructor({ name, service, env, logFile, port = 0, metricsPort = 0 }) {
    Object.assign(this, { name, service, env, logFile, port, metricsPort });
  }

  get pid() {
    return this.#child?.pid;
  }

  get isRunning() {
    return this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  /** Resolves with the exit status, or with the signal that ended the process. */
  get ended() {
    return this.#ended;
  }

  /** Starts it without waiting until it is ready. */
  launch() {
    const log = openSync(this.logFile, 'a');
    this.#logStart = statSync(this.logFile).size;
    // Detached, it misses Ctrl-C, so that the stack can stop its parts in order.
    this.#child = spawn(process.execPath, ['--require', END_WITH_PARENT, BIN, 'serve', this.service], {
      env: { ...this.env, CODEATLAS_PORT: this.port, CODEATLAS_METRICS_PORT: this.metricsPort },
      stdio: ['pipe', log, log],
      detached: true,
      windowsHide: true,
    });
    closeSync(log);
    this.#ended = once(this.#child, 'exit').then(([status, signal]) => status ?? signal);
  }

  async untilReady(signal) {
    for (const deadline = Date.now() + START_TIMEOUT_MS; this.isRunning && Date.now() < deadline; await sleep(50)) {
      signal?.throwIfAborted();
      const started = this.entries().find(({ message }) => message === 'The service has started.');
      if (!started || (await this.status('/readyz')) !== 200) continue;
      this.url = started.url;
      if (this.url) this.port = Number(new URL(this.url).port);
      return;
    }
    const cause = this.output().trim().split('\n').at(-1);
    throw new Error(`${this.name} did not get ready (see ${this.logFile}). ${cause}`);
  }

  /** The status that a path of its metrics port answers with, or nothing while that port is closed. */
  async status(path) {
    this.metricsPort ||= this.entries().find((entry) => entry.metrics_port)?.metrics_port ?? 0;
    if (!this.metricsPort) return undefined;
    const response = await fetch(`http://127.0.0.1:${this.metricsPort}${path}`).catch(() => undefined);
    await response?.body.cancel();
    return response?.status;
  }

  /** All that it has printed since its last start. */
  output() {
    return readFileSync(this.logFile).subarray(this.#logStart).toString();
  }

  entries() {
    return (this.output().match(/^\{.*\}$/gm) ?? []).map((line) => JSON.parse(line));
  }

  stop() {
    this.#child?.kill('SIGTERM');
    return this.#ended;
  }

  kill() {
    this.#child?.kill('SIGKILL');
    return this.#ended;
  }

  /** Also works after `stop` or `kill`. */
  async restart() {
    await this.stop();
    this.launch();
    await this.untilReady();
  }
}
