import { context, propagation } from '@opentelemetry/api';
import { observeCalls, observeRequests } from '../../adapters/telemetry/telemetry.ts';
import { createClient, type Client } from '../../client/index.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { ACTOR_HEADER, type CallOperation, type Session } from '../../contracts/operation.ts';
import manifest from '../../package.json' with { type: 'json' };
import { createMcpHttpHandler } from '../../services/mcp-gateway/http.ts';
import { createApp } from '../../services/query/http/app.ts';
import { startHttpServer } from '../../services/query/http/server.ts';
import { connectionTo } from '../remote/connection.ts';
import { runService } from './service-process.ts';
import type { SettingsOf } from './service-settings.ts';

/** The query service checks a token with a few small reads, so a slow answer means that it is in trouble. */
const TOKEN_CHECK_MILLISECONDS = 5000;
/** Under load this spares half of all requests to the query service, which still judges the token of each call. */
const TOKEN_TRUST_MILLISECONDS = 100;

/** The gateway holds no secret. The query service judges each caller's token. */
export function serveGateway(settings: SettingsOf<'gateway'>): Promise<void> {
  const { queryUrl, allowPlainHttp, toolsets } = settings;
  const connection = connectionTo(queryUrl, allowPlainHttp);
  const traced: typeof fetch = (url, init) => {
    const headers = { ...init?.headers, [ACTOR_HEADER]: 'agent' };
    propagation.inject(context.active(), headers);
    return connection.fetchWhole(url, { ...init, headers });
  };
  const clientWith = (token: string): Client => createClient({ ...connection, token, fetch: traced });

  const checks = new Map<string, ReturnType<Client['rights']>>();
  const rightsOf = (token: string): ReturnType<Client['rights']> => {
    const known = checks.get(token);
    if (known) return known;
    const check = clientWith(token)
      .rights({ signal: AbortSignal.timeout(TOKEN_CHECK_MILLISECONDS) })
      .catch((error: unknown) => {
        if (error instanceof CodeatlasError) throw error;
        throw new CodeatlasError('unavailable', 'The query service does not answer.', { cause: error });
      });
    const forget = (): boolean => checks.delete(token);
    checks.set(token, check);
    check.then(() => setTimeout(forget, TOKEN_TRUST_MILLISECONDS).unref(), forget);
    return check;
  };

  return runService('mcp-gateway', settings, async ({ log, keep, dependOn }) => {
    dependOn(async () => {
      const response = await connection.fetch(`${connection.url}/healthz`);
      const body = await response.text();
      if (!response.ok) throw new CodeatlasError('unavailable', `The query service says: ${body.slice(0, 200)}`);
    });
    const forward: CallOperation = (name, input, { token, signal }: Session) =>
      clientWith(token!).call(name as never, input as never, { signal });
    const call = observeCalls(forward, { interface: 'mcp', log });
    const app = createApp({
      ...settings,
      log,
      rightsOf,
      routes: { '/mcp': createMcpHttpHandler({ call, toolsets, session: {}, version: manifest.version }) },
    });
    return keep(await startHttpServer(settings, observeRequests(app)));
  });
}
