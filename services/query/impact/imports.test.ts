import { afterEach, expect, test } from 'vitest';
import { indexedRepository } from '../testing/indexed-repository.ts';

const FILES = {
  'a.ts': "import { kept, shown } from 'lib';\nexport { shown };\nexport const one = () => kept();\n",
  'b.ts': "import './a';\n",
  'a.py': 'from lib import kept\ndef one(): return kept()\n',
  'b.py': 'import a\n',
  'tests/test_a.py': 'import a\ndef test_loads(): pass\n',
  'go.mod': 'module shop\n',
  'a/a.go': 'package a\n\nimport (\n\t"fmt"\n)\n\nfunc One() { fmt.Println() }\n',
  'b.go': 'package main\n\nimport _ "shop/a"\n',
  'a/A.java': 'package a;\nimport java.util.List;\npublic class A {}\n',
  'b/B.java': 'package b;\nimport a.A;\nclass B {}\n',
};
const shop = indexedRepository(FILES);
afterEach(() => shop.reset());

async function affectedBy(path, old, text) {
  expect(FILES[path]).toContain(old);
  shop.write({ [path]: FILES[path].replace(old, text) });
  const { changed, affected } = await shop.json('get_impact');
  expect(changed.map(({ id }) => id)).toContain(path);
  return affected.map(({ id }) => id);
}

test.each([
  ['a.ts', 'import {', "import type * as more from 'more';\nimport {"],
  ['a.ts', '{ kept, shown }', '{\n  kept,\n  more,\n  shown,\n}'],
  ['a.ts', "import { kept, shown } from 'lib';", "import { shown } from 'lib';\nimport { kept } from 'other';"],
  ['a.py', 'import kept', 'import (\n    kept,\n    more,  # for later\n)\nimport os'],
  ['a.py', 'def', 'from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from lib import More\ndef'],
  ['a/a.go', '"fmt"', '"fmt"\n\t"os"'],
  ['a/A.java', 'List;', 'List;\nimport java.util.Map;'],
])('in %s, %j as %j does not reach the importers', async (path, old, text) => {
  expect(await affectedBy(path, old, text)).toEqual([]);
});

test.each([
  ['a.ts', 'import {', "import './polyfill';\nimport {", 'b.ts'],
  ['a.ts', 'export {', "export * from 'more';\nexport {", 'b.ts'],
  ['a.ts', 'kept, shown', 'kept, other as shown', 'b.ts'],
  ['a.ts', 'export {', "import { start } from 'lib';\nstart();\nexport {", 'b.ts'],
  ['a.py', 'from lib', 'from other', 'b.py'],
  ['a.py', 'def', 'from more import *\ndef', 'b.py'],
  ['a/a.go', '"fmt"', '"fmt"\n\t_ "embed"', 'b.go'],
])('in %s, %j as %j reaches %s', async (path, old, text, importer) => {
  expect(await affectedBy(path, old, text)).toEqual([importer]);
});

test('the tests that import the file are still to be run', async () => {
  shop.write({ 'a.py': `import os\n${FILES['a.py']}` });
  expect((await shop.json('get_impact')).tests.map(({ path }) => path)).toEqual(['tests/test_a.py']);
});
