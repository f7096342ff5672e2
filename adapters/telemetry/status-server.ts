import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { metrics } from '@opentelemetry/api';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import type { Log } from '../../contracts/log.ts';

/** A server that hangs must fail the check before the prober gives up. */
const READY_TIMEOUT_MS = 2_000;

interface StatusServerOptions {
  host: string;
  port: number;
  ready: () => Promise<void>;
  serveMetrics: RequestListener;
  log: Log;
}

/** Serves `/metrics`, `/healthz` and `/readyz`. It takes no token, so why a service is not ready goes to the log alone. */
export async function startStatusServer(
  options: StatusServerOptions,
): Promise<{ port: number; stopReporting(): void; close(): Promise<void> }> {
  const readiness = new Readiness(options.ready, options.log);
  metrics
    .getMeter('codeatlas.process')
    .createObservableGauge('codeatlas.ready', { description: '1 while the service can work, else 0.' })
    .addCallback(async (result) => result.observe(Number(await readiness.check())));

  const server = createServer(async (request, response) => {
    const answer = (status: number, text: string): void =>
      void response.writeHead(status, { 'Content-Type': 'text/plain' }).end(`${text}\n`);
    const path = request.url?.split('?')[0];
    if (path === '/metrics') options.serveMetrics(request, response);
    else if (path === '/healthz') answer(200, 'alive');
    else if (path !== '/readyz') answer(404, 'This port serves /metrics, /healthz and /readyz.');
    else if (await readiness.check()) answer(200, 'ready');
    else answer(503, 'not ready');
  }).listen(options.port, options.host);
  try {
    await once(server, 'listening');
  } catch (error) {
    throw new CodeatlasError('unavailable', `${messageOf(error)}; choose another port with CODEATLAS_METRICS_PORT`);
  }
  return {
    port: (server.address() as AddressInfo).port,
    stopReporting: () => readiness.end(),
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

class Readiness {
  private hasEnded = false;
  /** Why the last check failed. */
  private cause: string | undefined;

  constructor(
    private readonly ready: () => Promise<void>,
    private readonly log: Log,
  ) {}

  async check(): Promise<boolean> {
    if (this.hasEnded) return false;
    const timeout = once(AbortSignal.timeout(READY_TIMEOUT_MS), 'abort').then(() => {
      throw new CodeatlasError('unavailable', `A server gave no answer in ${READY_TIMEOUT_MS} ms.`);
    });
    try {
      await Promise.race([timeout, (async () => this.ready())()]);
      if (this.cause !== undefined) this.log.info({}, 'The service is ready.');
      this.cause = undefined;
      return true;
    } catch (error) {
      if (messageOf(error) !== this.cause) this.log.warn({ error }, 'The service is not ready.');
      this.cause = messageOf(error);
      return false;
    }
  }

  end(): void {
    this.hasEnded = true;
  }
}
