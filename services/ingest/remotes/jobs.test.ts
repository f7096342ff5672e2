import { expect, test } from 'vitest';
import { type Job, remoteIdOf } from '../../../contracts/remotes.ts';
import { changeRemote, withRequest } from './jobs.ts';
import { testJobs } from './testing/job-suite.ts';
import { localBackend, startPlatform } from './testing/platform.ts';
import { pruneJobs } from './upkeep.ts';

testJobs(localBackend);

test('on a laptop an operation runs its own job and no other', async () => {
  const { project, call, store, header } = await startPlatform({ works: false, allowed: ['*'] });
  const [shop, mall] = [project('shop'), project('mall')];
  expect((await call('add_repo', { url: shop.url })).job.state).toBe('done');
  await changeRemote(store, remoteIdOf('shop'), (remote) =>
    withRequest(remote, { reason: 'add', queue: 'index.backfill' }),
  );
  expect((await call('add_repo', { url: mall.url, branch: 'gone' })).job).toMatchObject({
    state: 'failed',
    error: `${mall.url} has no branch gone`,
  });
  expect((await header('shop')).fresh).toBe(false);

  expect(await call('add_repos', { list: shop.url })).toMatchObject({ added: [], known: 1 });
  expect((await header('shop')).fresh).toBe(true);
});

test('a graph that nothing has checked for long is not called fresh', async () => {
  const { project, store, header } = await startPlatform({ works: false });
  await project('shop').add();
  const { checked } = (await store.records.get('remote', remoteIdOf('shop')))!;
  expect(Date.parse(checked!.trustedUntil!) - Date.parse(checked!.at)).toBe(15 * 60_000);
  await changeRemote(store, remoteIdOf('shop'), (remote) => ({
    ...remote,
    checked: { at: checked!.at, trustedUntil: checked!.at },
  }));
  expect((await header('shop')).stale_reason).toBe(`not compared with its remote since ${checked!.at}`);
});

test('a job that keeps killing its process is given up', async () => {
  const { project, store, call, bus, ended } = await startPlatform();
  await project('shop').add();
  const id = remoteIdOf('shop');
  const remote = await changeRemote(store, id, (current) => {
    const [job] = withRequest(current, { reason: 'push', queue: 'index.push' }).jobs;
    return {
      ...current,
      jobs: [{ ...job!, state: 'running', attempts: 5, interruptions: 4, heartbeatAt: job!.createdAt }],
    };
  });
  await bus.enqueue('index.push', { repositoryId: id });
  expect((await ended(remote!.jobs[0]!.id)).error).toContain('died 5 times');
  expect((await ended((await call('reindex_repo', { repo: 'shop' })).job.id)).state).toBe('done');
});

test('old jobs are forgotten', async () => {
  const { project, store, call } = await startPlatform();
  const { id } = await project('shop').add();
  const job = (await store.records.get('job', id)) as Job;
  await store.records.update('job', 'shop:old', () => ({ ...job, id: 'shop:old', endedAt: new Date(0).toISOString() }));
  await pruneJobs(store);
  expect((await call('list_jobs')).jobs).toMatchObject([{ id }]);
  await expect(call('get_job', { id: 'shop:old' })).rejects.toThrow('No job has the id "shop:old"');
});
