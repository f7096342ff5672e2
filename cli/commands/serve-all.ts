import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSqliteStore } from '../../adapters/sqlite/store.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import manifest from '../../package.json' with { type: 'json' };
import { createMcpHttpHandler } from '../../services/mcp-gateway/http.ts';
import { createApp } from '../../services/query/http/app.ts';
import { startHttpServer } from '../../services/query/http/server.ts';
import { startLocalDeployment } from '../local-deployment.ts';
import { print } from '../output.ts';
import { prepareGate } from '../platform/gate.ts';
import type { SettingsOf } from '../platform/service-settings.ts';
import { runUntilStopped, sessionIn } from '../server-process.ts';

export async function serveAll(settings: SettingsOf<'all'>): Promise<void> {
  const { token, toolsets, home } = settings;
  const deployment = await startLocalDeployment(settings);
  const tokenPath = join(home, 'token');
  const openGate = await prepareGate({ ...settings, token: token.length ? token : [keptToken(tokenPath)] });
  const store = await openSqliteStore(home);
  const { call, rightsOf, ...gate } = openGate({ store, call: deployment.call });
  const api = { call, session: sessionIn(settings.root), version: manifest.version };
  const routes = { '/mcp': createMcpHttpHandler({ ...api, toolsets }) };
  const server = await startHttpServer(settings, createApp({ ...settings, rightsOf, api, routes }));

  const close = async (): Promise<void> => {
    await server.close();
    for (const part of [gate, store, deployment]) await part.close();
  };
  const greeting = `Listening on ${server.url}
  API      POST ${server.url}/v1/<operation>
  OpenAPI  ${server.url}/openapi.json
  MCP      ${server.url}/mcp
  Token    ${token.length ? 'the one in your settings' : `in ${tokenPath}`}`;
  await runUntilStopped(close, () => print(greeting));
}

/** The token outlives the server, so that clients are set up once. */
function keptToken(path: string): string {
  if (!existsSync(path)) writeFileSync(path, `${randomBytes(32).toString('base64url')}\n`, { flag: 'wx', mode: 0o600 });
  const token = readFileSync(path, 'utf8').trim();
  if (!token) throw new CodeatlasError('invalid_input', `${path} is empty; delete it to get a new token`);
  return token;
}
