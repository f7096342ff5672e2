import type { Log, LogLevel } from '../../contracts/log.ts';
import { createLog } from './log.ts';
import { startSdk } from './sdk.ts';
import { startStatusServer } from './status-server.ts';

export { observeCalls } from './calls.ts';
export { observeRequests } from './requests.ts';
export { observeStore } from './store.ts';

export interface TelemetryOptions {
  service: string;
  version: string;
  /** Where `/metrics`, `/healthz` and `/readyz` are served. */
  host: string;
  port: number;
  logLevel: LogLevel;
  /** Fails while the service cannot work. It is asked at each readiness check and each scrape. */
  ready: () => Promise<void>;
}

export interface Telemetry {
  log: Log;
  port: number;
  /** Fails readiness from now on, so that load balancers send no more calls. */
  stopReporting(): void;
  /** Sends the last spans, and stops serving. */
  close(): Promise<void>;
}

/** Start it once, before anything that makes instruments: those made earlier record nothing. */
export async function startTelemetry(options: TelemetryOptions): Promise<Telemetry> {
  const log = createLog(options);
  const sdk = startSdk(options, log);
  const server = await startStatusServer({ ...options, log, serveMetrics: sdk.serveMetrics });
  return {
    log,
    port: server.port,
    stopReporting: server.stopReporting,
    async close() {
      await server.close();
      await sdk.close();
    },
  };
}
