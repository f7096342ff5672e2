import { execFileSync } from 'node:child_process';
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { connectNatsBus } from './bus.ts';
import { eventually, openBus, ownServer, scratchFolder, sharedServer } from './testing/rig.ts';

const repository = { id: 'repo', name: 'shop', root: '/shop', identity: 'same' };
const unavailable = { code: 'unavailable' };

test.each(['keeps', 'loses'])('work goes on after a crash of NATS that %s its data', async (fate) => {
  const { server, directory, options } = await ownServer();
  const [client, service] = [await openBus(options), await openBus(options)];
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const started = new Set<string>();
  const hold = (name: string) => (started.add(name), released);
  await service.serve('parser.parse', async ([{ path }]) => (await hold(path), [{ skipped: path }]), {
    concurrency: 1,
  });
  await service.serve('ingest.diff', async () => (await hold('diff'), 'the diff'));
  const worker = await service.work(['index.push'], ({ repositoryId }) => hold(repositoryId));
  const parsing = ['a', 'b'].map((path) => client.request('parser.parse', [{ path, bytes: new Uint8Array(9) }]));
  const diff = client.request('ingest.diff', { repository }).catch((error) => error);
  for (const repositoryId of ['running', 'waiting']) await client.enqueue('index.push', { repositoryId });
  await eventually(() => expect(started.size).toBe(3));

  await server.kill();
  expect(await diff).toMatchObject(unavailable);
  await expect(client.ping()).rejects.toMatchObject(unavailable);
  await expect(client.request('ingest.diff', { repository })).rejects.toMatchObject(unavailable);
  await expect(client.enqueue('index.push', { repositoryId: 'refused' })).rejects.toMatchObject(unavailable);
  if (fate === 'loses') await rm(join(directory, 'jetstream'), { recursive: true });
  await server.restart();
  await eventually(() => Promise.all([client.ping(), service.ping()]));
  // On a fresh server this job gets the sequence number of the one that is still running.
  await client.enqueue('index.push', { repositoryId: 'later' });
  release();

  expect(await Promise.all(parsing)).toEqual([[{ skipped: 'a' }], [{ skipped: 'b' }]]);
  expect(await client.request('ingest.diff', { repository })).toBe('the diff');
  await eventually(async () => expect(Object.values(await client.queueDepths())).toEqual([0, 0, 0]));
  await worker.close();
  expect([started.has('later'), started.has('waiting'), started.has('refused')]).toEqual([
    true,
    fate === 'keeps',
    false,
  ]);
  expect(await client.deadLetters()).toEqual([]);
});

test('finished jobs that a crash brings back do not stay in the queue', async () => {
  const { server, directory, options } = await ownServer();
  const bus = await openBus(options);
  const messages = join(directory, 'jetstream/$G/streams/CODEATLAS_INDEX_PUSH/msgs');
  const copy = await scratchFolder();
  const whileStopped = async (action: () => Promise<void>) => {
    await server.stop();
    await action();
    await server.restart();
    await eventually(() => bus.ping());
  };
  const drained = () => eventually(async () => expect((await bus.queueDepths())['index.push']).toBe(0));
  for (const repositoryId of 'ab') await bus.enqueue('index.push', { repositoryId });
  await whileStopped(() => cp(messages, copy, { recursive: true }));
  await bus.work(['index.push'], async () => {});
  await drained();
  // The consumer's progress reached the disk, and the removals did not.
  await whileStopped(() => rm(messages, { recursive: true }).then(() => cp(copy, messages, { recursive: true })));
  await drained();
});

test('an autoscaler sees the lag while no parser runs, and the streams are empty afterwards', async () => {
  const { server, options } = await ownServer();
  const bus = await openBus(options);
  const monitor = async () => (await fetch(`${server.monitorUrl}/jsz?consumers=true`)).json();
  const result = bus.request('parser.parse', []);
  await eventually(async () => {
    const streams = (await monitor()).account_details[0].stream_detail;
    const stream = streams.find(({ name }) => name === 'CODEATLAS_PARSER_PARSE');
    expect(stream.consumer_detail).toMatchObject([{ name: 'workers', num_pending: 1 }]);
  });
  await bus.serve('parser.parse', async () => []);
  await result;
  let runs = 0;
  await bus.work(['index.push'], async () => expect(++runs).toBe(2));
  await bus.enqueue('index.push', { repositoryId: 'fails once' });
  await eventually(async () => expect([runs, (await monitor()).messages]).toEqual([2, 0]));
});

test('bad settings are named, and credentials are not', async () => {
  const { server, options } = await ownServer();
  const failure = async (changes: object) => {
    const error = await connectNatsBus({ ...options, ...changes }).catch((reason) => reason);
    expect(inspect(error)).not.toMatch(new RegExp(`hush|${options.password}`));
    return `${error.code}: ${error.message}`;
  };
  expect(await failure({ password: 'hush' })).toMatch(/^unauthorized: NATS at 127.* refused the credentials/);
  expect(await failure({ user: undefined, password: undefined })).toMatch(/^unauthorized/);
  expect(await failure({ user: undefined, password: undefined, token: 'hush' })).toMatch(/^unauthorized/);
  expect(await failure({ url: server.url.replace('//', '//me:hush@') })).toMatch(/^invalid_input: .*credentials/);
  expect(await failure({ url: 'me:hush' })).toMatch(/^invalid_input: .*nats:\/\//);
  expect(await failure({ url: server.url.replace('nats:', 'tls:') })).toMatch(/^unavailable: .*tls/);
  expect(await failure({ credentialsFile: 'absent.creds' })).toMatch(/^invalid_input: .*absent.creds/);
  expect(await failure({ namespace: 'a.*' })).toMatch(/^invalid_input: .*namespace/);
  await server.stop();
  expect(await failure({})).toMatch(/^unavailable: .*connection refused/);
});

test('namespaces share nothing', async () => {
  const [first, second] = [await openBus(sharedServer()), await openBus(sharedServer())];
  await first.serve('ingest.diff', async () => '');
  await first.enqueue('index.push', { repositoryId: 'shop' });
  await expect(second.request('ingest.diff', { repository })).rejects.toMatchObject(unavailable);
  expect((await second.queueDepths())['index.push']).toBe(0);
});

test('TLS works with a private CA and a client certificate, and not without', async () => {
  const folder = await scratchFolder();
  const certify = (name: string, ...more: string[]) => {
    const [certFile, keyFile] = [join(folder, `${name}.pem`), join(folder, `${name}.key`)];
    const request = 'req -x509 -nodes -days 1 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1'.split(' ');
    execFileSync('openssl', [...request, '-subj', `/CN=${name}`, '-out', certFile, '-keyout', keyFile, ...more], {
      stdio: 'pipe',
    });
    return { certFile, keyFile };
  };
  const { certFile: caFile, keyFile: caKey } = certify('ca');
  const signed = ['-CA', caFile, '-CAkey', caKey];
  const serverFiles = certify('server', ...signed, '-addext', 'subjectAltName=IP:127.0.0.1');
  const clientFiles = certify('client', ...signed);
  const { options } = await ownServer({}, { ...serverFiles, caFile });
  await (await openBus({ ...options, tls: { ...clientFiles, caFile } })).ping();
  await expect(connectNatsBus({ ...options, tls: clientFiles })).rejects.toThrow(/certificate/);
  await expect(connectNatsBus({ ...options, tls: { caFile }, limits: { silence: 1_500 } })).rejects.toThrow(
    /certificate/,
  );
});
