import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { neo4jUnavailable, startNeo4j } from '../../scripts/stack/neo4j.mjs';
import { file, generation, paths, put } from '../testing/sample-graph.ts';
import { openForTest } from './testing/server.ts';

const STARTING = 240_000;
const lacksTools = Boolean(neo4jUnavailable() ?? spawnSync('openssl', ['version']).error);
const unavailable = (message = /./) => ({ code: 'unavailable', message: expect.stringMatching(message) });

// These stop their server, or need an empty one, so they cannot use the shared one.
describe.skipIf(lacksTools && !process.env.CI)('on a server of its own', () => {
  let directory: string;
  let server;
  const options = () => ({ url: server.url, user: server.user, password: server.password });

  beforeAll(async () => {
    directory = mkdtempSync(join(tmpdir(), 'codeatlas-neo4j-'));
    mkdirSync(join(directory, 'tls'));
    const request = 'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -keyout private.key -out public.crt';
    const names = ['-addext', 'subjectAltName=DNS:localhost,IP:127.0.0.1'];
    execFileSync('openssl', [...request.split(' '), ...names], { cwd: join(directory, 'tls'), stdio: 'pipe' });
    const settings = {
      'server.bolt.tls_level': 'OPTIONAL',
      'dbms.ssl.policy.bolt.enabled': true,
      'dbms.ssl.policy.bolt.base_directory': 'tls',
    };
    server = await startNeo4j({ directory, settings, isForTests: true });
  }, STARTING);
  afterAll(async () => {
    await server?.kill();
    rmSync(directory, { recursive: true, force: true });
  });

  test('several services make the schema at once', async () => {
    const stores = await Promise.all(Array.from({ length: 6 }, () => openForTest(options())));
    await Promise.all(stores.map((store, index) => store.records.update('note', `${index}`, () => index)));
    expect(await stores[0]!.records.list('note')).toHaveLength(6);
  });

  test('TLS works with a private authority, and is refused without it', async () => {
    const secure = { ...options(), url: server.url.replace('bolt:', 'neo4j+s:'), database: 'neo4j' };
    const trusting = await openForTest({ ...secure, trustedCertificates: [join(directory, 'tls', 'public.crt')] });
    expect(await trusting.repositories()).toEqual([]);
    await expect((await openForTest(secure)).ping()).rejects.toMatchObject(unavailable(/certificate|CERT/));
  });

  test('a wrong password or database is named', async () => {
    const stranger = await openForTest({ ...options(), password: 'wrong' });
    await expect(stranger.ping()).rejects.toMatchObject(unavailable(/user name or password/));
    const lost = await openForTest({ ...options(), database: 'nowhere' });
    await expect(lost.ping()).rejects.toMatchObject(unavailable(/nowhere/));
  });

  test.skipIf(process.platform === 'win32')('a server that hangs is unavailable', async () => {
    const store = await openForTest(options());
    await store.ping();
    process.kill(server.pid, 'SIGSTOP');
    await expect(store.ping().finally(() => process.kill(server.pid, 'SIGCONT'))).rejects.toMatchObject(
      unavailable(/no answer/),
    );
    await store.ping();
  });

  test(
    'a kill in mid-write loses nothing committed, and the store recovers by itself',
    async () => {
      const store = await openForTest(options());
      await put(store, 1, [file('old.py', ['pay'])]);
      await store.records.update('note', 'kept', () => 'on disk');
      const writing = store.write('repo', async (writer) => {
        await writer.putFiles([file('lost.py')]);
        await server.kill();
        await writer.commit(generation(2));
      });
      await expect(writing).rejects.toMatchObject(unavailable());
      const openedMeanwhile = await openForTest(options());
      for (const attempt of [() => paths(store), () => store.ping(), () => openedMeanwhile.repositories()]) {
        await expect(attempt()).rejects.toMatchObject(unavailable(/^Neo4j at bolt:.* is unavailable: [^\n]+$/));
      }

      await server.restart();
      expect(await paths(store)).toEqual(['old.py']);
      expect(await openedMeanwhile.records.get('note', 'kept')).toBe('on disk');
      await put(store, 2, [file('new.py', ['pay'])]);
      expect((await openedMeanwhile.read('repo', (graph) => graph.searchPostings(['tpay'])))[0]!.files).toHaveLength(2);
    },
    STARTING,
  );
});
