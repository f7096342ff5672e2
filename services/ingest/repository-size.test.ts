import { expect, test, vi } from 'vitest';
import { folderWith, write } from '../../adapters/git/testing/folders.ts';
import { deploy } from './testing/deployment.ts';

vi.mock('node:v8', async (original) => ({
  ...(await original()),
  getHeapStatistics: () => ({ heap_size_limit: 129 * 2 ** 20 }),
}));

test('a repository with more files than the heap holds is refused, and its last graph stays', async () => {
  const root = folderWith({ 'a.md': '# A' });
  const atlas = await deploy();
  await atlas.index(root);
  write(root, Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`many/${n}.md`, ''])));
  await expect(atlas.index(root)).rejects.toMatchObject({
    code: 'limit_exceeded',
    message: expect.stringContaining('at most 500 files'),
  });
  expect(await atlas.graph(root)).toContain('a.md indexed');
  write(root, { '.codeatlasignore': 'many/' });
  await atlas.index(root);
});
