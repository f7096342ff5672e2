import { startTelemetry } from '../../adapters/telemetry/telemetry.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { Log } from '../../contracts/log.ts';
import manifest from '../../package.json' with { type: 'json' };
import { runUntilStopped } from '../server-process.ts';
import type { ProcessSettings } from './service-settings.ts';

/** The bus hands work back after 20 seconds, and supervisors kill after 30. */
const GRACE_MILLISECONDS = 27_000;

export interface ServiceProcess {
  log: Log;
  /** The parts close in the reverse of the order in which they were kept. */
  keep<Part extends Closable>(part: Part): Part;
  /** The service is ready only while this succeeds. */
  dependOn(check: () => Promise<void>): void;
}

interface Closable {
  close(): Promise<void>;
}

/** Runs one service of the platform until a signal comes. It is alive at once, and ready when `start` is done. */
export async function runService(
  service: string,
  { host, metricsPort, logLevel }: ProcessSettings,
  start: (process: ServiceProcess) => Promise<{ url: string } | void>,
): Promise<never> {
  const parts: Closable[] = [];
  const checks: (() => Promise<void>)[] = [];
  let hasStarted = false;
  const ready = async (): Promise<void> => {
    if (!hasStarted) throw stillStarting();
    await Promise.all(checks.map((check) => check()));
  };
  const telemetry = await startTelemetry({
    service,
    version: manifest.version,
    host,
    port: metricsPort,
    logLevel,
    ready,
  });
  const { log } = telemetry;

  async function close(): Promise<void> {
    telemetry.stopReporting();
    log.info({}, 'The service is stopping.');
    while (parts.length)
      await parts
        .pop()!
        .close()
        .catch((error: unknown) => log.warn({ error }, 'A part did not close.'));
    log.info({}, 'The service has stopped.');
    await telemetry.close();
  }

  async function work(): Promise<void> {
    log.info({ metrics_port: telemetry.port }, 'The service is starting.');
    const server = await start({
      log,
      keep: (part) => (parts.push(part), part),
      dependOn: (check) => checks.push(check),
    });
    hasStarted = true;
    log.info({ url: server?.url }, 'The service has started.');
  }
  return runUntilStopped(close, work, GRACE_MILLISECONDS);
}

export function stillStarting(): CodeatlasError {
  return new CodeatlasError('unavailable', 'The service is starting, or waiting for NATS.');
}
