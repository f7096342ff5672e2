import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { chainOf, commitAll, git, repositoryWith, SHOP, writeFiles } from './testing/folders.ts';
import { productIn } from './testing/product.ts';

const freshExport = (folder) => productIn(folder).output('export');

test('several processes index and query at once', async () => {
  const folder = repositoryWith({ ...SHOP, ...chainOf(100) });
  const { output } = productIn(folder);
  const commands = [['index'], ['callers', 'addTax'], ['index', '--force'], ['callers', 'addTax'], ['export']];
  const [, first, , second, exported] = await Promise.all(commands.map((command) => output(...command)));
  expect(first).toMatch(/, fresh\n[^]*src\/cart\.ts:5/);
  expect(second).toBe(first);
  expect(exported).toBe(await freshExport(folder));
  expect(JSON.parse(await output('repos', '--json')).repositories).toHaveLength(1);
});

test('after kill -9 during a first index or an update, the answer is right', async () => {
  const files = chainOf(150);
  const folder = repositoryWith(files);
  const started = performance.now();
  await productIn(folder).output('index');
  let duration = performance.now() - started;
  const before = await freshExport(folder);
  git(folder, 'switch', '-qc', 'renamed');
  writeFiles(
    folder,
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll('step', 'stage')])),
  );
  commitAll(folder);
  const expected = { main: before, renamed: await freshExport(folder) };

  let interrupted = 0;
  for (const share of [0.3, 0.55, 0.8]) {
    const { start, output } = productIn(folder);
    for (const branch of ['main', 'renamed']) {
      git(folder, 'switch', '-q', branch);
      const { child, ended } = start('index');
      await setTimeout(duration * share);
      child.kill('SIGKILL');
      if ((await ended).status !== 0) interrupted++;
      // The machine has become quicker since that was measured.
      else if (branch === 'main') duration /= 2;
      expect((await output('export')) === expected[branch], `${branch}, killed at ${share}`).toBe(true);
    }
  }
  expect(interrupted).toBeGreaterThan(0);
});

test.each([[[]], [['--poll']]])('watch %j follows an edit and a branch switch', async (flags) => {
  const folder = repositoryWith(SHOP);
  git(folder, 'switch', '-qc', 'lean');
  rmSync(join(folder, 'tools/report.py'));
  commitAll(folder);
  git(folder, 'switch', '-q', 'main');

  const { start, output } = productIn(folder);
  const { child, printed, ended } = start('watch', ...flags);
  await printed(/Watching shop .*up to date/);
  writeFiles(folder, { 'src/quote.ts': 'export const quote = 1;\n' });
  await printed(/ main \w+ updated src\/quote\.ts\n/);
  git(folder, 'switch', '-q', 'lean');
  await printed(/updated tools\/report\.py\n/);
  await printed(/ lean /);

  child.kill('SIGINT');
  const { status, stderr } = await ended;
  if (process.platform !== 'win32') expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(await output('index')).toContain('nothing changed');
  expect(await output('export')).toBe(await freshExport(folder));
});
