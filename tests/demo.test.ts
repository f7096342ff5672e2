import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, PROJECT } from './testing/folders.ts';
import { productIn } from './testing/product.ts';

test('the demo indexes its repositories, keeps edits, and suggests commands that work', async () => {
  const folder = folderWith({}, 'larder');
  const { env, run } = productIn(folder, { env: { CODEATLAS_HOME: join(folder, '.codeatlas') } });
  const printed = execFileSync(process.execPath, [join(PROJECT, 'examples/demo.mjs'), folder], { env }).toString();
  expect(printed).toContain('codeatlas walk storefront orders');
  expect((await run('walk', 'storefront', 'orders')).stdout).toContain('2 links from storefront to orders, 0 back.');

  const readme = join(folder, 'orders/README.md');
  appendFileSync(readme, 'Mine');
  (await import('../examples/repositories.mjs')).makeRepositories(folder);
  expect(readFileSync(readme, 'utf8')).toMatch(/Mine$/);
});
