import { hash } from 'node:crypto';
import { appendFileSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, repositoryWith, SHOP } from '../../tests/testing/folders.ts';
import { productIn } from '../../tests/testing/product.ts';
import { writeContext } from './command.ts';
import { writePages } from './write.ts';

const [A, B] = ['modules/a.context.md', 'modules/b.context.md'];
const pagesOf = (text, ...paths) => ['CONTEXT.md', ...paths].map((path) => ({ path, text }));
const read = (...parts) => readFileSync(join(...parts), 'utf8');
const withLinks = test.skipIf(process.platform === 'win32');

test('it replaces its own pages and removes stale ones, and nothing else', async () => {
  const out = folderWith({ 'notes.md': 'mine', 'modules/c.context.md': 'mine' });
  await writePages(out, pagesOf('one\n', A, B));
  writeFileSync(join(out, 'CONTEXT.md'), '\uFEFFone\r\n');
  appendFileSync(join(out, B), 'my note');
  expect(await writePages(out, pagesOf('two\n'))).toEqual({ written: 1, unchanged: 0, removed: 1, kept: [B] });
  expect(readdirSync(out).sort()).toEqual(['.codeatlas-context', 'CONTEXT.md', 'modules', 'notes.md']);
  expect(readdirSync(join(out, 'modules')).sort()).toEqual(['b.context.md', 'c.context.md']);
  expect(read(out, 'CONTEXT.md')).toBe('two\n');
});

test.each([A, '.codeatlas-context', 'modules'])('a foreign %s stops it before any change', async (path) => {
  const out = folderWith({ [path]: 'mine' });
  await expect(writePages(out, pagesOf('new\n', A))).rejects.toThrow('Nothing was changed');
  expect([read(out, path), readdirSync(out).length]).toEqual(['mine', 1]);
});

test('an edited page is not overwritten', async () => {
  const out = folderWith();
  await writePages(out, pagesOf('one\n'));
  appendFileSync(join(out, 'CONTEXT.md'), 'my note');
  await expect(writePages(out, pagesOf('two\n'))).rejects.toThrow('was edited');
});

withLinks.each(['modules', 'CONTEXT.md', '.codeatlas-context'])('it does not follow a link at %s', async (name) => {
  const [out, outside] = [folderWith(), folderWith()];
  symlinkSync(name === 'modules' ? outside : join(outside, 'target'), join(out, name));
  await expect(writePages(out, pagesOf('new\n', A))).rejects.toThrow('Nothing was changed');
  expect(readdirSync(outside)).toEqual([]);
});

test.each(['../x.md', 'modules/../../x.context.md', '/x.md', 'modules\\x.context.md', 'modules/con.context.md'])(
  'the name %s is refused',
  (path) => expect(writePages(folderWith(), pagesOf('', path))).rejects.toThrow('is not the name of a page'),
);

test('a crafted manifest removes nothing', async () => {
  const root = folderWith({ 'outside.md': 'mine', 'out/code.ts': 'mine' });
  const out = join(root, 'out');
  await writePages(out, pagesOf('one\n'));
  const entries = ['../outside.md', 'code.ts'].map((path) => `# ${hash('sha256', 'mine').slice(0, 32)} ${path}\n`);
  appendFileSync(join(out, '.codeatlas-context'), entries.join(''));
  await writePages(out, pagesOf('two\n'));
  expect([read(root, 'outside.md'), read(out, 'code.ts')]).toEqual(['mine', 'mine']);
});

test('pages of two different sets are never mixed', async () => {
  const out = folderWith();
  const digests = ['old', 'new', 'new', 'new'];
  const ask = async ({ offset }) => {
    const digest = digests.shift();
    const files = [{ path: 'CONTEXT.md', text: `${digest} ${offset}\n` }];
    const page = offset ? {} : { next_offset: 1 };
    return { repository: { name: 'shop', fresh: true }, digest, files, page, result: { narration: [] } };
  };
  await writeContext(ask, {}, out, false);
  expect(read(out, 'CONTEXT.md')).toBe('new 0\nnew 1\n');
});

test('the command writes the same again, and its output is not indexed', async () => {
  const root = repositoryWith({ ...SHOP, 'bug.txt': 'addTax rounds wrongly' });
  const product = productIn(root);
  const command = ['context', '--issue', 'bug.txt', '--out', '.'];
  expect(await product.output(...command)).toContain('0 unchanged');
  expect(read(root, 'CONTEXT.md')).toContain('Ranked for the issue "addTax rounds wrongly"');
  expect(existsSync(join(root, 'modules/src-price.ts.context.md'))).toBe(true);
  expect(await product.output(...command)).toContain(': 0 written');
  const graph = await product.output('export', '--format', 'jsonl');
  expect(graph).toContain('bug.txt');
  expect(graph).not.toMatch(/context|SIGNATURES|FILES/i);
});
