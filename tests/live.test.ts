import { beforeAll, expect, test } from 'vitest';
import { createClient } from '../client/index.ts';
import { toolCall, watchEvents } from './testing/events.ts';
import { repositoryWith, SHOP, writeFiles } from './testing/folders.ts';
import { mcpOverHttp } from './testing/platform.ts';
import { ask, productIn } from './testing/product.ts';

const shop = repositoryWith(SHOP);
const product = productIn(shop);
let server, api;
beforeAll(async () => {
  server = await product.serve();
  api = createClient(server);
  await api.call('get_status', {});
});

test("another process's tool calls arrive with their nodes and sizes, and are kept", async () => {
  const { hears, events } = await watchEvents(api);
  const mcp = await product.mcp();
  const text = await ask(mcp, 'who_calls', { function: 'addTax' });
  await ask(mcp, 'who_calls', { function: 'addTaxes' });
  await ask(mcp, 'who_calls', { function: 'addTax', repo: 'nowhere' });
  await api.call('who_calls', { function: 'total' });
  await hears(toolCall({ outcome: 'not_found' }));

  const calls = events.filter(({ type }) => type === 'tool_call').map(({ call }) => call);
  const nodes = [
    { repo: 'shop', id: 'src/price.ts::addTax', path: 'src/price.ts' },
    { repo: 'shop', id: 'src/cart.ts::Cart.total', path: 'src/cart.ts' },
  ];
  expect(calls).toMatchObject([
    { tool: 'who_calls', outcome: 'ok', bytes: Buffer.byteLength(text), repos: ['shop'], nodes },
    { outcome: 'missed', nodes: [] },
    { outcome: 'not_found', repos: [] },
  ]);
  expect((await api.call('list_tool_calls', { limit: 2 })).calls).toEqual([calls[2], calls[1]]);

  await ask(mcp, 'get_impact', { target: 'addTax' });
  await hears(toolCall({ tool: 'get_impact', nodes: expect.arrayContaining(nodes) }));
});

test('an edit and a record from another process arrive, and reading announces nothing', async () => {
  const { hears, events } = await watchEvents(api);
  writeFiles(shop, { 'src/new.ts': 'export const fresh = 1;\n' });
  await hears({ type: 'changed', what: 'graph', repo: 'shop' });
  await product.output('decision', 'propose', 'Tax', '--behaviour', 'Once');
  await hears({ type: 'changed', what: 'records', repo: 'shop' });

  // Screens read again after each change, so a read that announced one would never end.
  const reads = ['get_architecture', 'get_decisions', 'list_findings', 'get_review', 'list_alignment_checks'];
  for (const round of ['first', 'second']) {
    events.length = 0;
    for (const name of reads) await api.call(name, {});
    await api.call('save_team', { name: round });
    await hears({ type: 'changed', what: 'access' });
  }
  expect(events.filter(({ type }) => type !== 'alive')).toHaveLength(1);
});

test('a stream needs a token, tells of MCP over HTTP, and ends with its token', async () => {
  await expect(
    createClient({ ...server, token: 'wrong' })
      .events()
      .next(),
  ).rejects.toThrow('The token is wrong');
  await api.call('save_team', { name: 'all' });
  await api.call('save_grant', { team: 'all', repo: '*', level: 'code' });
  await api.call('save_person', { name: 'clerk', join: ['all'] });
  const { secret, token } = await api.call('issue_token', { person: 'clerk' });
  const [own, clerks] = await Promise.all([api, createClient({ ...server, token: secret })].map(watchEvents));

  await ask(await mcpOverHttp(`${server.url}/mcp`, server.token), 'get_source', { path: 'src/cart.ts' });
  await own.hears(toolCall({ tool: 'get_source', agent: 'operator' }));
  await clerks.hears(toolCall({ tool: 'get_source' }));
  expect(JSON.stringify(clerks.events)).not.toContain('operator');

  await api.call('revoke_token', { id: token.id });
  await clerks.ended;
  server.child.kill('SIGTERM');
  await own.ended;
});
