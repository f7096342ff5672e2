import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startGitServer } from '../../adapters/git/testing/server.ts';
import { createClient } from '../../client/index.ts';
import { isTool } from '../../contracts/operation.ts';
import { OPERATIONS } from '../../contracts/operations/registry.ts';
import { startStack } from '../../scripts/stack/stack.mjs';
import { commitAll, folderWith, git, repositoryWith, SHOP, writeFiles } from '../testing/folders.ts';
import { behindTls, listen, privateCertificates, startProxy } from '../testing/network.ts';
import { eventually, finished, mcpOverHttp, remoteProductIn, STARTING } from '../testing/platform.ts';
import { ask, productIn } from '../testing/product.ts';

const shop = repositoryWith(SHOP);
const certificates = privateCertificates();
const host = await startGitServer();
const proxy = await startProxy();
const url = host.push(shop, 'shop');

let stack, api;
beforeAll(async () => {
  const env = { CODEATLAS_INDEX_JOBS: '1', CODEATLAS_LOG_LEVEL: 'debug', GIT_SSL_CAINFO: certificates.caFile };
  stack = await startStack({ ingests: 2, env: { ...env, ...proxy.env, HTTP_PROXY: undefined } });
  api = createClient({ url: stack.queryUrl, token: stack.token });
  await add(url);
  await add(host.push(repositoryWith({ 'a.py': 'def elsewhere(): pass\n' }), 'other'));
}, STARTING);
afterAll(() => Promise.all([stack?.stop(), host.close()]));

const add = async (url) => finished(api, (await api.call('add_repo', { url })).job);

describe('tokens', () => {
  const statusOf = async (address, token, body = {}) => {
    const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    if (token) headers.authorization = `Bearer ${token}`;
    return (await fetch(address, { method: 'POST', headers, body: JSON.stringify(body) })).status;
  };

  test('every call needs a valid one', async () => {
    const request = (method) => ({ jsonrpc: '2.0', id: 1, method, params: { name: 'list_repos' } });
    for (const token of [undefined, `${stack.token}x`, stack.webhookSecret]) {
      for (const { name } of OPERATIONS) expect(await statusOf(`${stack.queryUrl}/v1/${name}`, token)).toBe(401);
      for (const method of ['initialize', 'tools/list', 'tools/call']) {
        expect(await statusOf(stack.mcpUrl, token, request(method))).toBe(401);
      }
    }
    expect(await statusOf(stack.mcpUrl, stack.readToken, request('tools/list'))).toBe(200);
  });

  test('a read token can call no other operation, and is offered none', async () => {
    const namesOf = (scope) => OPERATIONS.filter((each) => each.scope === scope).map(({ name }) => name);
    for (const name of [...namesOf('write'), ...namesOf('admin')]) {
      expect(await statusOf(`${stack.queryUrl}/v1/${name}`, stack.readToken, { repo: 'shop' })).toBe(403);
    }
    const overStdio = await remoteProductIn(shop, stack, { CODEATLAS_TOKEN: stack.readToken }).mcp('--toolsets', 'all');
    for (const client of [await mcpOverHttp(stack.mcpUrl, stack.readToken), overStdio]) {
      const offered = (await client.listTools()).tools.map(({ name }) => name);
      expect(offered.filter((name) => name !== 'switch_project')).toEqual(
        OPERATIONS.filter((each) => each.scope === 'read' && isTool(each)).map(({ name }) => name),
      );
      await expect(client.callTool({ name: 'remove_repo', arguments: { repo: 'shop' } })).rejects.toThrow('No tool');
      expect(await ask(client, 'who_calls', { function: 'addTax', repo: 'shop' })).toContain('src/cart.ts:5');
    }
  });
});

describe('with --remote', () => {
  const checkoutOf = (origin) => {
    const folder = repositoryWith(SHOP, 'clone');
    git(folder, 'remote', 'add', 'origin', origin);
    return folder;
  };

  test.each([url, url.replace('//', '//me:hush@').replace(/\.git$/, ''), 'git@127.0.0.1:shop.git'])(
    'the origin of a checkout picks the repository: %#',
    async (origin) => {
      const { output } = remoteProductIn(join(checkoutOf(origin), 'src'), stack);
      expect(await output('architecture')).toMatch(/^shop .*fresh\n/);
    },
  );

  test('no other repository answers for a checkout that is not indexed', async () => {
    const { run, output } = remoteProductIn(checkoutOf(`${host.url.replace('//', '//me:hush@')}/unknown.git`), stack);
    expect(await output('architecture')).toMatch(/^clone /);
    const { status, stderr } = await run('summarize');
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(`not index ${host.url}/unknown`) });
    expect(await output('callers', 'addTax', '--repo', 'shop')).toMatch(/^shop .*src\/cart\.ts:5/s);
  });

  test('an MCP session starts in its checkout, and can switch', async () => {
    const folder = checkoutOf(url);
    const client = await remoteProductIn(folder, stack).mcp();
    expect(await ask(client, 'get_source', { path: join(folder, 'src/price.ts') })).toContain('net * 1.2');
    expect(await ask(client, 'switch_project', { path: 'other' })).toMatch(/^Project other /);
    expect(await ask(client, 'query_codebase', { query: 'elsewhere' })).toContain('a.py');
  });

  test('a local repository can be added, and is then the default in its folder', async () => {
    const { output } = remoteProductIn(repositoryWith(SHOP, 'mine'), stack);
    expect(await output('add', '.', '--wait')).toMatch(/^Added mine \(file:.*\n.*done, indexed/);
    expect(await output('architecture')).toMatch(/^mine /);
  });

  test('a private CA and a proxy serve the CLI, the gateway and git', async () => {
    const [secureQuery, secureHost] = await Promise.all(
      [stack.queryUrl, host.url].map((to) => behindTls(to, certificates)),
    );
    const trusting = { ...proxy.env, NODE_EXTRA_CA_CERTS: certificates.caFile };
    const tunnelsOf = async (work) => {
      proxy.tunnels.length = 0;
      await work();
      return [...new Set(proxy.tunnels)].map((place) => `https://${place}`);
    };
    const repos = (env) => remoteProductIn(shop, stack, { CODEATLAS_REMOTE: secureQuery, ...env }).output('repos');

    expect(await tunnelsOf(() => repos(trusting))).toEqual([secureQuery]);
    expect(await tunnelsOf(() => repos({ ...trusting, NO_PROXY: 'localhost' }))).toEqual([]);
    expect(await tunnelsOf(() => repos({ ...trusting, CODEATLAS_REMOTE: stack.queryUrl }))).toEqual([]);
    await expect(repos(proxy.env)).rejects.toThrow(/Cannot reach .*certificate/);

    host.push(shop, 'far');
    expect(await tunnelsOf(() => add(`${secureHost}/far.git`))).toEqual([secureHost]);

    const gateway = stack.launch('mcp-gateway', { ...trusting, CODEATLAS_QUERY_URL: secureQuery });
    expect(await tunnelsOf(() => gateway.untilReady())).toEqual([secureQuery]);
    expect(await ask(await mcpOverHttp(`${gateway.url}/mcp`, stack.token), 'list_repos')).toContain('far');
    await gateway.stop();
  });
});

test('a trace passes from the gateway to query', async () => {
  const trace = 'ab'.repeat(16);
  const client = await mcpOverHttp(stack.mcpUrl, stack.token, { traceparent: `00-${trace}-${'cd'.repeat(8)}-01` });
  await ask(client, 'get_status', { repo: 'shop' });
  for (const name of ['mcp-gateway', 'query']) {
    expect(stack.processes[name].entries().filter(({ trace_id }) => trace_id === trace)).toMatchObject([
      { operation: 'get_status' },
    ]);
  }
});

test('a signed webhook brings a push into the answers', async () => {
  const folder = repositoryWith(SHOP);
  const clone_url = host.push(folder, 'busy');
  await add(clone_url);
  writeFiles(folder, { 'src/quote.ts': "import { addTax } from './price.ts';\nexport const quote = addTax(1);\n" });
  commitAll(folder);
  host.push(folder, 'busy');
  const body = JSON.stringify({ ref: 'refs/heads/main', repository: { clone_url } });
  const signature = `sha256=${createHmac('sha256', stack.webhookSecret).update(body).digest('hex')}`;
  const headers = { 'x-github-event': 'push', 'x-hub-signature-256': signature };
  const { jobs } = await (await fetch(`${stack.webhookUrl}/github`, { method: 'POST', headers, body })).json();
  await finished(api, { id: jobs[0] });
  expect(await api.text('who_calls', { function: 'addTax', repo: 'busy' })).toContain('src/quote.ts:2');
});

test('two ingest replicas share the work, and one that stops hands its job back', async () => {
  const replicas = [stack.processes.ingest, stack.processes['ingest-2']];
  const names = ['left', 'right'];
  const asked = new Set();
  let release;
  const released = new Promise((resolve) => (release = resolve));
  // Each replica has one place for a first index, so two at once take both.
  host.intercept = ({ url }) => (asked.add(url.split('.')[0]), released);
  const { added } = await api.call('add_repos', { list: names.map((name) => host.push(shop, name)).join('\n') });
  await eventually(() => expect([...asked].sort()).toEqual(['/left', '/right']));

  expect(await replicas[1].stop()).toBe(0);
  release();
  const jobs = await Promise.all(added.map(({ job }) => finished(api, job)));
  expect(jobs.map(({ attempts }) => attempts).sort()).toEqual([1, 2]);
  expect(replicas[0].output()).toMatch(/"repo":"left"[^]*"repo":"right"|"repo":"right"[^]*"repo":"left"/);
});

test('a file that crashes the parser costs that file alone', async () => {
  const folder = repositoryWith({ ...SHOP, 'src/poison.ts': `x = ${'[\n'.repeat(100_000)}` }, 'poisoned');
  await add(host.push(folder, 'poisoned'));
  const { incomplete } = await api.call('get_status', { repo: 'poisoned' });
  expect(incomplete).toMatchObject([{ path: 'src/poison.ts', reason: expect.stringContaining('crashed') }]);
  expect(await api.text('who_calls', { function: 'addTax', repo: 'poisoned' })).toContain('src/cart.ts:5');
  expect(await remoteProductIn(folder, stack).output('export', '--repo', 'poisoned')).toBe(
    await productIn(folder).output('export'),
  );
});

test('--wait fails with its job', async () => {
  const { status, stdout } = await remoteProductIn(folderWith(), stack).run('add', url, '--branch', 'none', '--wait');
  expect({ status, stdout }).toEqual({ status: 1, stdout: expect.stringMatching(/failed, .*none/) });
});

test('a stopping server finishes the answer under way, and exits', async () => {
  const held = createServer(async (request, response) => {
    response.setHeader('content-type', 'application/json');
    if (request.method === 'GET') return void response.end('{"scope":"read"}');
    await text(request);
    held.emit('asked', () => response.end('{"repositories":[],"page":{"total":0,"offset":0,"count":0}}'));
  });
  const gateway = stack.launch('mcp-gateway', { CODEATLAS_QUERY_URL: `http://127.0.0.1:${await listen(held)}` });
  await gateway.untilReady();
  const answer = ask(await mcpOverHttp(`${gateway.url}/mcp`, stack.token), 'list_repos');
  const [reply] = await once(held, 'asked');
  const ended = gateway.stop();
  await eventually(async () => expect(await gateway.status('/readyz')).toBe(503));
  reply();
  expect(await answer).toContain('No repository');
  expect(await ended).toBe(0);
  expect(gateway.output()).toContain('The service has stopped.');
});

test('without query the gateway answers 503, and all stop cleanly with no secret in a log', async () => {
  expect(await stack.processes.query.stop()).toBe(0);
  // The gateway trusts a token that it has just checked for a moment longer.
  await eventually(async () => {
    const response = await fetch(stack.mcpUrl, { method: 'POST', headers: { authorization: `Bearer ${stack.token}` } });
    expect([response.status, (await response.json()).error.code]).toEqual([503, 'unavailable']);
  });
  expect(await stack.processes['mcp-gateway'].status('/readyz')).toBe(503);

  const { token, readToken, webhookSecret, env } = stack;
  const secrets = [token, readToken, webhookSecret, env.CODEATLAS_NATS_PASSWORD, env.CODEATLAS_NEO4J_PASSWORD, 'hush'];
  for (const service of Object.values(stack.processes)) {
    expect(await service.stop()).toBe(0);
    const log = readFileSync(service.logFile, 'utf8');
    expect(service.entries().at(-1).message).toBe('The service has stopped.');
    for (const secret of secrets) expect(log).not.toContain(secret);
  }
});
