import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, folderWith, git, repositoryWith, writeFiles } from '../../tests/testing/folders.ts';
import { productIn } from '../../tests/testing/product.ts';
import { callsOf } from './pieces.ts';
import { mapPaths } from './reports/paths.ts';
import { readReport } from './reports/read.ts';
import { statusesIn } from './testing/projects.ts';

const FILES = {
  'src/shop/price.py': `def table():
    return {}

TABLE = table()

def add_tax(net):
    return net * 2

def short(): return 1

def unused():
    return 0
`,
  'src/shop/stock.py': 'def count():\n    return 3\n',
  'tests/test_price.py': 'def test_tax():\n    pass\n\ndef test_count():\n    pass\n',
  'web/cart.ts': `function load() {
  return 1;
}
export const level = load();
export function total() {
  return [1].map((each) => each);
}
export const clear = () => 0;
`,
};
const IMPORTED = [1, 2, 4, 6, 9, 11];
const CONTEXTS = JSON.stringify({
  files: {
    'C:\\build\\src\\shop\\price.py': {
      executed_lines: [...IMPORTED, 7],
      contexts: {
        ...Object.fromEntries(IMPORTED.map((line) => [line, ['']])),
        7: ['tests/test_price.py::test_tax[a|b.c]|run'],
      },
    },
    'C:\\build\\src\\shop\\stock.py': { executed_lines: [1, 2], contexts: { 1: [''], 2: ['test_price.test_count'] } },
  },
});
const JUNIT = `<?xml version="1.0"?><testsuites><testsuite>
<testcase classname="tests.test_price" name="test_tax[a|b.c]"/>
<testcase classname="tests.test_price" name="test_count"><failure message="1 &lt; 2"/></testcase>
</testsuite></testsuites>`;
const PYTHON_LCOV = `SF:shop/price.py\n${[...IMPORTED, 7].map((line) => `DA:${line},1\n`).join('')}DA:12,0\nend_of_record\n`;
const SCRIPT_LCOV = `TN:\nSF:/ci/web/cart.ts\nFN:1,load\nFN:5,total\nFN:6,(anonymous_2)\nFN:8,(anonymous_3)
FNDA:1,load\nFNDA:1,total\nFNDA:1,(anonymous_2)\nFNDA:0,(anonymous_3)\nDA:4,1\nend_of_record\n`;

function reports(files) {
  const folder = folderWith(files);
  return Object.keys(files).map((name) => join(folder, name));
}

test('contexts and outcomes from another machine reach a server, and count only for the tested code', async () => {
  const root = repositoryWith(FILES);
  const tested = git(root, 'rev-parse', 'HEAD').trim();
  writeFiles(root, { 'src/shop/stock.py': 'def count():\n    return 4\n' });
  commitAll(root);
  const server = productIn(root);
  const { url, token } = await server.serve();
  await server.output('index');
  const job = productIn(root, { env: { CODEATLAS_REMOTE: url, CODEATLAS_TOKEN: token } });
  const upload = ['upload', '--repo', 'shop', ...reports({ 'coverage.json': CONTEXTS, 'junit.xml': JUNIT })];

  expect(await job.output(...upload, '--revision', tested)).toContain('Not credited: 1 file changed since the report');
  expect(await statusesIn(server, 'src/')).toMatchObject({
    add_tax: 'passed',
    count: 'no_evidence',
    unused: 'no_evidence',
  });
  await job.output(...upload, '--complete');
  expect(await statusesIn(server, 'src/')).toEqual({
    add_tax: 'passed',
    count: 'failed',
    table: 'not_covered',
    short: 'not_covered',
    unused: 'not_covered',
  });
});

test('a report without tests is weaker, and what an import may have run is left open', async () => {
  const product = productIn(repositoryWith(FILES));
  for (const text of [PYTHON_LCOV, `\uFEFF${SCRIPT_LCOV.replaceAll('\n', '\r\n')}`]) {
    expect(await product.output('upload', '--complete', ...reports({ 'lcov.info': text }))).toContain('weaker');
  }
  expect(await statusesIn(product, '.')).toEqual({
    add_tax: 'ran',
    total: 'ran',
    unused: 'not_covered',
    clear: 'not_covered',
    table: 'no_evidence',
    short: 'no_evidence',
    count: 'no_evidence',
    load: 'no_evidence',
  });
});

test('a report that is older than its code is refused', async () => {
  const product = productIn(repositoryWith(FILES));
  const [report] = reports({ 'lcov.info': SCRIPT_LCOV });
  utimesSync(report, 1000, 1000);
  expect((await product.run('upload', report)).stderr).toMatch(/Nothing was stored: .*web\/cart.ts.*--revision/);
});

test.each([
  ['', 'it is empty'],
  ['SQLite format 3', 'coverage json --show-contexts'],
  ['{"total": {"lines": 1}}', 'total.fnMap'],
  ['{"files": ', 'JSON'],
  ['<coverage/>', 'not JUnit XML'],
  ['<testsuite><testcase>', 'Cannot read'],
  ['SF:a.ts\nDA:1,1\n', 'cut off'],
  ['SF:a.ts\nDA:1,1\nend_of_record\n', 'lines but no functions'],
  ['SF:a.ts\nDA:1;1\nend_of_record', 'line 2'],
])('%j is refused with its cause', async (text, cause) => {
  await expect(readReport(reports({ report: text })[0])).rejects.toThrow(cause);
});

test("a library's file is not taken for the repository's, and a doubtful path is refused", () => {
  const known = ['utils.py', 'src/shop/price.py', 'a/src/index.ts', 'b/src/index.ts'];
  const installed = ['/env/site-packages/shop/price.py', '/env/site-packages/other/utils.py'];
  expect([...mapPaths(installed, known, '').values()]).toEqual(['src/shop/price.py']);
  expect([...mapPaths(['src/index.ts'], known, 'b/coverage').values()]).toEqual(['b/src/index.ts']);
  expect(() => mapPaths(['src/index.ts'], known, '')).toThrow("package's folder");
});

test('evidence that is too large for a call is cut into pieces that hold all of it', () => {
  const names = Array.from({ length: 200 }, (_, index) => `function${index}`);
  const files = [{ path: 'a.py', hash: '12345678', parts: ['', ...names].map((name) => [name, 'x']) }];
  const tests = [{ name: '', outcome: 'passed', own: [0], ran: names.map((_, index) => index + 1) }];
  const calls = callsOf([{ kind: 'suite', name: 'ci', files, loaded: [], tests }], 1000);
  expect(Math.max(...calls.map((call) => JSON.stringify(call).length))).toBeLessThanOrEqual(1001);
  const named = (field) =>
    calls.flat().flatMap((piece) => piece.tests[0][field].map((place) => piece.files[0].parts[place][0]));
  expect([named('own'), named('ran')]).toEqual([[''], names]);
});
