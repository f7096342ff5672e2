import { expect, onTestFinished, test } from 'vitest';
import { Access } from './access.ts';
import { reachRemote } from './remote.ts';
import { folderWith } from './testing/folders.ts';
import { startGitServer } from './testing/server.ts';

test('git and its helpers are ended when a remote never answers', async () => {
  const host = await startGitServer();
  onTestFinished(host.close);
  const hangUps: Promise<unknown>[] = [];
  host.intercept = (_, response) => {
    hangUps.push(new Promise((resolve) => response.on('close', resolve)));
    return new Promise(() => {});
  };
  const endpoint = new Access(['*']).endpointOf(host.create('shop'));
  const call = { folder: folderWith(), endpoint, signal: new AbortController().signal };
  await expect(reachRemote(call, ['ls-remote'], [], 1)).rejects.toThrow('git ls-remote took more than 1 s');
  await Promise.all(hangUps);
});
