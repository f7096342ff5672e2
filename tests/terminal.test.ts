import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startGitServer } from '../adapters/git/testing/server.ts';
import { folderWith, repositoryWith, SHOP } from './testing/folders.ts';
import { productIn } from './testing/product.ts';

test('on a terminal, the next steps follow the first index of a folder, but not of a remote', async () => {
  const host = await startGitServer();
  onTestFinished(() => host.close());
  const shop = repositoryWith(SHOP);
  const terminal = `for (const stream of [process.stdout, process.stderr])
    Object.assign(stream, { isTTY: true, columns: 80, clearLine() {}, cursorTo() {} });`;
  const preload = join(folderWith({ 'terminal.cjs': terminal }), 'terminal.cjs');
  const { run } = productIn(shop, { env: { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` } });
  expect(await run('index')).toMatchObject({ status: 0, stderr: expect.stringContaining('Next, in') });
  expect(await run('add', host.push(shop, 'far'))).toMatchObject({
    status: 0,
    stderr: expect.not.stringContaining('Next, in'),
  });
});
