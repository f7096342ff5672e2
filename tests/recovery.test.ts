import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, writeFiles } from './testing/folders.ts';
import { productIn } from './testing/product.ts';

const FILES = {
  'cart.py': `def total():\n    return 1\n${'# filler\n'.repeat(3000)}`,
  'pay.py': 'from cart import total\n\ndef pay():\n    total()\n',
};

function fileUnder(folder, pattern) {
  const path = readdirSync(folder, { recursive: true }).find((each) => pattern.test(each));
  return join(folder, path);
}

/** Overwrites the block that holds a text, and leaves the rest of the file readable. */
function damage(file, text) {
  const bytes = readFileSync(file);
  const start = bytes.lastIndexOf(text) & ~4095;
  writeFileSync(file, bytes.fill(0, start, start + 4096));
}

test('damage that shows in the middle of an answer or an update is mended within that call', async () => {
  const folder = folderWith(FILES);
  const product = productIn(folder);
  const { output } = product.resident();
  const graph = () => fileUnder(product.env.CODEATLAS_HOME, /^graphs.*\.db$/);
  const source = await output('source', 'cart.py:1-2');
  damage(graph(), '# filler');
  expect(await output('source', 'cart.py:1-2')).toBe(source);

  damage(graph(), 'total()');
  writeFiles(folder, { 'pay.py': `${FILES['pay.py']}\ndef later():\n    total()\n` });
  expect(await output('callers', 'total')).toMatch(/, fresh\n[^]*pay\.py:7 later/);
});

test('damaged compiled code is replaced', async () => {
  const cache = folderWith({}, 'cache');
  const { output } = productIn(folderWith({}), { env: { XDG_CACHE_HOME: cache, HOME: cache, LOCALAPPDATA: cache } });
  const expected = await output('repos');
  const file = fileUnder(cache, /compiled.*-repos$/);
  const damaged = readFileSync(file).fill(0, 4096);
  writeFileSync(file, damaged);
  expect(await output('repos')).toBe(expected);
  expect(readFileSync(file).equals(damaged)).toBe(false);
});

test('a token that a kill left empty is made again, and one that was cut short is refused', async () => {
  const { env, run, serve } = productIn(folderWith({}));
  writeFiles(env.CODEATLAS_HOME, { token: 'abc' });
  expect((await run('serve', 'all', '--port', '0')).stderr).toContain('token is damaged or too short; delete it');
  writeFiles(env.CODEATLAS_HOME, { token: '' });
  const { child, token } = await serve();
  child.kill();
  expect(token).toHaveLength(43);
});
