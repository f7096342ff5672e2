import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';

export const AUDIENCE = 'https://atlas.example';

export const VIEWER_CLIENT = 'viewer';

/**
 * An OIDC provider on loopback. `discovery` overrides fields of its document, and `isDown` makes it fail. Its code flow
 * signs in whoever `user` holds the claims of, at once. Codes and refresh tokens work once.
 */
export async function startProvider() {
  let key;
  const grants = new Map();

  function authorize(asked) {
    const back = new URL(asked.get('redirect_uri'));
    const isSound = asked.get('client_id') === VIEWER_CLIENT && asked.get('code_challenge_method') === 'S256';
    const code = crypto.randomUUID();
    grants.set(code, asked);
    const reply = isSound && provider.user ? { code } : { error: 'access_denied' };
    back.search = new URLSearchParams({ ...reply, state: asked.get('state') });
    return back.href;
  }

  async function tokensFor(form) {
    const isRenewal = form.get('grant_type') === 'refresh_token';
    const grant = form.get(isRenewal ? 'refresh_token' : 'code');
    const asked = grants.get(grant);
    grants.delete(grant);
    const isProven = () =>
      asked.get('code_challenge') === hash('sha256', form.get('code_verifier'), 'base64url') &&
      asked.get('redirect_uri') === form.get('redirect_uri');
    if (!asked || !provider.user || !(isRenewal || isProven())) return { error: 'invalid_grant' };
    const refresh_token = crypto.randomUUID();
    grants.set(refresh_token, asked);
    const claims = { azp: form.get('client_id'), scope: asked.get('scope'), ...provider.user };
    return { access_token: await provider.sign(claims), refresh_token };
  }

  const server = createServer(async (request, response) => {
    provider.requests++;
    const { pathname: url, searchParams } = new URL(request.url, issuer);
    if (url === '/realm/authorize') return response.writeHead(302, { location: authorize(searchParams) }).end();
    if (url === '/realm/token' && !provider.isDown) {
      const tokens = await tokensFor(new URLSearchParams(await text(request)));
      return response.writeHead(tokens.error ? 400 : 200).end(JSON.stringify(tokens));
    }
    const endpoints = { authorization_endpoint: `${issuer}/authorize`, token_endpoint: `${issuer}/token` };
    const body = {
      '/realm/.well-known/openid-configuration': {
        issuer,
        jwks_uri: `${issuer}/keys`,
        ...endpoints,
        ...provider.discovery,
      },
      '/realm/keys': { keys: [key.jwk] },
    }[url];
    response.writeHead(provider.isDown ? 502 : body ? 200 : 404).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${server.address().port}/realm`;
  const provider = {
    issuer,
    requests: 0,
    /** Replaces its only key. */
    async rotate() {
      const { publicKey, privateKey } = await generateKeyPair('ES256');
      key = { privateKey, jwk: { ...(await exportJWK(publicKey)), kid: crypto.randomUUID() } };
    },
    sign: (claims = {}, { alg = 'ES256', secret = key.privateKey } = {}) =>
      new SignJWT({ iss: issuer, aud: AUDIENCE, sub: 'u1', exp: Math.floor(Date.now() / 1000) + 600, ...claims })
        .setProtectedHeader({ alg, kid: key.jwk.kid })
        .sign(secret),
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
  await provider.rotate();
  return provider;
}
