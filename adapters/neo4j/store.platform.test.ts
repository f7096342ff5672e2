import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { EDGE_TYPES, type GraphEdge, packageId } from '../../contracts/graph.ts';
import type { GraphReader, Store } from '../../contracts/store.ts';
import { NODE_BUNDLE } from '../../scripts/bundling.mjs';
import { folderWith } from '../git/testing/folders.ts';
import { call, file, generation, links, paths, put } from '../testing/sample-graph.ts';
import { Connection } from './connection.ts';
import { digest } from './keys.ts';
import { ensureSchema, lock, SCHEMA_VERSION } from './schema.ts';
import { type Neo4jOptions, openNeo4jStore } from './store.ts';
import { cypher, emptyNamespace, openForTest } from './testing/server.ts';

// A new server plans each query on first use, which is slow on a busy machine.
vi.setConfig({ testTimeout: 240_000 });

const importOf = (from: string, name: string): GraphEdge => ({ ...call(from, packageId(name)), type: 'IMPORTS' });
const repoKey = ({ namespace }: Neo4jOptions) => digest(namespace!) + digest('repo');

async function column(query: string, parameters: object) {
  return (await cypher(query, parameters)).rows.map(([value]) => value).sort();
}
const buildsOf = (options: Neo4jOptions) =>
  column('MATCH (b:Build {repo: $key}) RETURN b.key', { key: repoKey(options) });
const nodesOf = (id: string) =>
  column('MATCH (n:Code|Source|FileData|Links|Build) WHERE n.key STARTS WITH $id RETURN n.key', { id });

/** What Neo4j Browser shows of a repository. */
async function drawing(options: Neo4jOptions) {
  return column(
    `MATCH (repo:Repo {key: $key}) MATCH (b:Code) WHERE b.key STARTS WITH repo.build
     OPTIONAL MATCH (a)-[edge]->(b)
     RETURN coalesce(a.id, '') + ' ' + coalesce(type(edge), 'nothing') + ' ' + [l IN labels(b) WHERE l <> 'Code'][0] + ' ' + b.id`,
    { key: repoKey(options) },
  );
}

function everything(graph: GraphReader) {
  const files = ['a.py', 'b.py', 'src/a.py', 'src/deep/b.py'];
  return Promise.all([
    graph.files(),
    graph.sources(files),
    graph.filesContaining('pay', { ignoreCase: true }),
    graph.nodesInFiles(files),
    graph.nodesByName(['pay']),
    graph.names(),
    graph.edgesFrom(files, ['CALLS']),
    graph.edgesTo(['src/deep/b.py::pay'], EDGE_TYPES),
    graph.edgesOfType('IMPORTS'),
    graph.unresolvedInFiles(files),
    graph.dependents([7]),
    graph.searchPostings(['tpay']),
    graph.searchDetails(files),
    graph.counts(),
  ]);
}

function putSample(store: Store) {
  const edges = [call('src/a.py', 'src/deep/b.py::pay'), importOf('src/a.py', 'python:os')];
  const files = [file('src/a.py'), file('src/deep/b.py', ['pay'])];
  return put(store, 1, files, [links('src/a.py', { edges, dependencies: [7] })]);
}

test('folders, packages and missing targets last as long as something needs them', async () => {
  const options = emptyNamespace();
  const store = await openForTest(options);
  await putSample(store);
  expect(await drawing(options)).toEqual([
    ' CONTAINS Directory src',
    'src CONTAINS Directory src/deep',
    'src CONTAINS File src/a.py',
    'src/a.py CALLS Function src/deep/b.py::pay',
    'src/a.py IMPORTS Package /package/python:os',
    'src/deep CONTAINS File src/deep/b.py',
    'src/deep/b.py CONTAINS Function src/deep/b.py::pay',
  ]);
  await store.write('repo', async (writer) => {
    await writer.removeFiles(['src/deep/b.py']);
    await writer.commit(generation(2));
  });
  expect(await drawing(options)).toEqual([
    ' CONTAINS Directory src',
    'src CONTAINS File src/a.py',
    'src/a.py CALLS Missing src/deep/b.py::pay',
    'src/a.py IMPORTS Package /package/python:os',
  ]);
  await put(store, 3, [file('src/a.py'), file('top.py')]);
  expect(await drawing(options)).toEqual([
    ' CONTAINS Directory src',
    ' CONTAINS File top.py',
    'src CONTAINS File src/a.py',
  ]);
});

test('an oversized update goes into a hidden copy, and the replaced build is swept', async () => {
  const options = emptyNamespace();
  const store = await openForTest(options);
  await putSample(store);
  // More files than one page of the copy holds.
  await put(
    store,
    1,
    Array.from({ length: 120 }, (_, index) => file(`many/${index}.py`)),
  );
  const answers = () => store.read('repo', everything);
  const [before, drawn, [old]] = [await answers(), await drawing(options), await buildsOf(options)];
  await store.write('repo', async (writer) => {
    await writer.putFiles([file('passing.py')]);
    await writer.removeFiles(Array.from({ length: 2500 }, (_, index) => `gone/${index}.py`));
    expect(await buildsOf(options)).toHaveLength(2);
    expect(await paths(await openForTest(options))).not.toContain('passing.py');
    await writer.removeFiles(['passing.py']);
    await writer.commit(generation(2));
  });
  expect(await answers()).toEqual(before);
  expect(await drawing(options)).toEqual(drawn);
  await expect.poll(() => nodesOf(old)).toEqual([]);

  const [current] = await buildsOf(options);
  await store.removeRepository('repo');
  await expect.poll(() => nodesOf(current)).toEqual([]);
});

test('readers see whole generations while updates commit', async () => {
  const options = emptyNamespace();
  const writing = await openForTest(options);
  const files = Array.from({ length: 40 }, (_, index) => `${index}.py`);
  const nameOf = (number: number) => `v${'abcdefghijklmnopqrstuvwxyz'[number]}`;
  const write = (number: number) =>
    put(
      writing,
      number,
      files.map((path) => file(path, [nameOf(number)])),
      files.map((path) => links(path, { dependencies: [number] })),
    );
  await write(0);
  const state = { isDone: false };
  const seen = new Set<number>();
  const readAgainAndAgain = async () => {
    const store = await openForTest(options);
    while (!state.isDone) {
      const [number, ...counts] = await store.read('repo', async (graph) => {
        const name = nameOf(graph.generation.number);
        // This one is not cached, so even a warm read asks the server.
        const [holding, postings, named] = await Promise.all([
          graph.dependents([graph.generation.number]),
          graph.searchPostings([`t${name}`]),
          graph.nodesByName([name]),
        ]);
        return [graph.generation.number, holding.length, postings[0]?.files.length, named.length];
      });
      expect(counts).toEqual([40, 40, 40]);
      seen.add(number!);
    }
  };
  const writeAll = async () => {
    for (let number = 1; number < 16; number++) await write(number);
  };
  await Promise.all([writeAll().finally(() => (state.isDone = true)), readAgainAndAgain(), readAgainAndAgain()]);
  expect(seen.size).toBeGreaterThan(2);
});

test('a commit is announced before it can show, and until then the generation before answers', async () => {
  const options = emptyNamespace();
  const key = repoKey(options);
  const store = await openForTest(options);
  await put(store, 1, [file('old.py')]);
  const connection = new Connection(options, ensureSchema);
  onTestFinished(() => connection.close());
  let writing;
  // This lock stops the update's transaction just before its end.
  await connection.transaction(async (run) => {
    await run(`MATCH (repo:Repo {key: $key}) ${lock('repo')}`, { key });
    writing = put(store, 2, [file('new.py')]);
    const quietAt = () => column('MATCH (head:Head {key: $key}) RETURN head.quietAt', { key });
    await expect.poll(quietAt).toEqual(['']);
    expect(await paths(store)).toEqual(['old.py']);
  });
  await writing;
  expect(await paths(store)).toEqual(['new.py', 'old.py']);
});

test('warm reads at the same time take one query, and no query scans a label', async () => {
  const store = await openForTest();
  await store.ping();
  const sent = new Map<string, object>();
  const { run, transaction } = Connection.prototype;
  const alone = vi.spyOn(Connection.prototype, 'run').mockImplementation(function (query, parameters, timeout) {
    sent.set(query, parameters ?? {});
    return run.call(this, query, parameters, timeout);
  });
  vi.spyOn(Connection.prototype, 'transaction').mockImplementation(function (work) {
    return transaction.call(this, (inside) =>
      work((query, parameters) => (sent.set(query, parameters), inside(query, parameters))),
    );
  });
  onTestFinished(() => void vi.restoreAllMocks());

  await store.saveRepository({ id: 'repo', name: 'shop', root: '', identity: 'same' });
  await store.records.update('note', 'a', () => 1);
  await store.records.list('note');
  await store.parseCache('same').getFacts(['key']);
  await putSample(store);
  await putSample(store);
  await store.read('repo', everything);
  alone.mockClear();
  await store.read('repo', (graph) =>
    Promise.all([graph.files(), graph.nodesByName(['pay']), graph.searchPostings(['tpay'])]),
  );
  expect(alone.mock.calls.filter(([query]) => !query.includes(':Build'))).toHaveLength(1);
  alone.mockClear();
  const together = await Promise.all([
    store.records.get('note', 'a'),
    store.records.get('note', 'b'),
    store.repositories(),
    store.read('repo', async () => 'read'),
  ]);
  expect(together).toMatchObject([1, undefined, [{ name: 'shop' }], 'read']);
  expect(alone.mock.calls.filter(([query]) => !query.includes(':Build'))).toHaveLength(1);
  await store.removeRepository('repo');

  const operators = (plan): string[] => [plan.operatorType, ...plan.children.flatMap(operators)];
  expect(sent.size).toBeGreaterThan(30);
  for (const [query, parameters] of sent) {
    const { plan } = await cypher(`EXPLAIN ${query}`, parameters);
    expect
      .soft(
        operators(plan).filter((name) => name.includes('Scan')),
        query,
      )
      .toEqual([]);
  }
});

describe('a writer in another process', () => {
  async function startWriter(options: Neo4jOptions) {
    const outfile = join(folderWith(), 'writer.mjs');
    await build({
      ...NODE_BUNDLE,
      entryPoints: [fileURLToPath(new URL('testing/writer-process.ts', import.meta.url))],
      outfile,
    });
    const child = spawn(process.execPath, [outfile], { env: { STORE_OPTIONS: JSON.stringify(options) } });
    onTestFinished(() => void child.kill('SIGKILL'));
    await once(child.stdout, 'data');
    return child;
  }

  test('that is killed frees its turn, and its build is swept', async () => {
    const options = emptyNamespace();
    const store = await openForTest(options);
    (await startWriter(options)).kill('SIGKILL');
    const [abandoned] = await buildsOf(options);
    expect((await nodesOf(abandoned)).length).toBeGreaterThan(1);
    await expect(paths(store)).rejects.toMatchObject({ code: 'not_indexed' });
    await put(store, 1, [file('new.py')]);
    expect(await paths(store)).toEqual(['new.py']);
    await expect.poll(() => nodesOf(abandoned)).toEqual([]);
  });

  test('renews its lease, and cannot commit once it has lost it', async () => {
    const options = emptyNamespace();
    const store = await openForTest(options);
    const child = await startWriter(options);
    const key = repoKey(options);
    const expiry = async () => (await column('MATCH (lease:Lease {key: $key}) RETURN lease.expires', { key }))[0];
    await expect.poll(expiry).toBeGreaterThan(await expiry());

    await cypher('MATCH (lease:Lease {key: $key}) REMOVE lease.holder', { key });
    await put(store, 1, [file('new.py')]);
    child.stdin.end();
    expect(await text(child.stderr)).toBe('Another writer took over this repository.\n');
    expect(await paths(store)).toEqual(['new.py']);
  });
});

test('a later schema or record format is refused', async () => {
  const options = emptyNamespace();
  const store = await openForTest(options);
  await store.records.update('note', 'a', () => 1);
  await cypher('MATCH (n:Record) WHERE n.key STARTS WITH $namespace SET n.format = 99', {
    namespace: digest(options.namespace!),
  });
  await expect(store.records.update('note', 'a', () => 2)).rejects.toThrow(/format 99.*Upgrade Codeatlas/);

  // The transaction is rolled back, so other tests never see the later version.
  const connection = new Connection(options, ensureSchema);
  onTestFinished(() => connection.close());
  const opening = connection.transaction(async (run) => {
    await run('MATCH (schema:Schema) SET schema.version = schema.version + 1');
    await ensureSchema(run);
    throw new Error('It was accepted.');
  });
  await expect(opening).rejects.toThrow(`schema version ${SCHEMA_VERSION + 1}, and this Codeatlas knows`);
});

test.each(['http://127.0.0.1:1', 'bolt://neo4j:secret@127.0.0.1:1', ''])(
  'the URL %j is refused unquoted',
  async (url) => {
    const opening = openNeo4jStore({ url, user: 'neo4j', password: 'secret' });
    await expect(opening).rejects.toMatchObject({
      code: 'invalid_input',
      message: expect.not.stringContaining('secret'),
    });
  },
);
