import manifest from '../../package.json' with { type: 'json' };
import { createMcpHttpHandler } from '../../services/mcp-gateway/http.ts';
import { createApp } from '../../services/query/http/app.ts';
import { startHttpServer } from '../../services/query/http/server.ts';
import { startGatedDeployment } from '../local-server.ts';
import { print } from '../output.ts';
import type { SettingsOf } from '../platform/service-settings.ts';
import { viewerFor } from '../platform/viewer.ts';
import { runUntilStopped, sessionIn } from '../server-process.ts';

export async function serveAll(settings: SettingsOf<'all'>): Promise<void> {
  const deployment = await startGatedDeployment(settings);
  const { call, rightsOf, identify } = deployment.gate;
  const api = {
    call,
    live: { hub: deployment.hub, identify },
    session: sessionIn(settings.root),
    version: manifest.version,
  };
  const routes = { '/mcp': createMcpHttpHandler({ ...api, toolsets: settings.toolsets }) };
  const open = await viewerFor('server', settings);
  const server = await startHttpServer(settings, createApp({ ...settings, rightsOf, api, open, routes }));

  const close = async (): Promise<void> => {
    await server.close();
    await deployment.close();
  };
  const greeting = `Listening on ${server.url}
  Viewer   ${server.url}/
  API      POST ${server.url}/v1/<operation>
  OpenAPI  ${server.url}/openapi.json
  MCP      ${server.url}/mcp
  Token    ${deployment.tokenPlace}`;
  await runUntilStopped(close, () => print(greeting));
}
