import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { beforeAll, expect, test } from 'vitest';
import * as z from 'zod';
import { commandLineOf } from '../bench/command-line.mjs';
import { createClient } from '../client/index.ts';
import { LARGEST_REQUEST_BYTES } from '../contracts/limits.ts';
import { isTool } from '../contracts/operation.ts';
import { operationNamed, OPERATIONS } from '../contracts/operations/registry.ts';
import { folderWith, repositoryWith } from './testing/folders.ts';
import { connect, productIn } from './testing/product.ts';

const folder = repositoryWith({
  'tax.ts': 'export function addTax(net: number) {\n  return net * 1.2;\n}\n',
  'large.ts': '\n'.repeat(5 * 2 ** 20 + 1),
  'large.md': '\n'.repeat(2 ** 20 + 1),
  'package.json': `{"exports":${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}}`,
  'deep.py': `deep = ${'['.repeat(600)}${']'.repeat(600)}\n`,
  'deep.cpp': `${'struct a {\n'.repeat(60)}${'};\n'.repeat(60)}`,
  'deep.proto': `${'message A {\n'.repeat(60)}${'}\n'.repeat(60)}`,
});
const product = productIn(folder, { env: { NODE_OPTIONS: '--max-old-space-size=256' } });
const resident = product.resident();
const fileOf = (text) => join(folderWith({ given: text }), 'given');
const manyFiles = Array.from({ length: 2001 }, (_, n) => `--- /dev/null\n+++ b/f${n}.ts\n@@ -0,0 +1 @@\n+1;\n`).join(
  '',
);
const frames = Array.from({ length: 501 }, (_, n) => `    at step${n} (/app/tax.ts:${n + 1}:1)\n`);
let api, overStdio, overHttp;

beforeAll(async () => {
  await resident.run('index');
  const { url, token } = await product.serve();
  api = createClient({ url, token });
  overStdio = await product.mcp('--toolsets', 'all');
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  overHttp = await connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp?toolsets=all`), { requestInit }));
});

async function repliesTo(name, input) {
  const { stdout, stderr } = await resident.run(...commandLineOf(operationNamed(name), input, fileOf));
  const overMcp = (client) =>
    client.callTool({ name, arguments: input }).then(({ content }) => content[0].text, String);
  return {
    cli: stdout + stderr,
    http: await api.text(name, input).catch(String),
    stdio: await overMcp(overStdio),
    mcp: await overMcp(overHttp),
  };
}

test.each([
  ['large.ts', 'larger than 5 MB'],
  ['large.md', 'larger than 1 MB'],
  ['package.json', 'nested too deeply'],
  ['deep.py', 'nested more than 500 levels'],
  ['deep.cpp', 'nested more than 50 levels deep at line 51'],
  ['deep.proto', 'nested more than 50 levels deep at line 52'],
])('%s is named with its cause', async (path, cause) => {
  for (const reply of Object.values(await repliesTo('get_file_summary', { path }))) expect(reply).toContain(cause);
});

test.each([
  ['search_text', 'at most 1000 characters', { pattern: 'a'.repeat(1001) }],
  ['search_text', 'regular expression is too large', { pattern: '[a-z]{1000}'.repeat(3), regex: true }],
  ['search_text', 'not valid RE2', { pattern: '((a{1000}){1000}){1000}', regex: true }],
  ['search_text', '256 alternatives', { pattern: 'a', path: '{a,b}'.repeat(50) }],
  ['search_text', 'at most 4096 characters', { pattern: 'a', path: 'a/'.repeat(3000) }],
  ['search_structure', 'at most 10 times', { pattern: `f(${'$$$, a, '.repeat(11)})` }],
  ['search_structure', 'at most 2000 characters', { pattern: 'a'.repeat(2001) }],
  ['query_codebase', 'at most 20000 characters', { query: 'a'.repeat(20_001) }],
  ['get_impact', 'depth: must be at most 10', { target: 'addTax', depth: 11 }],
  ['get_related', 'depth: must be at most 5', { target: 'addTax', depth: 6 }],
  ['get_impact', '2000', { diff: manyFiles }],
  ['review_change', 'at most 2000', { diff: manyFiles }],
  ['route_incident', '500 frames', { trace: `Error\n${frames.join('')}` }],
  ['route_incident', '200000 characters', { trace: 'a'.repeat(200_001) }],
])('%s refuses in each interface: %s', async (name, cause, input) => {
  for (const reply of Object.values(await repliesTo(name, input))) expect(reply).toContain(cause);
});

test('a request past the limit is refused, and the connection lasts', async () => {
  const { cli, http, stdio, mcp } = await repliesTo('get_impact', { diff: 'a'.repeat(1.5 * LARGEST_REQUEST_BYTES) });
  for (const reply of [cli, http, mcp]) expect(reply).toContain('larger than 8 M');
  expect(stdio).toContain('diff: must have at most');
  for (const reply of Object.values(await repliesTo('search_text', { pattern: '1.2' })))
    expect(reply).toContain('tax.ts');
});

test('a command refuses a bundle by its size, before reading it', async () => {
  const file = fileOf('');
  truncateSync(file, 128 * 2 ** 20 + 1);
  expect((await resident.run('bundle', 'import', file)).stderr).toContain('more than 128 MB');
});

test('a command stops reading an endless input', async () => {
  expect((await resident.run('impact', '--diff', '/dev/zero')).stderr).toContain('larger than 8 MB');
});

test('every text that a tool takes has a longest length', () => {
  const isEndless = (schema) =>
    schema.items
      ? isEndless(schema.items)
      : schema.type === 'string' && !(schema.maxLength ?? schema.const ?? schema.enum ?? schema.pattern);
  const endless = OPERATIONS.filter(isTool).flatMap(({ name, input }) =>
    Object.entries(z.toJSONSchema(input, { io: 'input' }).properties).flatMap(([field, schema]) =>
      isEndless(schema) ? `${name}.${field}` : [],
    ),
  );
  expect(endless).toEqual([]);
});
