import { expect, test } from 'vitest';
import { vendoredIn } from './vendored.ts';

const sources = new Map(
  Object.entries({
    'deps/tax-1.0.dist-info/RECORD': 'tax/rates.py,sha256=a,1\r\ntax-1.0.dist-info/METADATA,,\r\n',
    '.gitattributes': `*.js linguist-vendored
* linguist-vendored
# app/** linguist-vendored
copied/** -diff linguist-vendored=true
copied/ours/** -linguist-vendored
copied/mine.py linguist-vendored=false`,
    'web/charts/.gitattributes': '* linguist-vendored\n',
  }),
);

test.each([
  ['deps/tax/rates.py', true],
  ['deps/tax-1.0.dist-info/METADATA', true],
  ['deps/handler.py', false],
  ['tax/rates.py', false],
  ['app/main.js', false],
  ['copied/deep/a.py', true],
  ['copied/ours/a.py', false],
  ['copied/mine.py', false],
  ['web/charts/pie.js', true],
])('%s is vendored: %s', async (path, expected) => {
  const tree = { files: [...sources.keys()].map((each) => ({ path: each })) };
  expect((await vendoredIn({ tree, graph: { sources: async () => sources } }))(path)).toBe(expected);
});
