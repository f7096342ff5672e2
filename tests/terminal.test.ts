import { expect, onTestFinished, test } from 'vitest';
import { startGitServer } from '../adapters/git/testing/server.ts';
import { repositoryWith, SHOP } from './testing/folders.ts';
import { onTerminal, productIn } from './testing/product.ts';

test('on a terminal, the next steps follow the first index of a folder, but not of a remote', async () => {
  const host = await startGitServer();
  onTestFinished(() => host.close());
  const shop = repositoryWith(SHOP);
  const { run } = productIn(shop, { env: onTerminal() });
  expect(await run('index')).toMatchObject({ status: 0, stderr: expect.stringContaining('Next, in') });
  expect(await run('add', host.push(shop, 'far'))).toMatchObject({
    status: 0,
    stderr: expect.not.stringContaining('Next, in'),
  });
});
