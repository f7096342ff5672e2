import { hash, randomBytes } from 'node:crypto';
import { CodeatlasError, messageOf } from '../../../contracts/errors.ts';
import type { ProviderTokens, SignInStart } from '../../../contracts/sign-in.ts';
import { discoverEndpoint, PATIENCE_MILLISECONDS } from './oidc-discovery.ts';

/** OIDC's authorization code flow with PKCE, for the viewer. */
export interface CodeFlow {
  start(returnAddress: string): Promise<SignInStart>;
  finish(returnAddress: string, code: string, verifier: string): Promise<ProviderTokens>;
  renew(refreshToken: string): Promise<ProviderTokens>;
}

export interface CodeFlowOptions {
  issuer: string;
  audience: string;
  client: string;
  /** For a provider that has no public clients. */
  secret?: string;
  scopes: string;
  fetch: typeof fetch;
}

export function codeFlow(options: CodeFlowOptions): CodeFlow {
  const { issuer, audience, client, secret, scopes, fetch: send } = options;
  const unreachable = (error: Error): never => {
    const message = `Signing in at ${issuer} is not possible: ${messageOf(error.cause ?? error)}`;
    throw new CodeatlasError('unavailable', message, { cause: error });
  };

  async function tokensFor(grant: Record<string, string>): Promise<ProviderTokens> {
    const response = await send(await discoverEndpoint(options, 'token_endpoint').catch(unreachable), {
      method: 'POST',
      headers: { accept: 'application/json', 'content-type': 'application/x-www-form-urlencoded' },
      body: String(new URLSearchParams({ ...grant, client_id: client, ...(secret && { client_secret: secret }) })),
      redirect: 'manual',
      signal: AbortSignal.timeout(PATIENCE_MILLISECONDS),
    }).catch(unreachable);
    const body = (await response.json().catch(() => ({}))) as Record<string, string | undefined>;
    if (response.ok && body.access_token) return { token: body.access_token, refresh_token: body.refresh_token };
    if (!body.error || response.status >= 500) unreachable(new Error(`it answers with status ${response.status}`));
    throw new CodeatlasError('unauthorized', `The provider refused: ${body.error_description ?? body.error}`);
  }

  return {
    async start(returnAddress) {
      const url = await discoverEndpoint(options, 'authorization_endpoint').catch(unreachable);
      const [state, verifier] = [randomBytes(16).toString('base64url'), randomBytes(32).toString('base64url')];
      const fields = {
        response_type: 'code',
        client_id: client,
        redirect_uri: returnAddress,
        scope: scopes,
        // Some providers need it, and the others must ignore it.
        audience,
        state,
        code_challenge: hash('sha256', verifier, 'base64url'),
        code_challenge_method: 'S256',
      };
      for (const [name, value] of Object.entries(fields)) url.searchParams.set(name, value);
      return { url: url.href, state, verifier };
    },
    finish: (returnAddress, code, verifier) =>
      tokensFor({ grant_type: 'authorization_code', redirect_uri: returnAddress, code, code_verifier: verifier }),
    renew: (refreshToken) => tokensFor({ grant_type: 'refresh_token', refresh_token: refreshToken }),
  };
}
