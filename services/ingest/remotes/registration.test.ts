import { expect, onTestFinished, test, vi } from 'vitest';
import { listen, startPlatform } from './testing/platform.ts';

const LOGIN = { user: 'deploy', token: 'api-token' };

test('a list as people save it registers its good lines, and names the bad ones', async () => {
  const { project, host, text, call } = await startPlatform({ works: false });
  const [shop, other] = [project('acme/shop').url, project('other/shop').url];
  const secretive = shop.replace('//', '//me:hidden@');
  const lines = [
    `\uFEFF${shop}`,
    '',
    '# all of them',
    `  ${other}\t# too`,
    `${shop} main stable`,
    shop.slice(0, -4),
    secretive,
  ];
  const list = [...lines, 'shop', `${other} -x`, `${other} a b c`, `${host.create('third')} HEAD shop`].join('\r\n');
  const answer = await text('add_repos', { list });
  expect(
    answer
      .replace(/:\w{10} .*: done.*/g, '')
      .split('\n')
      .map((line) => line.slice(0, 46)),
  ).toEqual([
    'Added 3 repositories; 1 already registered',
    'Job shop',
    'Job other/shop',
    'Job stable',
    '',
    'Refused 5:',
    'line 7: The URL carries credentials. Take them',
    'line 8: The URL must look like https://host/pa',
    'line 9: The branch is not a name that git allo',
    'line 10: Expected URL [BRANCH [NAME]]',
    'line 11: Another repository is already named s',
  ]);
  expect(answer).not.toContain('hidden');
  expect(await call('add_repo', { url: other })).toMatchObject({ name: 'other/shop', is_new: false });
  await expect(call('add_repo', { url: other, name: 'x' })).rejects.toThrow('already registered as other/shop');
  await expect(call('add_repo', { url: other, name: '../x' })).rejects.toThrow('A name has');
  await expect(call('add_repos', {})).rejects.toThrow('Give one of');
});

test('the list finds a remote by its name in any case, as questions do', async () => {
  const { project, call, header } = await startPlatform();
  await project('Shop').add();
  expect((await header('sHOP')).name).toBe('Shop');
  expect((await call('list_repos', { repo: 'sHOP' })).repositories).toMatchObject([{ name: 'Shop' }]);
});

test('a GitHub organisation is read page by page, through a rate limit', async () => {
  const { host, call } = await startPlatform({}, { login: LOGIN });
  const repo = (name: string, more = {}) => ({
    full_name: `acme/${name}`,
    clone_url: host.create(`acme/${name}`),
    fork: false,
    archived: false,
    ...more,
  });
  const pages = [
    [repo('one'), repo('old', { archived: true }), repo('blocked', { disabled: true })],
    [
      repo('copy', { fork: true }),
      repo('two'),
      repo('far', { clone_url: `${host.url.replace('http', 'https')}/far.git` }),
    ],
  ];
  let isLimited = true;
  host.intercept = ({ url, headers }, response) => {
    if (!url!.startsWith('/api/')) return;
    if (headers.authorization !== `Bearer ${LOGIN.token}`) return response.writeHead(401).end();
    const next = `${host.url}/api/v3/organizations/7/repos?page=2`;
    if (url!.startsWith('/api/v3/orgs/acme/repos?')) {
      return response
        .writeHead(200, { link: `<${next}>; rel="next", <${next}>; rel="last"` })
        .end(JSON.stringify(pages[0]));
    }
    if (!isLimited) return response.end(JSON.stringify(pages[1]));
    isLimited = false;
    response.writeHead(403, { 'x-ratelimit-remaining': 0, 'x-ratelimit-reset': Math.floor(Date.now() / 1000) }).end();
  };
  const search = { github: 'acme', base_url: `${host.url}/` };
  expect(await call('add_repos', search)).toMatchObject({
    added: [{ name: 'one' }, { name: 'two' }],
    left_out: 3,
    refused: [{ entry: 'acme/far', reason: expect.stringContaining('not an allowed remote') }],
  });
  expect(await call('add_repos', { ...search, forks: true, archived: true })).toMatchObject({
    added: [{ name: 'old' }, { name: 'copy' }],
    known: 2,
  });
});

test('a GitLab group includes its subgroups, but not what is only shared with it', async () => {
  const { host, call } = await startPlatform();
  const project = (path: string, more = {}) => ({
    path_with_namespace: path,
    http_url_to_repo: host.create(path),
    archived: false,
    marked_for_deletion_on: null,
    repository_access_level: 'enabled',
    ...more,
  });
  host.intercept = ({ url }, response) => {
    const { pathname, searchParams } = new URL(url!, host.url);
    if (pathname !== '/api/v4/groups/acme%2Fweb/projects') return;
    const projects = [project('acme/web/one'), project('acme/web/copy', { forked_from_project: { id: 1 } })];
    projects.push(project('acme/web/tickets', { repository_access_level: 'disabled' }));
    projects.push(project('acme/web/deleted', { marked_for_deletion_on: '2026-01-01' }));
    if (searchParams.get('include_subgroups') === 'true') projects.push(project('acme/web/deep/two'));
    if (searchParams.get('with_shared') !== 'false') projects.push(project('other/shared'));
    response.end(JSON.stringify(projects));
  };
  expect(await call('add_repos', { gitlab: 'acme/web/', base_url: host.url })).toMatchObject({
    added: [{ name: 'one' }, { name: 'two' }],
    left_out: 3,
  });
});

test('a listing that fails says why, registers nothing and goes nowhere else', async () => {
  const { host, call, store } = await startPlatform();
  const visits: unknown[] = [];
  const elsewhere = await listen((request, response) => (visits.push(request.url), response.end('[]')));
  const page = JSON.stringify([{ full_name: 'acme/one', clone_url: host.create('acme/one'), fork: false }]);
  for (const [status, headers, body, says] of [
    [429, { 'retry-after': '600' }, '', 'try again in 600 s'],
    [429, { 'retry-after': '29' }, '', 'try again in 29 s'],
    [403, {}, '{"message": "You have exceeded a secondary rate limit."}', 'try again in 60 s'],
    [403, {}, '{"message": "Protected by SAML\\nenforcement."}', 'It says: Protected by SAML enforcement.'],
    [401, {}, '{"error": "invalid_token", "error_description": "Token is expired."}', 'It says: Token is expired.'],
    [400, {}, '{"message": {"id": ["is odd"]}, "error": "id is invalid"}', 'It says: id is invalid'],
    [404, {}, '', 'it does not exist, or it needs a token'],
    [302, { location: elsewhere }, '', 'redirects elsewhere'],
    [200, { link: `<${elsewhere}>; rel="next"` }, page, 'on another server'],
    [200, {}, '<html>', 'not a list of repositories'],
  ] as const) {
    host.intercept = (_, response) => response.writeHead(status, headers).end(body);
    await expect(call('add_repos', { github: 'acme', base_url: host.url })).rejects.toThrow(says);
  }
  await expect(call('add_repos', { github: 'acme', base_url: elsewhere })).rejects.toThrow('not an allowed remote');
  expect([visits, await store.repositories()]).toEqual([[], []]);
});

test('the waits of a listing count together', async () => {
  const { host, call } = await startPlatform();
  const waits = [1, 10];
  host.intercept = (_, response) => response.writeHead(429, { 'retry-after': waits.shift() ?? 0 }).end();
  await expect(call('add_repos', { github: 'acme', base_url: host.url })).rejects.toThrow('try again in 10 s');
});

test('a listing goes through the proxy that the standard variable names', async () => {
  const { host, call } = await startPlatform();
  const asked: unknown[] = [];
  const proxy = await listen(
    () => {},
    (request, socket) => (asked.push(request.url), socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')),
  );
  vi.stubEnv('http_proxy', proxy).stubEnv('no_proxy', '').stubEnv('NO_PROXY', '');
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(call('add_repos', { github: 'acme', base_url: host.url })).rejects.toThrow('Cannot list');
  expect([asked, host.requests]).toEqual([[new URL(host.url).host], []]);
});
