import { expect, test, vi } from 'vitest';
import { Access } from '../../../adapters/git/access.ts';
import { folderWith } from '../../../adapters/git/testing/folders.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { remoteIdOf } from '../../../contracts/remotes.ts';
import { Runner } from './runner.ts';
import { IndexMetrics } from './telemetry.ts';
import { startPlatform } from './testing/platform.ts';

test.each([1, 2])('outages of the store are not taken for crashes, on %i replicas', async (count) => {
  const { project, bus, store, host, replica, notify, call } = await startPlatform();
  const shop = project('shop');
  await shop.add();
  await replica.close();
  const revision = shop.push();
  const [id] = (await notify(shop.url)).jobs;
  const options = {
    mirrors: folderWith(),
    allowed: [host.url],
    pollSeconds: 0,
    jobs: 1,
    works: true,
    allowsFolders: false,
  };
  const context = {
    bus,
    store,
    options,
    access: new Access(options.allowed, undefined),
    signal: new AbortController().signal,
  };
  const runners = Array.from({ length: count }, () => new Runner(context, new IndexMetrics()));

  const outage = new CodeatlasError('unavailable', 'The store is down');
  const update = vi.spyOn(store.records, 'update');
  host.intercept = () => void update.mockRejectedValue(outage);
  for (let round = 0; round < 7; round++) {
    await expect(runners[round % count]!.runNext(remoteIdOf('shop'), false)).rejects.toBe(outage);
    update.mockReset();
  }
  host.intercept = undefined;
  for (const runner of runners) await runner.handBackStranded();
  await runners[0]!.runNext(remoteIdOf('shop'), false);
  expect((await call('get_job', { id })).job).toMatchObject({ state: 'done', revision, attempts: 8 });
  expect((await store.records.get('job', id))!.interruptions).toBe(0);
});
