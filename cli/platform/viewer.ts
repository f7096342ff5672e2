import type { Router } from 'express';
import { type CodeFlow, codeFlow } from '../../services/query/access/code-flow.ts';
import { serverSignIn } from '../../services/query/http/sign-in.ts';
import { viewerFiles } from '../../services/query/http/viewer.ts';
import type { GateSettings } from './service-settings.ts';

/** The viewer with its sign-in, for a server that others reach. */
export async function viewerFor(place: 'server' | 'platform', settings: GateSettings): Promise<Router[]> {
  return [serverSignIn(place, await codeFlowFor(settings)), viewerFiles()];
}

async function codeFlowFor(settings: GateSettings): Promise<CodeFlow | undefined> {
  const { oidcIssuer: issuer, oidcAudience: audience, oidcViewerClient: client } = settings;
  if (!issuer || !audience || !client) return undefined;
  const { connectionTo } = await import('../remote/connection.ts');
  const { oidcViewerSecret: secret, oidcViewerScopes: scopes } = settings;
  return codeFlow({ issuer, audience, client, secret, scopes, fetch: connectionTo(issuer, false).fetch });
}
