import fc from 'fast-check';
import { afterEach, describe, expect, test } from 'vitest';
import { indexedRepository } from '../testing/indexed-repository.ts';

const FILES = {
  'a.ts': "import { kept, shown } from 'lib';\nexport { shown };\nexport const one = () => kept();\n",
  'b.ts': "import './a';\n",
  'a.py': 'from lib import kept\ndef one(): return kept()\ndef two(): return more(os)\n',
  'c.tsx':
    "import 'dotenv/config';\nimport { one } from 'one';\nimport React from 'react';\nexport const Two = () => <b>{one()}</b>;\n",
  'd.ts': "import './c';\n",
  'b.py': 'import a\n',
  'tests/test_a.py': 'import a\ndef test_loads(): pass\n',
  'go.mod': 'module shop\n',
  'a/a.go': 'package a\n\nimport (\n\t"fmt"\n)\n\nfunc One() { fmt.Println() }\nvar _ = yaml.Register()\n',
  'b.go': 'package main\n\nimport _ "shop/a"\n',
  'a/A.java': 'package a;\nimport java.io.*;\nimport java.util.List;\npublic class A { public static File one() {} }\n',
  'b/B.java': 'package b;\nimport a.A;\nclass B { void use() { A.one(); } }\n',
  'A.cs': 'using Old;\nusing Sum = Old.Money;\nclass A { public static int One() => "".Size(); }\n',
  'B.cs': 'class B { void Use() { A.One(); } }\n',
  'Cargo.toml': '[package]\nname = "shop"\n',
  'src/lib.rs': 'mod a;\n',
  'src/a.rs': 'use std::io::Write;\npub fn one() {}\n',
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
  ['A.cs', 'using Sum = Old', 'using System;\nusing Sum = New'],
  ['src/a.rs', 'pub', 'use std::fmt;\npub'],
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
  ['a/a.go', '"fmt"', '"fmt"\n\t"gopkg.in/yaml.v3"', 'b.go'],
  ['a.py', 'def', 'from lib import (signals)  # noqa\ndef', 'b.py'],
  ['a.py', 'def', 'from other import kept\ndef', 'b.py'],
  ['a.py', 'def', 'from b import more\ndef', 'b.py'],
  [
    'a.ts',
    "import { kept, shown } from 'lib';",
    "import { shown } from 'lib';\nimport { kept } from './gone';",
    'b.ts',
  ],
  ['c.tsx', "import React from 'react';\n", '', 'd.ts'],
  ['c.tsx', 'import { one }', 'import type { one }', 'd.ts'],
  [
    'c.tsx',
    "import 'dotenv/config';\nimport { one } from 'one';",
    "import { one } from 'one';\nimport 'dotenv/config';",
    'd.ts',
  ],
  ['A.cs', 'using Old', 'using New', 'B.cs::B.Use'],
  ['src/a.rs', 'use std::io::Write;\n', '', 'src/lib.rs'],
])('in %s, %j as %j reaches %s', async (path, old, text, importer) => {
  expect(await affectedBy(path, old, text)).toEqual([importer]);
});

test('the loss of a wildcard reaches the users of every symbol', async () => {
  expect(await affectedBy('a/A.java', 'java.io.*', 'other.*')).toContain('b/B.java::B.use');
});

test('the tests that import the file are still to be run', async () => {
  shop.write({ 'a.py': `import os\n${FILES['a.py']}` });
  expect((await shop.json('get_impact')).tests.map(({ path }) => path)).toEqual(['tests/test_a.py']);
});

describe('a new import', () => {
  const SIZE = 7;
  const FORMS = {
    py: {
      eager: (to) => `from ${to} import run as ${to}`,
      lazy: (to) => `def late():\n    import ${to}`,
      use: (to) => `def use(): return ${to}()`,
      rest: 'def run(): pass',
    },
    ts: {
      eager: (to) => `import { run as ${to} } from './${to}';`,
      lazy: (to) => `export const late = () => import('./${to}');`,
      use: (to) => `function use() { return ${to}(); }`,
      rest: 'export function run() {}',
    },
  };
  // Each module imports the next in some way or not at all, and perhaps any other. The last then gains an import.
  const step = fc.tuple(fc.constantFrom('eager', 'eager', 'eager', 'eager', 'lazy', undefined), fc.nat(4 * SIZE));
  const shape = fc.tuple(
    fc.constantFrom('py', 'ts'),
    fc.array(step, { minLength: SIZE - 1, maxLength: SIZE - 1 }),
    fc.nat(SIZE - 2),
  );
  const graphs = fc.sample(shape, { seed: 1, numRuns: 24 }).map(([ending, steps, gained], number) => {
    const arcs = steps.flatMap(([kind, other], from) => [
      ...(other < SIZE && other !== from && other !== from + 1 ? [{ from, to: other, kind: 'eager' }] : []),
      ...(kind ? [{ from, to: from + 1, kind }] : []),
    ]);
    const nameOf = (at) => `g${number}m${at}`;
    return { form: FORMS[ending], arcs, gained, nameOf, pathOf: (at) => `${nameOf(at)}.${ending}` };
  });
  const textOf = ({ form, arcs, nameOf, gained }, at) =>
    [
      ...arcs.filter(({ from }) => from === at).map(({ to, kind }) => form[kind](nameOf(to))),
      form.rest,
      form.use(nameOf(gained)),
      '',
    ].join('\n');
  const places = Array.from({ length: SIZE }, (_, at) => at);
  const modules = indexedRepository(
    Object.fromEntries(graphs.flatMap((graph) => places.map((at) => [graph.pathOf(at), textOf(graph, at)]))),
  );

  test('reaches the importers of its file exactly when it closes a cycle that runs on loading', async () => {
    const last = SIZE - 1;
    const expected = graphs.flatMap((graph) => {
      const { form, arcs, gained, nameOf, pathOf } = graph;
      modules.write({ [pathOf(last)]: `${form.eager(nameOf(gained))}\n${textOf(graph, last)}` });
      const reaching = new Set([last]);
      for (const at of reaching)
        for (const { from, to, kind } of arcs) if (to === at && kind === 'eager') reaching.add(from);
      return reaching.has(gained) ? arcs.filter(({ to }) => to === last).map(({ from }) => pathOf(from)) : [];
    });
    const { affected } = await modules.json('get_impact', { depth: 1, budget: 100_000 });
    expect(expected.length).toBeGreaterThan(5);
    expect(affected.map(({ path }) => path).sort()).toEqual(expected.sort());
  });
});
