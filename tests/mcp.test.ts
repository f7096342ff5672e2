import { readdirSync } from 'node:fs';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OldStdioTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OldHttpTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, test } from 'vitest';
import { folderWith, repositoryWith, SHOP, writeFiles } from './testing/folders.ts';
import { ask, connect, productIn } from './testing/product.ts';

const IDENTITY = { name: 'test', version: '1' };
const CLIENTS = [
  {
    kind: 'current',
    create: () => new Client(IDENTITY, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    Stdio: StdioClientTransport,
    Http: StreamableHTTPClientTransport,
  },
  { kind: 'old', create: () => new OldClient(IDENTITY), Stdio: OldStdioTransport, Http: OldHttpTransport },
];
const shop = repositoryWith(SHOP);
const toolNames = async (client) => (await client.listTools()).tools.map(({ name }) => name);

test.each(CLIENTS)(
  'a $kind client lists tools before any data is touched, then gets answers',
  async ({ create, Stdio }) => {
    const folder = repositoryWith(SHOP);
    const product = productIn(folder);
    const client = await connect(new Stdio(product.mcpCommand()), create());
    expect(await toolNames(client)).toContain('who_calls');
    expect(readdirSync(product.env.CODEATLAS_HOME)).toEqual([]);

    expect(await ask(client, 'who_calls', { function: 'addTax' })).toContain('src/cart.ts:5');
    writeFiles(folder, { 'src/quote.ts': "import { addTax } from './price.ts';\naddTax(1);\n" });
    expect(await ask(client, 'who_calls', { function: 'addTax' })).toContain('src/quote.ts:2');
  },
);

test.each(CLIENTS)('a $kind client chooses toolsets in the URL', async ({ create, Http }) => {
  const { url, token } = await productIn(shop).serve();
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  const open = (query) => connect(new Http(new URL(`${url}/mcp${query}`), { requestInit }), create());

  const core = await open('');
  expect(await ask(core, 'who_calls', { function: 'addTax' })).toContain('src/cart.ts:5');
  expect(await toolNames(core)).not.toContain('export_graph');
  const admin = await toolNames(await open('?toolsets=core,admin'));
  expect(admin).toEqual(expect.arrayContaining(['who_calls', 'export_graph']));
  expect(admin).not.toContain('switch_project');
  const refusal = await fetch(`${url}/mcp?toolsets=everything`, { ...requestInit, method: 'POST' });
  expect([refusal.status, await refusal.text()]).toEqual([400, expect.stringContaining('unknown toolset')]);
});

test('the default tools and the instructions fit what clients keep', async () => {
  const client = await productIn(shop).mcp();
  expect(Buffer.byteLength(JSON.stringify(await client.listTools()))).toBeLessThan(8000);
  expect(Buffer.byteLength(client.getInstructions())).toBeLessThan(2000);
  expect(client.getInstructions()).toMatch(/--toolsets.*graph \(.*admin \(/);
});

test('tool schemas change only on purpose, and hold nothing that model APIs refuse', async () => {
  const { tools } = await (await productIn(shop).mcp('--toolsets', 'all')).listTools();
  expect(tools.length).toBeLessThanOrEqual(128);
  for (const tool of tools) {
    expect(JSON.stringify(tool.inputSchema)).not.toMatch(/\\[pP]\{|\(\?<?[=!]|"(\$ref|prefixItems)":|"items":[^{]/);
    await expect(`${JSON.stringify(tool, null, 2)}\n`).toMatchFileSnapshot(`snapshots/${tool.name}.json`);
  }
  const kept = readdirSync(`${import.meta.dirname}/snapshots`);
  expect(tools.map(({ name }) => `${name}.json`)).toEqual(expect.arrayContaining(kept));
});

test('what is unknown is an ordinary answer, and a malformed call is an error', async () => {
  const client = await productIn(shop).mcp();
  expect(await ask(client, 'who_calls', { function: 'addTex' })).toContain('src/price.ts::addTax');
  expect(await ask(client, 'who_calls', { function: 'total' })).toContain('ambiguous');
  expect(await ask(client, 'who_calls', { function: 'total', repo: 'nowhere' })).toContain('nowhere');
  expect(await client.callTool({ name: 'who_calls', arguments: {} })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('function') }],
  });
  await expect(ask(client, 'remove_repo', { repo: 'shop' })).rejects.toThrow('No tool remove_repo');
});

test('an agent launched in the home folder is told how to go on, and can', async () => {
  const home = folderWith({ 'private.py': 'def secret(): pass\n' }, 'user');
  const client = await productIn(home, { env: { HOME: home, USERPROFILE: home } }).mcp();
  expect(await ask(client, 'query_codebase', { query: 'secret' })).toContain('switch_project');
  expect(await ask(client, 'switch_project', { path: `${home}/missing` })).toContain('missing');
  await ask(client, 'switch_project', { path: shop });
  expect(await ask(client, 'who_calls', { function: 'addTax' })).toContain('src/cart.ts:5');
  expect(await ask(client, 'list_repos')).not.toContain(home);
});

test('the root comes from the flag, then the variable', async () => {
  const other = folderWith({ 'a.py': 'a = 1\n' }, 'other');
  const product = productIn(folderWith(), { env: { CODEATLAS_ROOT: other } });
  expect(await ask(await product.mcp(), 'query_codebase', { query: 'a' })).toMatch(/^other /);
  expect(await ask(await product.mcp('--root', shop), 'query_codebase', { query: 'a' })).toMatch(/^shop /);
});

test('it writes nothing but protocol, and exits with its client', async () => {
  const { child, printed, ended } = productIn(shop).start('mcp');
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  send({
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: IDENTITY },
  });
  send({ method: 'notifications/initialized' });
  send({ id: 2, method: 'tools/call', params: { name: 'who_calls', arguments: { function: 'addTax' } } });
  await printed(/"id":2/);
  child.stdin.end();

  const { status, stdout } = await ended;
  expect(status).toBe(0);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).id),
  ).toEqual([1, 2]);
});
