import { setTimeout } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startGitServer } from '../../adapters/git/testing/server.ts';
import { createClient } from '../../client/index.ts';
import { killInMidIndex, VICTIM_NAMES } from '../../scripts/stack/faults.mjs';
import { natsUnavailable } from '../../scripts/stack/nats.mjs';
import { neo4jUnavailable } from '../../scripts/stack/neo4j.mjs';
import { startStack } from '../../scripts/stack/stack.mjs';
import { chainOf, commitAll, folderWith, git, repositoryWith, writeFiles } from '../testing/folders.ts';
import { privateCertificates } from '../testing/network.ts';
import { eventually, finished, remoteProductIn, STARTING } from '../testing/platform.ts';
import { productIn } from '../testing/product.ts';

/** A call gets an answer or a 503 within 28 seconds. A Neo4j that has just started can take many of them. */
const SLOWEST_ANSWER = 40_000;

// These kill their servers, so they cannot use the shared ones. Both speak TLS, and every secret comes from a file.
describe.skipIf((natsUnavailable() ?? neo4jUnavailable()) && !process.env.CI)('on servers of its own', () => {
  const { folder: tls, caFile, certFile, keyFile } = privateCertificates();
  // Four batches for the parser, and more than one for Neo4j.
  const files = chainOf(700, 4);
  const folder = repositoryWith(files, 'chain');
  const local = productIn(folder);
  let stack, host, api;

  beforeAll(async () => {
    const settings = {
      // The test itself looks into Neo4j without TLS.
      'server.bolt.tls_level': 'OPTIONAL',
      'dbms.ssl.policy.bolt.enabled': true,
      'dbms.ssl.policy.bolt.base_directory': tls,
      'dbms.ssl.policy.bolt.private_key': keyFile,
      'dbms.ssl.policy.bolt.public_certificate': certFile,
    };
    stack = await startStack({
      ownServers: true,
      without: ['summarizer', 'sentinel', 'mcp-gateway'],
      parts: { NATS: { tls: { certFile, keyFile } }, NEO4J: { settings, isForTests: true } },
      env: { CODEATLAS_NATS_CA_FILE: caFile, CODEATLAS_NEO4J_CA_FILE: caFile, CODEATLAS_PARSE_JOBS: '1' },
    });
    host = await startGitServer();
    api = createClient({ url: stack.queryUrl, token: stack.token });
    await finished(api, (await api.call('add_repo', { url: host.push(folder, 'chain') })).job);
  }, STARTING);
  afterAll(() => Promise.all([stack?.stop(), host?.close()]));

  test('a server that the CA did not sign is not trusted', async () => {
    const stranger = privateCertificates().caFile;
    for (const name of ['CODEATLAS_NATS_CA_FILE', 'CODEATLAS_NEO4J_CA_FILE']) {
      const service = stack.launch('sentinel', { [name]: stranger });
      await eventually(async () => {
        expect(await service.status('/readyz')).toBe(503);
        expect(service.output()).toMatch(/certificate|UNABLE_TO_VERIFY/i);
      });
      expect(await service.stop()).toBe(0);
    }
  });

  test('a wrong NATS password ends a service with one line', async () => {
    const file = `${folderWith({ password: 'not-the-password' })}/password`;
    const service = stack.launch('query', { CODEATLAS_NATS_PASSWORD_FILE: file });
    expect(await service.ended).toBe(2);
    expect(service.output()).toMatch(/\ncodeatlas: NATS at \S+ refused the credentials\.\n$/);
  });

  test.each(VICTIM_NAMES)(
    'killing %s in mid-index ends in the right graph, with right answers or 503 meanwhile',
    async (victim) => {
      const question = { function: 'm300.ts::step0' };
      const before = await api.call('who_calls', question);
      // Every file changes, and so does every caller in the answer.
      const renamed = Object.entries(files).map(([path, text]) => [path, text.replace(/step(?=[1-9])/g, victim)]);
      writeFiles(folder, Object.fromEntries(renamed));
      commitAll(folder);
      const after = JSON.parse(await local.output('callers', question.function, '--json'));
      expect(codeIn(after)).not.toEqual(codeIn(before));
      host.push(folder, 'chain');

      const asking = keepAsking(() => api.call('who_calls', question, { signal: AbortSignal.timeout(SLOWEST_ANSWER) }));
      const { part, started } = await killInMidIndex(stack, victim, () => api.call('reindex_repo', { repo: 'chain' }));
      const meanwhile = await api.call('who_calls', question).then(codeIn, ({ code }) => code);
      expect(meanwhile).toEqual(victim === 'Neo4j' ? 'unavailable' : codeIn(before));
      if (['NATS', 'Neo4j'].includes(victim)) {
        const readiness = () =>
          Promise.all(['query', 'ingest', 'parser'].map((name) => stack.processes[name].status('/readyz')));
        const expected = victim === 'NATS' ? [200, 200, 503] : [503, 503, 200];
        await eventually(async () => expect(await readiness()).toEqual(expected));
      }
      const latecomer = ['NATS', 'Neo4j'].includes(victim) && (await waitingService());
      await part.restart();
      const job = await finished(api, started.job);
      const { answers, failures } = await asking.stop();

      expect(job.revision).toBe(git(folder, 'rev-parse', 'HEAD').trim());
      if (victim === 'ingest' || victim === 'Neo4j') expect(job.attempts).toBeGreaterThan(1);
      const exported = await remoteProductIn(folder, stack).output('export', '--repo', 'chain');
      expect(exported === (await local.output('export'))).toBe(true);
      expect(await api.call('who_calls', question)).toEqual(after);
      expect((await api.call('list_dead_letters', {})).dead_letters).toEqual([]);
      expect(answers.length).toBeGreaterThan(0);
      for (const answer of answers) expect([codeIn(before), codeIn(after)]).toContainEqual(codeIn(answer));
      const outage = victim === 'Neo4j' ? /^unavailable: (Neo4j|No answer came)/ : /^unavailable: Neo4j/;
      for (const { code, message } of failures) expect(`${code}: ${message}`).toMatch(outage);
      if (latecomer) await latecomer.untilReady().then(() => latecomer.stop());
    },
    STARTING,
  );

  /** A service that starts while a server is down is alive, and not ready. */
  async function waitingService() {
    const service = stack.launch('summarizer');
    await eventually(async () => expect(await service.status('/healthz')).toBe(200));
    expect(await service.status('/readyz')).toBe(503);
    return service;
  }
});

/** An answer is right when it fits the revision that it names. Whether that is still the newest varies. */
function codeIn({ repository, ...answer }) {
  return { ...answer, revision: repository.revision };
}

function keepAsking(ask) {
  const seen = { answers: [], failures: [] };
  const stopping = new AbortController();
  const loop = (async () => {
    while (!stopping.signal.aborted) {
      await ask().then(
        (answer) => seen.answers.push(answer),
        (error) => seen.failures.push(error),
      );
      await setTimeout(100);
    }
  })();
  return { stop: () => (stopping.abort(), loop.then(() => seen)) };
}
