import { expect, test } from 'vitest';
import { Access } from './access.ts';
import { isBranchName, parseAddress, placeOf } from '../../contracts/address.ts';

const access = new Access(
  ['https://git.example/acme/', 'git@git.example:acme', 'file:///srv/git'],
  '\uFEFF# tokens\r\nhttps://git.example wide\r\n\r\nhttps://git.example/acme/shop bot narrow#1\r\n',
);

test.each([
  'https://git.example/acme/a.git',
  'HTTPS://GIT.example:443/acme/sub/a/',
  'ssh://git@git.example/acme/a',
  'git@git.example:acme/a.git',
  'file:///srv/git/my%20code',
])('%s is allowed', (url) => {
  expect(access.endpointOf(url).address.parts.length).toBeGreaterThan(1);
});

test.each([
  ['https://git.example.evil/acme/a', 'not an allowed'],
  ['https://git.example/acme-evil/a', 'not an allowed'],
  ['https://git.example:8443/acme/a', 'not an allowed'],
  ['http://git.example/acme/a', 'not an allowed'],
  ['file:///srv/gitx/a', 'not an allowed'],
  ['https://git.example/acme/../evil', 'plain path'],
  ['https://git.example/acme/%2e%2E/evil', 'plain path'],
  ['https://git.example/acme/..;/evil', 'plain path'],
  ['https://git.example/acme/a\\..\\..\\evil', 'plain path'],
  ['https://git.example/acme/a?token=hidden', 'plain path'],
  ['git@git.example:-oProxyCommand=x', 'plain path'],
  ['https://git.example/acme/a\nb', 'must look like'],
  ['ssh://-oProxyCommand=x/acme/a', 'must look like'],
  ['--upload-pack=x', 'must look like'],
  ['ext::sh', 'must look like'],
  ['git://git.example/acme/a', 'must look like'],
  ['C:/code/a', 'must look like'],
  ['https://hidden@git.example/acme/a', 'carries credentials'],
  ['https://git.example:hidden@evil.example/acme/a', 'carries credentials'],
  ['ssh://git:hidden@git.example/acme/a', 'carries credentials'],
  ['git:hidden@git.example:acme/a', 'carries credentials'],
])('%j is refused', (url, reason) => {
  expect(() => access.endpointOf(url)).toThrow(reason);
  expect(() => access.endpointOf(url)).not.toThrow('hidden');
});

test('the longest prefix gives the credentials', () => {
  const credentialOf = (url: string) => access.endpointOf(url).credential;
  expect(credentialOf('https://git.example/acme/shop.git')).toEqual(
    expect.objectContaining({ user: 'bot', token: 'narrow#1' }),
  );
  expect(credentialOf('https://git.example/acme/shop2')?.token).toBe('wide');
  expect(credentialOf('git@git.example:acme/shop')).toBeUndefined();
});

test('a bad line of credentials is named, and not quoted', () => {
  expect(() => new Access(['*'], '\nhidden')).toThrow(
    /^CODEATLAS_GIT_CREDENTIALS, line 2: expected URL-PREFIX \[USER\] TOKEN$/,
  );
  expect(() => new Access(['*'], 'hidden https://git.example')).toThrow(/^(?!.*hidden).*line 1/);
});

test('the forms of one URL name one place', () => {
  const forms = ['https://Git.example/Acme/a', 'git@git.example:acme/a.git', 'ssh://git@git.example:2222/acme/a.git/'];
  expect(forms.map((url) => placeOf(parseAddress(url)))).toEqual(Array(3).fill('git.example/acme/a'));
});

test('a branch is never an option or a refspec', () => {
  expect(['main', 'release/1.2', 'fix#7', 'größe'].every(isBranchName)).toBe(true);
  expect(['-x', 'a:b', 'a*', 'a..b', 'a b', 'a.lock', 'a/', 'a\n', 'HEAD'].filter(isBranchName)).toEqual([]);
});

test('a star allows any host, but no folder', () => {
  expect(new Access(['*']).endpointOf('git@other.example:a').address.hostname).toBe('other.example');
  expect(() => new Access(['*']).endpointOf('file:///srv/a')).toThrow('not an allowed');
  expect(new Access(['*', 'file:///']).endpointOf('file:///srv/a').address.url).toBe('file:///srv/a');
});
