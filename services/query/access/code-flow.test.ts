import { afterAll, expect, test } from 'vitest';
import { codeFlow } from './code-flow.ts';
import { AUDIENCE, startProvider, VIEWER_CLIENT } from './testing/provider.ts';

const BACK = 'http://127.0.0.1:7420/';
const provider = Object.assign(await startProvider(), { user: { sub: 'clerk' } });
afterAll(() => provider.close());
const flow = codeFlow({ issuer: provider.issuer, audience: AUDIENCE, client: VIEWER_CLIENT, scopes: 'openid', fetch });

async function visitProvider() {
  const { url, state, verifier } = await flow.start(BACK);
  const reply = new URL((await fetch(url, { redirect: 'manual' })).headers.get('location')).searchParams;
  expect(reply.get('state')).toBe(state);
  expect(url).not.toContain(verifier);
  return { code: reply.get('code'), verifier };
}

test('a code gives tokens only with its own verifier, and a refresh token gives the next', async () => {
  const [one, other] = [await visitProvider(), await visitProvider()];
  await expect(flow.finish(BACK, other.code, one.verifier)).rejects.toMatchObject({ code: 'unauthorized' });
  const { token, refresh_token } = await flow.finish(BACK, one.code, one.verifier);
  expect((await flow.renew(refresh_token)).token).not.toBe(token);
  await expect(flow.renew(refresh_token)).rejects.toThrow('The provider refused: invalid_grant');
});

test('a provider that is down or names a plain address is an outage, which signs nobody out', async () => {
  provider.discovery = { authorization_endpoint: 'javascript:void 0' };
  await expect(flow.start(BACK)).rejects.toThrow('its authorization_endpoint is not HTTPS');
  provider.isDown = true;
  await expect(flow.renew('any')).rejects.toMatchObject({ code: 'unavailable' });
});
