import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openSqliteStore } from '../../adapters/sqlite/store.ts';
import { call, file, links, put } from '../../adapters/testing/sample-graph.ts';
import { searchDocuments } from '../../languages/search/documents.ts';
import { isRunnableTest, isTestPath } from './path-roles.ts';
import { search } from './search.ts';

/** Each line is one symbol: its type, its qualified name and its text. */
const CODE = {
  'db/query.py': [
    'Class QuerySet a lazy lookup',
    'Method QuerySet.filter narrow the rows',
    'Method QuerySet.exclude the opposite of filter, see filter',
  ],
  'template/library.py': ['Class Library tags', 'Method Library.filter register a filter for filter expressions'],
  'web/urls.py': ['Function parse_qs split the query string', 'Function build calls parse_qs parse_qs parse_qs'],
  'web/config.py': ['Function load read settings'],
  'mail/retry.ts': ['Function backOff wait before sending a message again', 'Variable café 发送邮件失败'],
  'tests/test_retry.py': ['Function backOff wait before sending a message again'],
  ...Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`many/m${n}.py`, [`Function run${n} common common`]])),
  'rare/last.ts': [`Class Last common ${'and other words '.repeat(30)}`],
};

const home = mkdtempSync(join(tmpdir(), 'codeatlas-'));
const store = await openSqliteStore(home);
afterAll(() => store.close().then(() => rmSync(home, { recursive: true })));
beforeAll(() => {
  const code = Object.entries(CODE).map(([path, lines]) => {
    const symbols = lines.map((line, index) => {
      const [type, qualifiedName] = line.split(' ');
      return { type, qualifiedName, name: qualifiedName.split('.').at(-1), start: index + 1, end: index + 1 };
    });
    const text = lines.map((line) => line.replace(/^\w+ (\w+\.)?/, '')).join('\n');
    const { record, content } = file(path, [], text);
    for (const { qualifiedName, ...symbol } of symbols) {
      const parent = qualifiedName.includes('.') ? `${path}::${qualifiedName.split('.')[0]}` : path;
      content.nodes.push({ ...symbol, id: `${path}::${qualifiedName}`, path, parent });
    }
    record.language = path.endsWith('.ts') ? 'typescript' : 'python';
    return { record, content: { ...content, search: searchDocuments(text, symbols) } };
  });
  const guide = file('docs/guide.md', [], 'Deploying to production');
  guide.content.search = searchDocuments(guide.content.text, []);
  const edges = ['build', 'parse_qs'].map((name) => call(`web/urls.py::${name}`, 'db/query.py::QuerySet.filter'));
  return put(store, 1, [...code, guide], [links('web/urls.py', { edges })]);
});

const find = (query, options = {}) => store.read('repo', (graph) => search(graph, query, { limit: 10, ...options }));
const ids = async (query, options) => (await find(query, options)).hits.map((hit) => hit.node.id);

test.each([
  ['QuerySet.filter', 'db/query.py::QuerySet.filter'],
  ['filter', 'db/query.py::QuerySet.filter'],
  ['Library.filter()', 'template/library.py::Library.filter'],
  ['db.query.QuerySet', 'db/query.py::QuerySet'],
  ['db/query.py::QuerySet.exclude', 'db/query.py::QuerySet.exclude'],
  ['parse_qs', 'web/urls.py::parse_qs'],
  ['parseQs', 'web/urls.py::parse_qs'],
  ['queryset', 'db/query.py::QuerySet'],
  ['urls.py', 'web/urls.py'],
  ['web/urls.py', 'web/urls.py'],
  ['backOff', 'mail/retry.ts::backOff'],
  ['how are messages sent again after waiting?', 'mail/retry.ts::backOff'],
  ['test of waiting before sending', 'tests/test_retry.py::backOff'],
  ['configuration', 'web/config.py'],
  ['CAFE', 'mail/retry.ts::café'],
  ['邮件', 'mail/retry.ts::café'],
  ['deploy', 'docs/guide.md'],
])('%s finds %s first', async (query, id) => {
  expect((await ids(query))[0]).toBe(id);
});

test.each([
  [{ kinds: ['Class'] }],
  [{ languages: ['typescript'] }],
  [{ includes: (path) => path.startsWith('rare/') }],
])('the filter %o applies before the cut', async (filter) => {
  expect(await ids('common')).not.toContain('rare/last.ts::Last');
  expect(await find('common', filter)).toMatchObject({ total: 1, hits: [{ node: { id: 'rare/last.ts::Last' } }] });
});

test('filters apply to exact names too', async () => {
  expect(await ids('backOff', { languages: ['python'] })).toEqual(['tests/test_retry.py::backOff']);
  expect(await ids('backOff', { kinds: ['Class'] })).toEqual([]);
});

test('pages join up to the whole ranking', async () => {
  const whole = await ids('common filter', { limit: 1000 });
  const pages = await Promise.all([0, 20, 40].map((offset) => ids('common filter', { limit: 20, offset })));
  expect(pages.flat()).toEqual(whole);
  expect((await find('common filter')).total).toBe(new Set(whole).size);
});

test('hits say why', async () => {
  const { hits } = await find('retry back wait');
  expect(hits.find((hit) => hit.node.id === 'tests/test_retry.py::backOff').reasons).toEqual([
    'its name matches "back"',
    'its text has "wait"',
    'the file name matches "retry"',
    'ranked lower as a test',
  ]);
});

test('a query is only ever text', async () => {
  for (const query of ['', '"*', 'zebra', 'NEAR(\0)'])
    expect(await find(query)).toEqual({ hits: [], total: 0, leftOut: [] });
  await expect(find('a'.repeat(20_001))).rejects.toMatchObject({ code: 'limit_exceeded' });
  const property = fc.asyncProperty(fc.string({ unit: 'binary' }), async (noise) => {
    expect(await ids(`deploying ${noise}`, { limit: 100 })).toContain('docs/guide.md');
  });
  await fc.assert(property, { seed: 1 });
});

const REPORT = `Config cannot load

### Steps to reproduce
Our test of it would wait before sending a message again, but that is not the problem.

### Environment
lazy lookup, narrow the rows
`;

test('in a report the title leads, a form is left out, and the word test asks for no tests', async () => {
  const { hits } = await find(REPORT);
  expect(hits.map(({ node }) => node.path)).toEqual(['web/config.py', 'mail/retry.ts', 'tests/test_retry.py']);
  expect(hits[2].reasons).toContain('ranked lower as a test');
  expect(await ids(`${REPORT}${'Thanks. '.repeat(400)}`.replaceAll('\n', '\r\n'))).toEqual(await ids(REPORT));
});

test('a report lifts the file of a stack frame, within the filters', async () => {
  const report = 'Common failure\n\n```\nFile "C:\\site\\many\\m7.py", line 1\n```';
  const [first] = (await find(report)).hits;
  expect([first.node.path, first.reasons[0]]).toEqual(['many/m7.py', 'the query names it']);
  expect(await ids(report, { languages: ['typescript'] })).toEqual(['rare/last.ts::Last']);
});

test('a library for tests is product code, and the helpers of tests are not run', () => {
  const helpers = ['tests/utils.py', 'test/utils.py', 'a/conftest.py', 'test/fixtures/a.js', 'a/__mocks__/b.js'];
  const tests = ['shop/test/test_a.py', 'web/test/a.js', 'tests/a/tests.py'];
  const all = ['shop/test/client.py', ...helpers, ...tests];
  expect(all.filter(isTestPath)).toEqual([...helpers, ...tests]);
  expect(all.filter(isRunnableTest)).toEqual(tests);
});

test.each([
  // A test, what only serves tests, and the product's own file.
  ['test/test_load.sh', 'test/test_helper.bash', 'lib/bats-core/test_functions.bash'],
  ['test/load.bats', 'test/fixtures/load/test_helper.bash', 'libexec/bats'],
  ['test/lib/test_utils.rb', 'test/test_helper.rb', 'contrib/lib/sinatra/test_helpers.rb'],
  ['tests/test_helpers.py', 'tests/helpers.py', 'app/management/commands/test.py'],
  ['tree_test.go', 'test_helpers.go', 'cmd/test.go'],
  ['a/b_test.go', 'a/testdata/b_test.go', 'a/b.go'],
  ['src/test/java/a/TestParser.java', 'src/test/java/a/TestUtils.java', 'src/main/java/a/TestRunner.java'],
  ['src/test/java/a/TestingTest.java', 'src/test/resources/page.html', 'src/main/resources/page.html'],
  ['src/test/kotlin/CartTest.kt', 'src/test/kotlin/Fakes.kt', 'src/main/kotlin/Cart.kt'],
  ['test/Shop.Tests/CartTests.cs', 'test/TestDummies/DummySink.cs', 'src/Cart.cs'],
  ['tests/CartTest.php', 'tests/bootstrap.php', 'src/Cart.php'],
  ['tests/test_cfg.rs', 'src/test_helpers/test_client.rs', 'src/bin/commands/test.rs'],
  ['src/fs/tests.rs', 'tests/derive/fail/generic.rs', 'src/fs/mod.rs'],
  ['test/test-tcp.c', 'test/benchmark-ping.c', 'src/tcp.c'],
  ['tests/test_errors.cpp', 'tests/test_sink.h', 'include/sink.h'],
  ['test/utils.js', 'test/support/utils.js', 'lib/utils.js'],
  ['test/helpers/date.test.ts', 'test/setup.ts', 'src/helpers/date.ts'],
  ['src/assets/__tests__/load.ts', 'test/test-utils.ts', 'src/assets/load.ts'],
])('%s is run, %s is not, and %s is no test', (...paths) => {
  expect(paths.map(isRunnableTest)).toEqual([true, false, false]);
  expect(paths.map(isTestPath)).toEqual([true, true, false]);
});

test('test paths follow the common conventions', () => {
  const tests = ['tests/a.py', 'a/__tests__/b.js', 'test_a.py', 'a_test.py', 'a.spec.tsx', 'a/conftest.py', 'tests.py'];
  expect(tests.filter(isTestPath)).toEqual(tests);
  expect(['latest/a.py', 'contest.py', 'testing.py', 'a/protest_b.py', 'inspect.ts'].filter(isTestPath)).toEqual([]);
});
