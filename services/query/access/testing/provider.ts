import { once } from 'node:events';
import { createServer } from 'node:http';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';

export const AUDIENCE = 'https://atlas.example';

/** An OIDC provider on loopback. `discovery` overrides fields of its document, and `isDown` makes it fail. */
export async function startProvider() {
  let key;
  const server = createServer(({ url }, response) => {
    provider.requests++;
    const body = {
      '/realm/.well-known/openid-configuration': { issuer, jwks_uri: `${issuer}/keys`, ...provider.discovery },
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
