import { expect, test } from 'vitest';
import { rulesOf } from './rules.ts';
import { repositoryOf } from './testing/repository.ts';
import { violationsOf } from './violations.ts';

const { within } = await repositoryOf({
  'db/store.ts': 'export function save() {}\nexport class Base { static make() {} run() {} }\n',
  'db/index.ts': "export * from './store';\n",
  'shared/index.ts': "export { save } from '../db/store';\nexport { map } from 'lodash/fp';\n",
  'domain/order.ts': "import { Base } from '../db';\nexport class Order extends Base {}\n",
  'ui/page.ts': 'export const page = 1;\n',
  'py/__init__.py': '',
  'py/models.py': 'def query(): pass\n',
  'py/api/__init__.py': 'from py.models import query\n',
});
const settings = (rule) => ({ 'codeatlas.yaml': `rules:\n  - { id: r, ${rule} }\n` });
const check = (rule, files = {}, options?) =>
  within({ ...settings(rule), ...files }, (context) => violationsOf(context, options));
const found = async (rule, files) => {
  const { violations, checked } = await check(rule, files);
  expect(checked).toEqual(['r']);
  return violations.map(({ path, line, message }) => `${path}:${line} ${message}`);
};

test.each([
  ["import { save } from '../db/store';", 'ui/a.ts:1 imports db/store.ts'],
  ["import { save } from '../db';\nsave();", 'ui/a.ts:1 imports db/index.ts'],
  ["import type { Base } from '../db/store';", 'ui/a.ts:1 imports db/store.ts'],
  ["const later = () => import('../db/store');", 'ui/a.ts:1 imports db/store.ts'],
  [
    "import './page';\nimport {\n  save,\n} from '../shared';",
    'ui/a.ts:3 uses save of db/store.ts through shared/index.ts',
  ],
  ["import * as all from '../shared';\nall.save();", 'ui/a.ts:2 uses save of db/store.ts through shared/index.ts'],
  ["import { map } from '../shared';", undefined],
  ["import { Order } from '../domain/order';\nOrder.make();\nnew Order().run();", undefined],
])('forbid judges %j', async (text, expected) => {
  expect(await found('paths: ui, forbid: db', { 'ui/a.ts': text })).toEqual(expected ? [expected] : []);
});

test('an allowed file is a door to what it passes on', async () => {
  const files = { 'ui/a.ts': "import { save } from '../db';", 'ui/b.ts': "import { save } from '../db/store';" };
  expect(await found('paths: ui, forbid: db, allow: db/index.ts', files)).toEqual(['ui/b.ts:1 imports db/store.ts']);
});

test('a Python package passes names on too', async () => {
  const files = { 'py/views.py': 'from py import api\n\ndef view():\n    api.query()\n' };
  expect(await found('paths: py/views.py, forbid: py/models.py', files)).toEqual([
    'py/views.py:4 uses query of py/models.py through py/api/__init__.py',
  ]);
});

test.each([
  ['lodash', 'ts', "import 'lodash-es';\nimport 'lodash/a';\nimport 'lodash/b';", '2 imports the package lodash'],
  ['lodash/b', 'ts', "import 'lodash/a';\nimport 'lodash/b';", '2 imports the package lodash/b'],
  ['lodash', 'ts', "import { map } from '../shared';", '1 uses map of the package lodash through shared/index.ts'],
  [
    'lodash',
    'ts',
    "import * as s from '../shared';\ns.map();",
    '2 uses map of the package lodash through shared/index.ts',
  ],
  ['fs', 'ts', "import 'fs/promises';", '1 imports the package node:fs'],
  ['"node:fs"', 'ts', "import 'fs';", '1 imports the package node:fs'],
  ['"@aws-sdk/*"', 'ts', "import '@aws-sdk/client-s3/x';", '1 imports the package @aws-sdk/client-s3'],
  ['"*", allow_packages: [zod]', 'ts', "import 'zod/v4';\nimport 'pg';", '2 imports the package pg'],
  [
    `"${'*a'.repeat(20)}*b"`,
    'ts',
    `import '${'a'.repeat(99)}';\nimport '${'a'.repeat(20)}b';`,
    `2 imports the package ${'a'.repeat(20)}b`,
  ],
  ['django.db', 'py', 'import django.http\nfrom django import db', '2 imports the package django.db'],
  ['subprocess', 'py', 'def f():\n    import subprocess', '2 imports the package subprocess'],
])('forbid_packages: %s finds its use in %s', async (packages, extension, text, expected) => {
  const path = `ui/a.${extension}`;
  expect(await found(`paths: ui, forbid_packages: ${packages}`, { [path]: text })).toEqual([`${path}:${expected}`]);
});

test('layers depend downwards, and the deepest folder names the layer', async () => {
  const files = { 'db/up.ts': "import '../ui/page';", 'ui/kit/a.ts': "import '../page';\nimport '../../db';" };
  expect(await found('layers: [ui, [domain, ui/kit], db]', files)).toEqual([
    'db/up.ts:1 imports ui/page.ts, but ui is above db',
    'ui/kit/a.ts:1 imports ui/page.ts, but ui is above domain + ui/kit',
  ]);
});

test('independent parts stay apart', async () => {
  const files = { 's/a/x.ts': "import './y';\nimport '../b/x';", 's/a/y.ts': '', 's/b/x.ts': "import '../../db';" };
  expect(await found('independent: s/*', files)).toEqual([
    's/a/x.ts:2 imports s/b/x.ts, but s/a and s/b must stay apart',
  ]);
});

test('each governed file in a cycle breaks no_cycles, and weak imports count only when asked', async () => {
  const files = {
    'ui/a.ts': "\nimport '../db/b';",
    'db/b.ts': "import '../ui/a';",
    'ui/c.ts': "import type { D } from './d';\nexport const c = 1;",
    'ui/d.ts': "import { c } from './c';\nexport type D = 1;",
  };
  expect(await found('paths: ui, no_cycles: true', files)).toEqual([
    'ui/a.ts:2 is in an import cycle: db/b.ts:1 -> back here',
  ]);
  expect(await found('no_cycles: type', files)).toHaveLength(4);
});

test('a pattern finds code and no comment, and fingerprints survive line moves', async () => {
  const text = '// console.log(0)\nfunction f() {\n  console.log(1);\n  console.log(1);\n}\nimport "../db";';
  const rule = 'paths: ui, forbid: db, pattern: "console.log($$$)"';
  expect(await found(rule, { 'ui/a.ts': text })).toEqual([
    'ui/a.ts:3 has console.log(1)',
    'ui/a.ts:4 has console.log(1)',
    'ui/a.ts:6 imports db/index.ts',
  ]);
  const prints = async (text) => (await check(rule, { 'ui/a.ts': text })).violations.map((each) => each.fingerprint);
  expect(new Set(await prints(text)).size).toBe(3);
  expect(await prints(`\n\n${text.replaceAll('  ', '\t')}`)).toEqual(await prints(text));
});

test.each([
  ['paths: iu, forbid: db', 'its paths match no indexed file: iu'],
  ['forbid: express', 'for an outside package, use forbid_packages'],
  ['layers: [ui, bd]', 'a layer matches no indexed file: bd'],
  ['paths: codeatlas.yaml, no_cycles: true', 'it governs no file in'],
  ['pattern: "foo("', 'The pattern is not valid in python or typescript'],
  [`pattern: 'login("ghp_${'a1B2c3'.repeat(6)}")'`, 'masked'],
  ['forbids: db', 'codeatlas.yaml:2: unknown key "forbids"'],
])('{ %s } is not checked, and says why', async (rule, reason) => {
  const { checked, unchecked } = await check(rule);
  expect(checked).toEqual([]);
  expect(unchecked.map((each) => each.reason)).toEqual([expect.stringContaining(reason)]);
});

test('files that may hide a violation are named', async () => {
  const { doubts } = await check('paths: ui, forbid: db', { 'ui/a.ts': "import './gone';", 'ui/b.astro': '<p/>' });
  expect(doubts).toEqual([
    { rule: 'r', path: 'ui/a.ts', reason: 'the import of ./gone at line 1 is unresolved' },
    { rule: 'r', path: 'ui/b.astro', reason: 'indexed as text only' },
  ]);
});

test('a pattern does not vouch for code that it cannot search', async () => {
  const files = { 'ui/a.ts': '', 'ui/b.vue': '<script>console.log(1)</script>', 'job/main.go': 'package main' };
  const rule = 'pattern: "console.log($$$)", paths:';
  expect((await check(`${rule} ui`, files)).doubts.map(({ path }) => path)).toEqual(['ui/b.vue']);
  expect((await check(`${rule} job`, files)).checked).toEqual([]);
});

test('only active rules with a predicate are checked, and only in the files asked for', async () => {
  const nothing = { violations: [], checked: [], unchecked: [], doubts: [] };
  expect(await check('forbid: db, status: inactive')).toEqual(nothing);
  expect(await check('text: Be kind.')).toEqual(nothing);
  const { violations } = await check('forbid: db', {}, { paths: ['domain/order.ts'] });
  expect(violations.map(({ path }) => path)).toEqual(['domain/order.ts']);
});

test('rules come by priority, with their lines', async () => {
  const text = 'rules:\n  - id: a\n    text: First.\n\n  - id: b\n    priority: high\n    forbid: [db]\n';
  expect((await within({ 'codeatlas.yaml': text }, rulesOf)).rules).toMatchObject([
    { id: 'b', line: 5, text: 'No dependency on db.' },
    { id: 'a', line: 2, text: 'First.', priority: 'medium' },
  ]);
});
