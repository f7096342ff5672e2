import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { beforeAll, expect, test } from 'vitest';
import { createClient } from '../client/index.ts';
import { OPERATIONS } from '../contracts/operations/registry.ts';
import { folderWith, repositoryWith, SHOP } from './testing/folders.ts';
import { ask, connect, productIn } from './testing/product.ts';

const folder = repositoryWith(SHOP);
const spare = folderWith({ 'a.py': 'a = 1\n' }, 'spare');
const product = productIn(folder);

/** For each operation: its input, the same as a command line, and something that the answer must say. */
const EXAMPLES = {
  query_codebase: { input: { query: 'sales tax', top_k: 2 }, words: ['sales', 'tax', '--top-k', '2'], says: 'addTax' },
  get_source: {
    input: { path: 'src/price.ts', start_line: 3 },
    words: ['src/price.ts', '3'],
    says: 'net * 1.2',
  },
  get_file_summary: { input: { path: 'src/cart.ts' }, words: ['src/cart.ts'], says: 'total' },
  who_calls: { input: { function: 'addTax' }, words: ['addTax'], says: 'src/cart.ts:5' },
  find_references: { input: { target: 'Cart' }, words: ['Cart'], says: 'src/cart.test.ts' },
  who_imports: { input: { path: 'src/price.ts' }, words: ['src/price.ts'], says: 'src/cart.ts:1' },
  get_impact: { input: { target: 'addTax', depth: 2 }, words: ['addTax', '--depth', '2'], says: 'src/cart.test.ts' },
  get_related: { input: { target: 'Cart.total' }, words: ['Cart.total'], says: 'addTax' },
  search_text: { input: { pattern: '-> exact' }, words: ['-> exact'], says: 'src/price.ts:3' },
  list_repos: { input: {}, words: [], says: 'shop' },
  get_status: { input: {}, words: [], says: 'fresh' },
  export_graph: { input: { format: 'jsonl' }, words: ['--format', 'jsonl'], says: '"to":"src/price.ts::addTax"' },
  index_repository: { input: { path: '.' }, words: ['.'], says: 'nothing changed' },
  switch_project: { input: { path: folder }, words: [folder], says: 'up to date' },
  remove_repo: {
    input: { repo: 'spare' },
    words: ['spare'],
    says: 'Removed',
    before: () => product.output('index', spare),
  },
};

let api, overStdio, overHttp;
beforeAll(async () => {
  await product.output('index');
  const { url, token } = await product.serve();
  api = createClient({ url, token });
  overStdio = await product.mcp('--toolsets', 'all');
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  overHttp = await connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp?toolsets=all`), { requestInit }));
});

test('every operation has an example', () => {
  expect(Object.keys(EXAMPLES).sort()).toEqual(OPERATIONS.map(({ name }) => name).sort());
});

test.each(OPERATIONS)('$name answers alike through the CLI, HTTP and MCP', async ({ name, cli, output, render }) => {
  const { input, words, says, before } = EXAMPLES[name];
  const prepared = async (work) => (await before?.(), work());

  const data = await prepared(() => api.call(name, input));
  expect(output.parse(data)).toEqual(data);
  expect(JSON.parse(await prepared(() => product.output(cli.command, ...words, '--json')))).toEqual(data);

  const text = render(data);
  expect(text).toContain(says);
  expect(await prepared(() => product.output(cli.command, ...words))).toBe(`${text}\n`);
  expect(await prepared(() => api.text(name, input))).toBe(text);
  expect(await prepared(() => ask(overStdio, name, input))).toBe(text);
  if (name !== 'switch_project') expect(await prepared(() => ask(overHttp, name, input))).toBe(text);
});
