import { createGate, type Gate, type GateOptions } from '../../services/query/access/gate.ts';
import type { VerifyJwt } from '../../services/query/access/oidc.ts';
import { missingSetting } from '../settings.ts';
import type { GateSettings } from './service-settings.ts';

/** Checks the settings at once, and gives what opens the gate when there is a store. */
export async function prepareGate(
  settings: GateSettings,
): Promise<(parts: Omit<GateOptions, 'operatorTokens' | 'verifyJwt'>) => Gate> {
  const verifyJwt = await verifierFor(settings);
  return (parts) => createGate({ ...parts, operatorTokens: settings.token, verifyJwt });
}

async function verifierFor(settings: GateSettings): Promise<VerifyJwt | undefined> {
  const { oidcIssuer: issuer, oidcAudience: audience, oidcViewerClient } = settings;
  if (!issuer && !audience && !oidcViewerClient) return undefined;
  if (!issuer) throw missingSetting('oidcIssuer');
  // Without it, a token that the provider made for any other service would do.
  if (!audience) throw missingSetting('oidcAudience');
  const { connectionTo } = await import('../remote/connection.ts');
  const { jwtVerifier } = await import('../../services/query/access/oidc.ts');
  const { fetch } = connectionTo(issuer, false);
  const peopleClients = settings.oidcPeopleClients.concat(oidcViewerClient ?? []);
  return jwtVerifier({ issuer, audience, groupsClaim: settings.oidcGroupsClaim, peopleClients, fetch });
}
