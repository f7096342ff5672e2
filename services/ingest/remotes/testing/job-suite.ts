import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { git } from '../../../../adapters/git/testing/folders.ts';
import { CodeatlasError } from '../../../../contracts/errors.ts';
import { remoteIdOf } from '../../../../contracts/remotes.ts';
import type { RemoteOptions } from '../context.ts';
import { changeJob, changeRemote, withRequest } from '../jobs.ts';
import { type Backend, eventually, startPlatform } from './platform.ts';

/** What jobs must do on every store and bus. */
export function testJobs(backend: Backend) {
  const start = (options?: Partial<RemoteOptions>) => startPlatform(options, { backend });

  test('a remote is indexed, follows pushes and force-pushes, and answers without ingest', async () => {
    const { project, text, header, replica, call } = await start();
    const shop = project('acme/shop');
    const first = git(shop.root, 'rev-parse', 'HEAD');
    expect(await shop.add()).toMatchObject({ state: 'done', reason: 'add', revision: first });

    const second = shop.push({ 'b.py': 'from a import first\nfirst()\n' });
    expect(await shop.announce()).toMatchObject({ state: 'done', reason: 'push', revision: second });
    expect(await text('who_calls', { function: 'first' })).toContain('b.py:2');

    git(shop.root, 'reset', '--hard', first);
    const third = shop.push({ 'c.py': 'from a import first\n\nfirst()\n' });
    await shop.announce();
    await replica.close();
    await eventually(async () =>
      expect(await header('shop')).toEqual({ name: 'shop', revision: third, branch: 'main', fresh: true }),
    );
    expect((await text('who_calls', { function: 'first' })).match(/\w\.py:\d+\b(?!-| F)/g)).toEqual(['c.py:3']);
    await expect(call('get_status', { repo: 'shoe' })).rejects.toThrow(
      'Unknown repository "shoe". Known repositories: shop.',
    );
  });

  test('pushes during an index share one more job, and the last one wins on any replica', async () => {
    const { project, hold, notify, header, ended, call, startReplica } = await start();
    await startReplica();
    const shop = project('shop');
    await shop.add();
    const { reached, release } = hold('shop');
    const early = shop.push({ 'b.py': 'b = 0\n' });
    const [running] = (await notify(shop.url)).jobs;
    await reached;
    expect((await call('get_job', { id: running })).job).toMatchObject({
      state: 'running',
      progress: { phase: 'fetch' },
    });

    const last = shop.push({ 'b.py': 'b = 1\n' });
    const ids = (await Promise.all([1, 2, 3, 4, 5].map(() => notify(shop.url)))).flatMap(({ jobs }) => jobs);
    expect(ids).toEqual(Array(5).fill(ids[0]));
    expect(await header('shop')).toMatchObject({ fresh: false, stale_reason: `a push is pending (job ${ids[0]})` });
    release();
    expect((await ended(running)).revision).toBe(early);
    expect((await ended(ids[0])).revision).toBe(last);
    expect(await header('shop')).toMatchObject({ revision: last, fresh: true });
    expect((await call('list_jobs', { repo: 'shop' })).jobs.map(({ reason }) => reason)).toEqual([
      'push',
      'push',
      'add',
    ]);
  });

  test('a push is served while backfill fills every place', async () => {
    const { project, hold, call, notify, ended } = await start({ jobs: 1 });
    const [shop, slow, later] = [project('shop'), project('slow'), project('later')];
    await shop.add();
    const { reached, release } = hold('slow');
    const { added } = await call('add_repos', { list: `${slow.url}\n${later.url}` }).then(
      async (answer) => (await reached, answer),
    );
    await notify(slow.url);
    const revision = shop.push();
    expect(await shop.announce()).toMatchObject({ state: 'done', revision });
    await expect(call('get_status', { repo: 'slow' })).rejects.toThrow('slow is not indexed yet: a push is pending');
    release();
    for (const { job } of added) expect((await ended(job.id)).state).toBe('done');
  });

  test('a job that never reached its queue, or whose process died, is taken up', async () => {
    const { project, store, bus, notify, replica, startReplica, ended } = await start();
    const [shop, mall] = [project('shop'), project('mall')];
    await Promise.all([shop.add(), mall.add()]);
    await replica.close();
    const revisions = [shop.push(), mall.push()];

    vi.spyOn(bus, 'enqueue').mockRejectedValueOnce(new CodeatlasError('unavailable', 'The queue is full'));
    const [unqueued] = (await notify(shop.url)).jobs;
    const asked = await changeRemote(store, remoteIdOf('mall'), (remote) =>
      withRequest(remote, { reason: 'add', queue: 'index.backfill' }),
    );
    const orphan = asked!.jobs[0]!.id;
    await changeJob(store, remoteIdOf('mall'), orphan, {
      state: 'running',
      attempts: 1,
      isEnqueued: true,
      heartbeatAt: new Date(0).toISOString(),
    });
    await startReplica();
    expect([(await ended(unqueued)).revision, (await ended(orphan)).revision]).toEqual(revisions);
  });

  test('a replica that stops hands its job to another', async () => {
    const { project, hold, call, replica, startReplica, ended } = await start();
    const { reached, release } = hold('shop');
    const { job } = await call('add_repo', { url: project('shop').url });
    await reached;
    await replica.close();
    release();
    expect((await call('get_job', { id: job.id })).job.state).toBe('queued');
    await startReplica();
    expect((await ended(job.id)).state).toBe('done');
  });

  test('a remote that is down keeps its graph, fails with the cause, and its dead letter can be replayed', async () => {
    const { project, host, call, text, header } = await start();
    const shop = project('shop');
    const { revision } = await shop.add();
    const next = shop.push();
    host.intercept = (_, response) => response.writeHead(502).end();
    expect(await shop.announce()).toMatchObject({ state: 'failed', error: expect.stringContaining('502') });
    expect(await header('shop')).toMatchObject({
      revision,
      fresh: false,
      stale_reason: expect.stringMatching(/^indexing fails: .*502/),
    });
    expect(await text('list_repos', { state: 'failing' })).toMatch(/^1 repository in the state failing\nshop .*502/);
    expect(await text('list_repos', { state: 'fresh' })).toBe('0 repositories in the state fresh');

    const [letter] = await eventually(async () => {
      const { dead_letters } = await call('list_dead_letters');
      expect(dead_letters).toMatchObject([{ queue: 'index.push', summary: expect.stringContaining('shop') }]);
      return dead_letters;
    });
    host.intercept = undefined;
    await call('replay_dead_letter', { id: letter.id });
    await eventually(async () => expect(await header('shop')).toMatchObject({ revision: next, fresh: true }));
    expect((await call('list_dead_letters')).dead_letters).toEqual([]);
  });

  test('a poll that saw the old tip does not call a failed push fresh', async () => {
    const { project, store, replica, header } = await start();
    const shop = project('shop');
    await shop.add();
    const update = store.records.update.bind(store.records);
    // The poll's first write is its claim, and the second is what it saw.
    vi.spyOn(store.records, 'update')
      .mockImplementationOnce(update)
      .mockImplementationOnce(async (...write) => {
        shop.push({ 'codeatlas.yaml': 'includes: []\n' });
        await shop.announce();
        return update(...write);
      });
    await replica.pollNow();
    expect(await header('shop')).toMatchObject({
      fresh: false,
      stale_reason: expect.stringContaining('codeatlas.yaml'),
    });
    expect((await store.records.get('remote', remoteIdOf('shop')))!.poll?.at).toBeDefined();
  });

  test.each(['poll', 'push', 'replay', 'reindex'])(
    'a failed rebuild outlasts a failing poll, up to a %s',
    async (next) => {
      const { project, host, store, call, ended, replica, header } = await start();
      const shop = project('shop');
      await shop.add();
      host.intercept = (_, response) => response.writeHead(502).end();
      expect((await ended((await call('reindex_repo', { repo: 'shop' })).job.id)).state).toBe('failed');
      const [letter] = await eventually(async () => {
        const { dead_letters } = await call('list_dead_letters');
        expect(dead_letters).toHaveLength(1);
        return dead_letters;
      });
      await replica.pollNow();

      host.intercept = undefined;
      if (next === 'poll') await replica.pollNow();
      if (next === 'push') await shop.announce();
      if (next === 'replay') await call('replay_dead_letter', { id: letter.id });
      if (next === 'reindex') await call('reindex_repo', { repo: 'shop', force: false });
      await eventually(async () => expect((await header('shop')).fresh).toBe(true));
      const { number } = await store.read(remoteIdOf('shop'), async (graph) => graph.generation);
      expect(number).toBe(next === 'reindex' ? 1 : 2);
    },
  );

  test('pushes wait while a repository is paused', async () => {
    const { project, call, notify, header, ended, bus } = await start();
    const shop = project('shop');
    const { revision } = await shop.add();
    expect(await call('pause_repo', { all: true })).toEqual({ names: ['shop'] });
    const next = shop.push();
    const [id] = (await notify(shop.url)).jobs;
    expect((await bus.queueDepths())['index.push']).toBe(0);
    expect(await header('shop')).toMatchObject({ revision, stale_reason: 'indexing is paused' });
    await expect(call('reindex_repo', { repo: 'shop' })).rejects.toThrow('shop is paused');
    await call('resume_repo', { repo: 'shop' });
    expect((await ended(id)).revision).toBe(next);
  });

  test('removing a repository ends its running job and leaves nothing', async () => {
    const { project, hold, call, store, replica, ended } = await start();
    const shop = project('shop');
    const { reached, release } = hold('shop');
    const { job } = await call('add_repo', { url: shop.url });
    await reached;
    await call('remove_repo', { repo: 'shop' });
    release();
    expect((await ended(job.id)).state).toBe('cancelled');
    expect([await store.repositories(), await store.records.list('remote'), readdirSync(replica.mirrors)]).toEqual([
      [],
      [],
      [],
    ]);
    expect((await shop.add()).state).toBe('done');
  });

  test('replicas share polls, and a poll finds a push', async () => {
    const { project, host, header, startReplica } = await start({ pollSeconds: 0.5 });
    await Promise.all([startReplica(), startReplica()]);
    const shop = project('shop');
    await shop.add();
    const revision = shop.push();
    await eventually(async () => expect(await header('shop')).toMatchObject({ revision, fresh: true }));

    const since = Date.now();
    host.requests.length = 0;
    await eventually(() => expect(host.requests.filter((url) => url.includes('info/refs')).length).toBeGreaterThan(4));
    expect(Date.now() - since).toBeGreaterThan(3 * 500);
  });
}
