import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { Access } from './access.ts';
import { Mirror } from './mirror.ts';
import { checkoutWith, folderWith, git } from './testing/folders.ts';

test('a mirror and a commit in it appear whole to those who need them together', async () => {
  const origin = checkoutWith({ 'a.md': '' });
  const [url, revision] = [pathToFileURL(origin).href, git(origin, 'rev-parse', 'HEAD')];
  const mirrors = folderWith();
  const folder = join(mirrors, 'shop');
  const call = { folder, endpoint: new Access([url]).endpointOf(url), signal: new AbortController().signal };
  async function paths(): Promise<string> {
    const read = await new Mirror(call).readerAt(revision);
    return read(['ls-tree', '--name-only', revision]);
  }
  const early = Promise.all([paths(), paths()]);
  while (!existsSync(folder)) await Promise.race([early, setImmediate()]);
  expect(existsSync(join(folder, 'HEAD'))).toBe(true);
  expect([await paths(), ...(await early)]).toEqual(Array(3).fill('a.md\n'));
  expect(git(folder, 'count-objects')).toMatch(/^0 objects/);
  expect(readdirSync(mirrors)).toEqual(['shop']);
});
