import { afterEach, expect, test } from 'vitest';
import { indexedRepository } from './testing/indexed-repository.ts';

const FILES = {
  'app/__init__.py': '',
  'app/settings.py': 'STEPS = ["app.retry.Retry", "other.retry.Retry"]\n',
  'app/retry.py': 'class Retry:\n    def __eq__(self, other):\n        return True\n',
  'app/db.py':
    'import os.path\nfrom os import environ\ndef connect():\n    password = "hunter2"\n    return 1\ndef close():\n    pass\n',
  'tests/conftest.py': 'from app.db import connect\ndef database():\n    return connect()\n',
  'app/encode.py':
    'import json\nclass Base(json.JSONEncoder): pass\nclass Encoder(Base):\n    def default(self, value): pass\nclass Plain(object):\n    def idle(self): pass\n',
  'app/door.py':
    'class Door:\n    def __init__(self):\n        self.state = 0\nclass Gate(Door):\n    def shut(self):\n        self.state = 1\n    def is_shut(self):\n        return self.state\n',
  'tests/test_db.py': 'def test_it(database):\n    pass\n',
  'package.json': '{ "workspaces": ["time"] }',
  'time/package.json': '{ "name": "@shop/clock", "main": "index.ts" }',
  'time/index.ts': "export * from './span';\n",
  'time/span.ts': 'export interface Span { ms: number }\n',
  'wait.ts':
    "import type { Span } from '@shop/clock';\nexport function wait(options: { limits: { delay: Span } }) {}\nexport const pause = () => wait(null);\n",
};
const shop = indexedRepository(FILES);
afterEach(shop.reset);

test.each([
  ['get_impact', { target: 'Retry' }],
  ['find_references', { target: 'Retry' }],
  ['who_imports', { path: 'app/retry.py' }],
])('%s tells of a dotted path in a string', async (name, input) => {
  expect((await shop.json(name, input)).notes).toEqual([
    'Named in a string, so it may be loaded by name (1): app/settings.py:1',
  ]);
});

test.each([
  ['Retry.__eq__', 'Called without being named, so users of the class may be affected too (1): Retry.__eq__'],
  ['package.json', 'Not code, so only its importers are known, and not what else reads it (1): package.json'],
  [
    'connect',
    'Hooks and autouse fixtures in conftest.py run unasked, so any test in its folder may be affected (1): tests/',
  ],
])('the impact of %s says where the graph ends', async (target, note) => {
  expect(await shop.json('get_impact', { target })).toMatchObject({ notes: [note], tests: [] });
});

test('an unused method may be called by a base from a library', async () => {
  const notesOf = async (name) => (await shop.json('who_calls', { function: name })).notes;
  expect(await notesOf('Encoder.default')).toEqual(['The base of Base is not in the graph, and may call this method.']);
  expect(await notesOf('Plain.idle')).toEqual([]);
});

test('the uses of a field include those in a subclass that assigns it', async () => {
  const { uses } = await shop.json('find_references', { target: 'Door.state' });
  expect(uses.map(({ from }) => from)).toContain('app/door.py::Gate.is_shut');
});

test('impact goes from a field of an inline type to its function', async () => {
  const { affected } = await shop.json('get_impact', { target: 'Span' });
  expect(affected.map(({ id }) => id)).toEqual(['wait.ts::wait', 'wait.ts::pause']);
});

test('a diff fits a file whose secret is masked', async () => {
  shop.write({ 'app/db.py': FILES['app/db.py'].replace('return 1', 'return 2') });
  expect((await shop.json('get_impact')).changed.map(({ id }) => id)).toEqual(['app/db.py::connect']);
});

test.each(['\n', '\r\n', '\r'])('a diff may end its lines with %j', async (end) => {
  const diff = ['--- a/app/db.py', '+++ b/app/db.py', '@@ -5 +5 @@', '-    return 1', '+    return 2', ''].join(end);
  expect((await shop.json('get_impact', { diff })).changed.map(({ id }) => id)).toEqual(['app/db.py::connect']);
});

test('importers by specifier, and through a barrel', async () => {
  expect(await shop.json('who_imports', { path: '@shop/clock' })).toMatchObject({
    target: { id: 'time/index.ts' },
    uses: [{ path: 'wait.ts' }],
  });
  expect((await shop.json('who_imports', { path: 'time/span.ts' })).notes).toEqual([
    'Other files take its names from a module that passes them on (1): wait.ts',
  ]);
  expect(await shop.text('who_imports', { path: 'os.path' })).toMatchInlineSnapshot(`
    "python:os Package: 2 imports
    These are the importers of any part of os.

    Imports:
    app/db.py:1 [exact] | import os.path
    app/db.py:2 [exact] | from os import environ"
  `);
});

test('an unknown id does not cost the source of the others', async () => {
  expect(await shop.text('get_source', { ids: ['conect', 'close'] })).toMatchInlineSnapshot(`
    "Nothing in the index is named "conect".
      Near match: app/db.py::connect

    app/db.py:6-7 Function close
    6	def close():
    7	    pass"
  `);
  expect(await shop.json('get_source', { ids: ['conect'] })).toMatchObject({ miss: { reason: 'unknown' } });
});
