import { afterAll, beforeAll, expect, test } from 'vitest';
import { createClient } from '../client/index.ts';
import { AUDIENCE, startProvider } from '../services/query/access/testing/provider.ts';
import { folderWith, repositoryWith, SHOP } from './testing/folders.ts';
import { mcpOverHttp } from './testing/platform.ts';
import { ask, productIn } from './testing/product.ts';

const provider = await startProvider();
afterAll(() => provider.close());
const env = {
  CODEATLAS_OIDC_ISSUER: provider.issuer,
  CODEATLAS_OIDC_AUDIENCE: AUDIENCE,
  CODEATLAS_PUBLIC_HOSTS: 'atlas.example',
};
const product = productIn(repositoryWith(SHOP), { env });

let url, operator;
const issue = async (options) => (await operator.call('issue_token', { person: 'clerk', ...options })).secret;
const post = (path, token) =>
  fetch(url + path, { method: 'POST', headers: token ? { authorization: `Bearer ${token}` } : {} });

beforeAll(async () => {
  const server = await product.serve();
  url = server.url;
  operator = createClient(server);
  await operator.call('index_repository', {});
  await operator.call('save_team', { name: 'sales', groups: ['Sales Team'], group_scope: 'write' });
  await operator.call('save_grant', { team: 'sales', repo: 'shop', level: 'metadata' });
  await operator.call('save_person', { name: 'clerk', join: ['sales'] });
});

test('a token is offered the same tools over stdio and HTTP: those that it may call', async () => {
  const toolsOf = async (token) => {
    const remote = productIn(folderWith(), { env: { CODEATLAS_REMOTE: url, CODEATLAS_TOKEN: token } });
    const clients = await Promise.all([remote.mcp('--toolsets', 'all'), mcpOverHttp(`${url}/mcp`, token)]);
    const [overStdio, overHttp] = await Promise.all(
      clients.map(async (client) => (await client.listTools()).tools.map(({ name }) => name)),
    );
    expect(overStdio.filter((name) => name !== 'switch_project')).toEqual(overHttp);
    for (const client of clients)
      expect(await ask(client, 'get_my_access')).toMatch(/^clerk \(agent\)[^]*shop: metadata/);
    return ['who_calls', 'save_project', 'remove_repo', 'issue_token'].filter((name) => overHttp.includes(name));
  };
  expect(await toolsOf(await issue())).toEqual(['who_calls']);
  expect(await toolsOf(await issue({ kind: 'person', scope: 'admin' }))).toEqual(['who_calls', 'save_project']);
});

test('past its rate a token gets 429 and Retry-After, and others go on', async () => {
  const token = await issue({ calls_per_minute: 2 });
  const responses = [];
  for (const each of [token, token, token, await issue()]) responses.push(await post('/v1/list_repos', each));
  expect(responses.map(({ status }) => status)).toEqual([200, 200, 429, 200]);
  expect(responses[2].headers.get('retry-after')).toMatch(/^([1-5]?\d|60)$/);
  expect(await ask(await mcpOverHttp(`${url}/mcp`, token), 'list_repos')).toContain('2 calls a minute');
  expect((await post('/v1/list_teams', await issue())).status).toBe(403);
});

test("a client without a token is led to the provider, whose JWT has its groups' rights", async () => {
  const challenge = (await post('/mcp')).headers.get('www-authenticate');
  const metadata = await (await fetch(/resource_metadata="(.*?)"/.exec(challenge)[1])).json();
  expect(metadata).toMatchObject({ resource: `${url}/mcp`, authorization_servers: [provider.issuer] });
  expect((await post('/mcp', await provider.sign({ aud: 'mail' }))).headers.get('www-authenticate')).toContain(
    'invalid_token',
  );

  const accessOf = async (claims) => ask(await mcpOverHttp(`${url}/mcp`, await provider.sign(claims)), 'get_my_access');
  const scope = 'codeatlas:admin';
  expect(await accessOf({ groups: ['Sales Team'], scope })).toMatch(/scope write, teams: sales[^]*shop: metadata/);
  expect(await accessOf({ groups: ['sales'], email: 'clerk', scope })).toMatch(/scope read, teams: none[^]*Sees 0/);
});
