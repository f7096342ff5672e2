import { execSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import manifest from '../package.json' with { type: 'json' };
import { folderWith, PROJECT, repositoryWith, SHOP, writeFiles } from './testing/folders.ts';
import { ask, productIn } from './testing/product.ts';

const consumer = folderWith({ 'package.json': '{ "type": "module" }' }, 'consumer');
const installed = join(consumer, 'node_modules/codeatlas');
const product = productIn(repositoryWith(SHOP), { bin: join(installed, manifest.bin.codeatlas) });
const node = (...args) => spawnSync(process.execPath, args, { cwd: consumer, encoding: 'utf8' });

beforeAll(() => {
  // Packing the checkout itself would rebuild it under the other tests.
  const copy = folderWith({ 'package.json': JSON.stringify({ ...manifest, scripts: {} }) });
  for (const path of manifest.files) cpSync(join(PROJECT, path), join(copy, path), { recursive: true });
  execSync(`npm pack --silent --pack-destination "${consumer}"`, { cwd: copy });
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: process.env.TEST_CA_CERTS };
  execSync(`npm install --prefer-offline --ignore-scripts ./codeatlas-${manifest.version}.tgz`, { cwd: consumer, env });
}, 180_000);

test('the installed package indexes and answers, with no install script run', async () => {
  expect(existsSync(join(consumer, 'node_modules/.bin/codeatlas'))).toBe(true);
  expect(await product.output('callers', 'addTax')).toContain('src/cart.ts:5');
  const answer = await ask(await product.mcp(), 'who_calls', { function: 'tools/report.py::total' });
  expect(answer).toContain('tools/report.py:7');
});

test('it is a marketplace, with the whole plugin', () => {
  const filesIn = (folder) => readdirSync(join(folder, 'plugin'), { recursive: true }).sort();
  expect(filesIn(installed)).toEqual(filesIn(PROJECT));
  for (const folder of ['.claude-plugin', '.agents/plugins']) {
    expect(existsSync(join(installed, folder, 'marketplace.json')), folder).toBe(true);
  }
});

test('it carries the licences of what it bundles', () => {
  const notices = readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of ['zod', 'express', 'commander', 'tree-sitter-python']) {
    expect(notices).toMatch(new RegExp(`^${name} [\\d.]+ \\(MIT\\)\n\n.*(MIT|Copyright)`, 'm'));
  }
});

test('a program calls the server through the exported client', async () => {
  const { url, token } = await product.serve();
  writeFiles(consumer, {
    'use.js': `import { createClient } from 'codeatlas';
      const { hits } = await createClient(${JSON.stringify({ url, token })}).call('query_codebase', { query: 'addTax' });
      console.log(hits[0].id);`,
  });
  expect(node('use.js')).toMatchObject({ stdout: 'src/price.ts::addTax\n', stderr: '' });
});

test('a consumer’s compiler sees real types', () => {
  writeFiles(consumer, {
    'tsconfig.json': JSON.stringify({ compilerOptions: { strict: true, module: 'nodenext', noEmit: true, types: [] } }),
    'use.ts': `import { CodeatlasError, createClient, type Output } from 'codeatlas';
      const client = createClient({ url: 'http://localhost', token: '' });
      const answer: Output<'query_codebase'> = await client.call('query_codebase', { query: 'tax', top_k: 3 });
      if ('hits' in answer) {
        const line: number = answer.hits[0].callers[0].line;
        // @ts-expect-error
        const text: string = answer.hits[0].callers[0].line;
      }
      // @ts-expect-error
      await client.call('query_codebase', { top_k: 3 });
      // @ts-expect-error
      await client.call('no_such_operation', {});
      // @ts-expect-error
      new CodeatlasError('no_such_code', '');`,
  });
  expect(node(join(PROJECT, 'node_modules/typescript/bin/tsc'))).toMatchObject({ status: 0, stdout: '' });
  expect(readFileSync(join(installed, 'dist/types/client/operation-types.d.ts'), 'utf8')).not.toMatch(
    /: (\/\*.*\*\/ )?any\b/,
  );
});
