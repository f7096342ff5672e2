import { once } from 'node:events';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { InMemoryTransport } from '@modelcontextprotocol/server';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startLocalDeployment } from '../cli/local-deployment.ts';
import { createClient } from '../client/index.ts';
import { Cancellation, Cancelled } from '../contracts/cancellation.ts';
import { CodeatlasError } from '../contracts/errors.ts';
import { createMcpHttpHandler } from '../services/mcp-gateway/http.ts';
import { createMcpServer } from '../services/mcp-gateway/server.ts';
import { createGate } from '../services/query/access/gate.ts';
import { createApp } from '../services/query/http/app.ts';
import { startHttpServer } from '../services/query/http/server.ts';
import { startModelServer } from '../services/summarizer/testing/model-server.ts';
import { useSettings } from '../services/summarizer/testing/settings.ts';
import { openSqliteStore } from '../adapters/sqlite/store.ts';
import { folderWith, repositoryWith, SHOP } from './testing/folders.ts';
import { eventually } from './testing/eventually.ts';
import { mcpOverHttp } from './testing/platform.ts';
import { productIn } from './testing/product.ts';

const TOKEN = 'a-token-for-the-tests-of-cancellation';
const IDENTITY = { name: 'test', version: '1' };
const QUESTION = { name: 'who_calls', arguments: { function: 'addTax' } };

describe('the work learns that its caller has gone', () => {
  /** Its calls end only when they are cancelled, which happens once one has begun. */
  function endlessWork() {
    const caller = new AbortController();
    let tell;
    const reason = new Promise((resolve) => (tell = resolve));
    const call = async (_name, _input, { signal }) => {
      const aborted = once(signal, 'abort');
      caller.abort();
      await aborted;
      tell(signal.reason);
      throw signal.reason;
    };
    return { call, reason, options: { signal: caller.signal } };
  }

  async function serve(call) {
    const store = await openSqliteStore(folderWith());
    const gate = createGate({ store, call, operatorTokens: [TOKEN] });
    const common = { call: gate.call, session: {}, version: '1' };
    const place = { host: '127.0.0.1', port: 0, publicHosts: [] };
    const routes = { '/mcp': createMcpHttpHandler({ ...common, toolsets: ['core'] }) };
    const server = await startHttpServer(
      place,
      createApp({ ...place, rightsOf: gate.rightsOf, api: { ...common, live: {} }, routes }),
    );
    onTestFinished(async () => {
      for (const part of [server, gate, store]) await part.close();
    });
    return server.url;
  }

  async function askOver(transport, options, settings?) {
    const client = new Client(IDENTITY, settings);
    onTestFinished(() => client.close());
    await client.connect(transport);
    await expect(client.callTool(QUESTION, options)).rejects.toThrow();
  }

  test('when an HTTP client hangs up', async () => {
    const { call, reason, options } = endlessWork();
    const client = createClient({ url: await serve(call), token: TOKEN });
    await expect(client.call('who_calls', QUESTION.arguments, options)).rejects.toThrow('aborted');
    expect(await reason).toBeInstanceOf(Cancelled);
  });

  async function gatewayTo(url) {
    const gateway = productIn(folderWith(), {
      env: { CODEATLAS_QUERY_URL: url, CODEATLAS_PORT: '0', CODEATLAS_METRICS_PORT: '0' },
    }).start('serve', 'mcp-gateway');
    onTestFinished(() => gateway.child.kill('SIGKILL'));
    return eventually(() => /"url":"([^"]+)"/.exec(gateway.seen.stdout + gateway.seen.stderr)[1]);
  }

  test.each([
    ['the server', (url) => url],
    ['a gateway', gatewayTo],
  ])('when an MCP client hangs up on %s', async (_, wayTo) => {
    const { call, reason, options } = endlessWork();
    const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
    const transport = new StreamableHTTPClientTransport(new URL(`${await wayTo(await serve(call))}/mcp`), {
      requestInit,
    });
    await askOver(transport, options, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
    expect(await reason).toBeInstanceOf(Cancelled);
  });

  test('but not once it has its answer, since prompts that outlast a call go on', async () => {
    const call = vi.fn(() => Promise.reject(new CodeatlasError('not_found', 'No such function.')));
    const client = await mcpOverHttp(`${await serve(call)}/mcp`, TOKEN);
    await client.callTool(QUESTION);
    // By then the server has closed all that belongs to the first call.
    await client.ping();
    expect(call.mock.calls[0][2].signal.aborted).toBe(false);
  });

  test('from notifications/cancelled', async () => {
    const { call, reason, options } = endlessWork();
    const [near, far] = InMemoryTransport.createLinkedPair();
    const rights = async () => ({ scope: 'read', kind: 'agent', is_restricted: false });
    await createMcpServer({ call, rights, toolsets: ['core'], session: {}, version: '1' }, 'stdio').connect(far);
    await askOver(near, options);
    expect(await reason).toBeInstanceOf(Cancelled);
  });
});

test('a cancelled call stops searching and asking, loses no paid reply, and finishes a write', async () => {
  const models = await startModelServer();
  onTestFinished(models.close);
  useSettings({ ...models.env(), CODEATLAS_MODEL_CONCURRENCY: '1' });
  const folder = repositoryWith(SHOP);
  const { call, bus, close } = await startLocalDeployment({ home: folderWith(), watch: 'off' });
  onTestFinished(close);
  const ask = (name, input, { signal } = {}) => call(name, input, { folder, signal });
  const gone = new Cancellation();
  gone.cancel();

  await ask('add_annotation', { target: 'addTax', text: 'Ask finance first.' }, gone);
  expect(JSON.stringify(await ask('list_annotations', {}))).toContain('Ask finance first.');

  const requests = vi.spyOn(bus, 'request');
  for (const [name, input] of [
    ['search_text', { pattern: 'add.ax', regex: true }],
    ['get_related', { target: 'addTax', to: 'Cart.total' }],
    ['search_structure', { pattern: 'addTax($A)' }],
    ['get_pattern_evidence', { near: 'src', pattern: 'addTax($A)' }],
  ])
    await expect(ask(name, input, gone), name).rejects.toBeInstanceOf(Cancelled);
  const subjects = requests.mock.calls.map(([subject]) => subject);
  expect(subjects).toContain('sentinel.operation');
  expect(subjects).not.toContain('parser.match');

  const leaving = new Cancellation();
  models.respond = () => void leaving.cancel();
  await expect(ask('generate_docs', {}, leaving)).rejects.toBeInstanceOf(Cancelled);
  expect(models.requests).toHaveLength(1);
  await ask('generate_docs', {});
  const sent = models.requests.map(({ material }) => material);
  expect(sent.length).toBeGreaterThan(1);
  expect(sent).toEqual([...new Set(sent)]);
});
