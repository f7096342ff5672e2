import { generateKeyPair, UnsecuredJWT } from 'jose';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { jwtVerifier } from './oidc.ts';
import { AUDIENCE, startProvider } from './testing/provider.ts';

const provider = await startProvider();
afterAll(() => provider.close());
afterEach(() => {
  vi.useRealTimers();
  Object.assign(provider, { isDown: false, discovery: undefined });
});

const verifier = (more) =>
  jwtVerifier({
    issuer: provider.issuer,
    audience: AUDIENCE,
    groupsClaim: 'groups',
    peopleClients: ['viewer'],
    fetch,
    ...more,
  });
const verify = verifier();
const now = () => Math.floor(Date.now() / 1000);

test("a JWT is an agent's that may read, unless its claims say more", async () => {
  expect(await verify(await provider.sign())).toMatchObject({
    actor: { kind: 'agent', name: 'u1' },
    groups: [],
    scope: 'read',
  });
  const claims = { azp: 'viewer', email: 'clerk@example.com', groups: ['a', 7], scope: 'openid codeatlas:write admin' };
  expect(await verify(await provider.sign(claims))).toMatchObject({
    actor: { kind: 'person', name: 'clerk@example.com' },
    groups: ['a'],
    scope: 'write',
  });
});

test.each([
  ['realm_access.roles', { realm_access: { roles: ['a'] } }],
  ['https://example.com/groups', { 'https://example.com/groups': 'a' }],
])('groups can come from the claim %s', async (groupsClaim, claims) => {
  expect((await verifier({ groupsClaim })(await provider.sign(claims))).groups).toEqual(['a']);
});

test.each([
  ['another issuer', () => provider.sign({ iss: `${provider.issuer}2` }), '"iss"'],
  ['another audience', () => provider.sign({ aud: 'mail' }), '"aud"'],
  ['a past expiry', () => provider.sign({ exp: now() - 60 }), '"exp"'],
  ['no expiry', () => provider.sign({ exp: undefined }), '"exp"'],
  ['a later start', () => provider.sign({ nbf: now() + 60 }), '"nbf"'],
  ['another key', async () => provider.sign({}, { secret: (await generateKeyPair('ES256')).privateKey }), 'signature'],
  ['a shared secret', () => provider.sign({}, { alg: 'HS256', secret: new Uint8Array(32) }), '"alg"'],
  [
    'no signature',
    () => new UnsecuredJWT({ iss: provider.issuer, aud: AUDIENCE, sub: 'u1', exp: now() + 60 }).encode(),
    '"alg"',
  ],
  ['no sense', () => 'a.b.c', 'not valid'],
])('one with %s is refused', async (_, make, cause) => {
  await expect(verify(await make())).rejects.toMatchObject({
    code: 'unauthorized',
    message: expect.stringContaining(cause),
  });
});

test('a new key is fetched, but not for every unknown one, and the old one ends', async () => {
  const check = verifier();
  const old = await provider.sign();
  await check(old);
  await provider.rotate();
  const { requests } = provider;
  await expect(check(await provider.sign())).rejects.toMatchObject({ code: 'unauthorized' });
  expect(provider.requests).toBe(requests);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 11_000 });
  expect((await check(await provider.sign())).subject).toBe('u1');
  await expect(check(old)).rejects.toMatchObject({ code: 'unauthorized' });
});

test('a provider that is down is an outage, which ends', async () => {
  const check = verifier();
  const jwt = await provider.sign();
  provider.isDown = true;
  await expect(check(jwt)).rejects.toMatchObject({ code: 'unavailable', message: expect.stringContaining('502') });
  provider.isDown = false;
  await vi.waitFor(() => check(jwt), 90_000);
});

test('a discovery document of another issuer is not followed', async () => {
  provider.discovery = { issuer: `${provider.issuer}2` };
  await expect(verifier()(await provider.sign())).rejects.toThrow('names the issuer');
});
