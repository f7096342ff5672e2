import { expect, test } from 'vitest';
import { indexedRepository } from '../testing/indexed-repository.ts';

const FILES = {
  'src/price.ts': 'export function price() {}\nexport function tax() {}\nexport class Box { get() { return this; } }\n',
  'src/cart.ts': `import { price, tax as levy, Box } from './price';
const é = '😀', box: Box = new Box();
price(); levy();
box.get(new Map().get(1));
send({ price: price });
box.get(box.get());
`,
  'core/z/only.ts': "import * as Box from '../../src/price';\nnew Box.Box();\n",
  'shop/core/pay.py': `import os

# @memory:feature:Checkout
class Till:
    """Takes money.

    And gives change."""

    def __init__(self, total):
        self.total = total

    @property
    def core(self):
        return os.environ["TILL"]

    @core.setter
    def open(self, total):
        self.total = total
`,
  'core/a10.py': '',
  'core/A2.py': '',
  'data.py': '\0\0\0',
};
const { json, text } = indexedRepository(FILES);

async function linksIn(path) {
  const { links, unplaced } = await json('get_source_links', { path });
  const lines = FILES[path].split('\n');
  const shown = links.map(
    ({ line, column, length, type, to }) =>
      `${line}:${column} ${lines[line - 1].substr(column - 1, length)} ${type} ${to}`,
  );
  return { shown, unplaced };
}

test('a folder lists folders first, in the order of people, and joins a chain of lone folders', async () => {
  expect(await text('list_files')).toMatch(
    /^core\/ \(3 files\)\nshop\/core\/ \(1 file\)\nsrc\/ \(2 files\)\ndata.py \(skipped: .+\)$/,
  );
  expect((await json('list_files', { path: 'core' })).entries.map(({ path }) => path)).toEqual([
    'core/z',
    'core/A2.py',
    'core/a10.py',
  ]);
  expect((await json('list_files', { path: 'src/cart.ts' })).miss.reason).toBe('unsuitable');
});

test('an id of any kind names its node, although a symbol has the name of a folder', async () => {
  const { features } = await json('list_features');
  const types = {
    core: 'Directory',
    '.': 'Directory',
    'src/cart.ts': 'File',
    'shop/core/pay.py::Till.core': 'Property',
    '/package/python:os': 'Package',
    '/ConfigKey/TILL': 'ConfigKey',
    [features[0].id]: 'Feature',
  };
  for (const [id, type] of Object.entries(types))
    expect((await json('get_node', { id })).node).toMatchObject({ id, type });
  for (const id of ['/ConfigKey/NONE', '/package/npm:none', 'src/cart.ts::none'])
    expect((await json('get_node', { id })).miss).toBeDefined();
  expect((await json('get_node', { id: '/ConfigKey/TILL' })).contacts).toMatchObject([{ type: 'CONSUMES', line: 14 }]);
  expect((await json('get_node', { id: 'Till' })).node).toMatchObject({
    doc: 'Takes money.\n\nAnd gives change.',
    anchors: [{ kind: 'feature', text: 'Checkout' }],
  });
});

test('a use is linked where its place is certain, and counted where it is not', async () => {
  expect(await linksIn('src/cart.ts')).toEqual({
    shown: [
      '1:10 price IMPORTS src/price.ts::price',
      '1:17 tax IMPORTS src/price.ts::tax',
      '1:30 Box IMPORTS src/price.ts::Box',
      '1:42 ./price IMPORTS src/price.ts',
      '2:7 é DEFINES src/cart.ts::é',
      '2:17 box DEFINES src/cart.ts::box',
      '2:22 Box CALLS src/price.ts::Box',
      '2:32 Box CALLS src/price.ts::Box',
      '3:1 price CALLS src/price.ts::price',
      '4:1 box REFERENCES src/cart.ts::box',
      '5:15 price REFERENCES src/price.ts::price',
      '6:1 box REFERENCES src/cart.ts::box',
      '6:5 get CALLS src/price.ts::Box.get',
      '6:9 box REFERENCES src/cart.ts::box',
      '6:13 get CALLS src/price.ts::Box.get',
    ],
    // `levy`, and one of the two `get`.
    unplaced: 2,
  });
});

test('a module is not taken for the export of its name', async () => {
  const { shown } = await linksIn('core/z/only.ts');
  expect(shown.filter((link) => link.startsWith('2:'))).toEqual(['2:9 Box CALLS src/price.ts::Box']);
});

test('a parameter is not taken for the field of its name', async () => {
  const { shown } = await linksIn('shop/core/pay.py');
  expect(shown.filter((link) => link.includes('total'))).toEqual([
    '10:14 total DEFINES shop/core/pay.py::Till.total',
    '18:14 total REFERENCES shop/core/pay.py::Till.total',
  ]);
  expect(shown).toContain('13:9 core DEFINES shop/core/pay.py::Till.core');
});
