import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { EDGE_TYPES, type GraphEdge, keyId, packageId, symbolId, type UnresolvedSite } from '../../contracts/graph.ts';
import type { GraphReader, GraphWriter, Store } from '../../contracts/store.ts';
import { call, file, generation, links, put } from '../testing/sample-graph.ts';
import { Connection } from './connection.ts';
import { emptyNamespace, openForTest } from './testing/server.ts';

// A new server plans each query on first use, which is slow on a busy machine.
vi.setConfig({ testTimeout: 240_000 });
afterEach(() => void vi.restoreAllMocks());

const PATHS = ['a.py', 'b.py', 'src/a.py', 'src/pay.py'];
const NAMES = ['pay', 'payment', 'refund'];
const IDS = [...PATHS, ...PATHS.flatMap((path) => NAMES.map((name) => symbolId(path, name)))];
const TARGETS = [...IDS, packageId('python:os'), keyId('Topic', 'paid'), keyId('Table', 'orders')];

/** Stores promise no order. */
function sorted(items: Iterable<unknown>): string[] {
  return Array.from(items, (item) => JSON.stringify(item)).sort();
}

/** Reads of lists that gather from many files, which a commit patches. */
async function gathered(graph: GraphReader) {
  const postings = await graph.searchPostings(['t', 'tpay', 'tpay_', 'trefund_', 'fpay', 'dsrc']);
  const files = new Set(postings.flatMap((posting) => posting.files));
  // A search tells files apart by identity, and keeps their scores by index.
  expect(new Set([...files].map(({ path }) => path)).size).toBe(files.size);
  expect(new Set([...files].map(({ index }) => index)).size).toBe(files.size);
  return {
    postings: sorted(postings.map(({ token, files }) => [token, sorted(files.map((each) => ({ ...each, index: 0 })))])),
    records: sorted(await graph.files()),
    named: sorted(await graph.nodesByName([...NAMES, 'a.py'])),
    marked: sorted(await graph.markedNodes()),
    edgesTo: sorted(await graph.edgesTo(TARGETS, EDGE_TYPES)),
    calls: sorted(await graph.edgesOfType('CALLS')),
    consumed: sorted(await graph.edgesOfType('CONSUMES')),
    topics: sorted(await graph.edgesOfType('CONSUMES', 'Topic')),
    unresolved: sorted(await graph.unresolvedByName(NAMES)),
    imports: sorted(await graph.unresolvedImports()),
  };
}

async function everything(graph: GraphReader) {
  return {
    ...(await gathered(graph)),
    sources: sorted(await graph.sources(PATHS)),
    containing: sorted(await graph.filesContaining('refund', { ignoreCase: false })),
    nodes: sorted(await graph.nodesInFiles(PATHS)),
    names: sorted(await graph.names()),
    edgesFrom: sorted(await graph.edgesFrom(IDS, EDGE_TYPES)),
    sites: sorted(await graph.unresolvedInFiles(PATHS)),
    details: sorted(await graph.searchDetails(PATHS)),
  };
}

const step = fc.record({
  action: fc.constantFrom('edit', 'edit', 'edit', 'edit', 'link', 'link', 'restamp', 'skip', 'remove'),
  path: fc.constantFrom(...PATHS),
  names: fc.subarray(NAMES),
  isMarked: fc.boolean(),
  targets: fc.subarray(TARGETS),
  sites: fc.subarray(NAMES.flatMap((name) => (['call', 'import'] as const).map((kind) => ({ kind, name })))),
});
type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;

/** `owners` has, for each file with content, the node that its links start from. */
async function take(writer: GraphWriter, number: number, owners: Map<string, string>, step: Step) {
  const { action, path, targets, sites } = step;
  const { record, content } = file(path, step.names);
  if (action === 'restamp') return writer.restamp([{ path, stamp: `stamp ${number}` }]);
  if (action === 'remove' || action === 'skip') {
    owners.delete(path);
    return action === 'remove'
      ? writer.removeFiles([path])
      : writer.putFiles([{ record: { ...record, status: 'skipped' } }]);
  }
  if (action === 'edit' || !owners.has(path)) {
    if (step.isMarked) content.nodes.at(-1)!.marks = { deprecated: `Since ${number}.` };
    content.search.entries = Uint32Array.of(number, 0);
    await writer.putFiles([{ record, content }]);
    owners.set(path, content.nodes.at(-1)!.id);
  }
  const from = owners.get(path)!;
  const edges = targets.map((to): GraphEdge => {
    return { ...call(from, to), type: IDS.includes(to) ? 'CALLS' : 'CONSUMES', lines: [number] };
  });
  const unresolved = sites.map((site): UnresolvedSite => ({ ...site, from, lines: [number] }));
  await writer.putLinks([links(path, { edges, unresolved })]);
}

/** The queries of a read that ask for more than the head. */
async function queriesOf(store: Store, work: (graph: GraphReader) => Promise<unknown>) {
  const run = vi.spyOn(Connection.prototype, 'run');
  await store.read('repo', work);
  const count = run.mock.calls.filter(([query]) => query.includes('collect(row)')).length;
  run.mockRestore();
  return count;
}

/** Asks for so many postings that the store reads them all. */
async function searchOften(graph: GraphReader) {
  for (let count = 0; count < 100; count++) await graph.searchPostings([`tword${count}`]);
}

test('a reader that stays warm equals a cold one after each of a series of commits, also when it misses some', async () => {
  const options = emptyNamespace();
  const [warm, idle, busy] = [await openForTest(options), await openForTest(options), await openForTest(options)];
  const commits = fc.sample(fc.array(step, { maxLength: 3 }), { seed: 5, numRuns: 24 });
  const owners = new Map<string, string>();
  const seen = new Map<string, Set<string>>();
  for (const [number, steps] of commits.entries()) {
    const cold = await openForTest(options);
    await cold.write('repo', async (writer) => {
      if (number === 20) await writer.startAfresh().then(() => owners.clear());
      for (const each of steps) await take(writer, number, owners, each);
      await writer.commit(generation(number));
    });
    const expected = await cold.read('repo', everything);
    await cold.close();
    expect(await warm.read('repo', everything), `commit ${number}`).toEqual(expected);
    await busy.read('repo', searchOften);
    expect(await busy.read('repo', gathered), `commit ${number}`).toEqual(await warm.read('repo', gathered));
    if (number % 3 === 0) expect(await idle.read('repo', everything), `commit ${number}`).toEqual(expected);
    for (const [name, list] of Object.entries(expected)) seen.set(name, (seen.get(name) ?? new Set()).add(`${list}`));
  }
  for (const [name, lists] of seen) expect(lists.size, name).toBeGreaterThan(3);
});

test('after small commits a reader asks only for what their files hold', async () => {
  const store = await openForTest();
  const edges = [call('a.py', 'b.py::pay')];
  await put(store, 1, [file('a.py'), file('b.py', ['pay'])], [links('a.py', { edges })]);
  const work = (graph: GraphReader) => Promise.all([gathered(graph), graph.edgesFrom(['a.py'], EDGE_TYPES)]);
  expect(await queriesOf(store, work)).toBeGreaterThan(10);
  await put(store, 2, [file('b.py', ['pay', 'refund'])]);
  await put(store, 3, [file('src/pay.py', ['pay'])]);

  expect(await queriesOf(store, work)).toBe(4);
});

test('a repository that is searched often has all its postings read at once, and patched from then on', async () => {
  const store = await openForTest();
  await put(store, 1, [file('a.py', ['pay'])]);
  expect(await queriesOf(store, searchOften)).toBe(31);
  await put(store, 2, [file('b.py', ['payment'])]);

  expect(await queriesOf(store, searchOften)).toBe(4);
  const postings = await store.read('repo', (graph) => graph.searchPostings(['tpay', 'tpaym', '', 't*']));
  expect(postings.map(({ token }) => token).sort()).toEqual(['tpay_0', 'tpayment_0']);
});

test('a read that began before a commit keeps its own lists while a later one gets them patched', async () => {
  const store = await openForTest();
  await put(store, 1, [file('a.py', ['pay'])], [links('a.py', { edges: [call('a.py', 'b.py')] })]);
  await store.read('repo', async (graph) => {
    const before = await gathered(graph);
    await put(store, 2, [file('a.py'), file('b.py', ['pay'])]);
    expect(await store.read('repo', gathered)).not.toEqual(before);
    expect(await gathered(graph)).toEqual(before);
  });
});

test.each([
  ['fails', () => Promise.reject(new Error('Out of memory.')), ['b.py']],
  ['meets another commit', (store: Store) => put(store, 3, [file('src/a.py', ['pay'])]), ['b.py', 'src/a.py']],
])('a read is right when the query for a patch %s', async (_, interfere, expected) => {
  const store = await openForTest();
  const holders = async (graph: GraphReader) => (await graph.nodesByName(['pay'])).map(({ path }) => path).sort();
  await put(store, 1, [file('a.py', ['pay'])]);
  await store.read('repo', holders);
  await put(store, 2, [file('a.py'), file('b.py', ['pay'])]);
  const { run } = Connection.prototype;
  const interference = vi.fn(async () => {}).mockImplementationOnce(() => interfere(store));
  vi.spyOn(Connection.prototype, 'run').mockImplementation(async function (query, parameters, timeout) {
    if (query.includes('n.searchFile, n.tokens')) await interference();
    return run.call(this, query, parameters, timeout);
  });

  expect(await store.read('repo', holders)).toEqual(expected);
  expect(interference).toHaveBeenCalled();
});

test('work that was shared from a reader of an earlier commit does not fail the later one', async () => {
  const store = await openForTest();
  await put(store, 1, [file('a.py', ['pay'])]);
  const earlier = await store.read('repo', async (graph) => graph);
  await put(store, 1, []);
  const shared = [earlier];

  expect(await store.read('repo', (graph) => (shared.pop() ?? graph).names())).toContain('pay');
});
