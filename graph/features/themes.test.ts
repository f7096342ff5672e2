import { expect, test } from 'vitest';
import { packageTree } from './folders.ts';
import { titleOf } from './names.ts';
import { themesIn } from './themes.ts';

const filesOf = (folder, sizes) =>
  Object.entries(sizes).map(([name, lineCount]) => ({ path: `${folder}/${name}.ts`, lineCount }));
const numbered = (count, prefix = '') =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${prefix}part${at}`, 500]));

test('files of one subject and their helpers make a theme, whatever happens to the others', () => {
  const sizes = {
    'audio-stream-controller': 500,
    'audio-track-controller': 200,
    'abr-controller': 600,
    ewma: 50,
    fps: 50,
  };
  const neighbours = new Map([['controller/ewma.ts', ['controller/abr-controller.ts']]]);
  const themes = (more) =>
    themesIn('controller', filesOf('controller', { ...sizes, ...more }), neighbours, 400).map(
      ({ key, words, files }) => [key, titleOf(words), files.length],
    );
  const expected = [
    ['audio', 'Audio controller', 2],
    ['abr', 'ABR controller', 2],
  ];
  expect(themes()).toEqual(expected);
  expect(themes({ fps: 900 })).toEqual([...expected, ['fps', 'FPS', 1]]);
});

test('a collection of unrelated files stays whole, unless each is a subject', () => {
  const count = (folder) => themesIn(folder, filesOf(folder, numbered(25)), new Map(), 400).length;
  expect([count('rules'), count('routes')]).toEqual([0, 25]);
});

test('what is internal joins the public files beside it', () => {
  const tree = packageTree(
    '.',
    filesOf('src', { ...numbered(8), ...numbered(2, 'internal/'), 'internal/part1/more': 9 }),
  );
  expect([tree.path, tree.own.length, tree.children]).toEqual(['src', 11, []]);
});

const namesIn = (sizes, least = 400) =>
  themesIn('src', filesOf('src', sizes), ringOf(sizes), least).map(({ title, words }) => title ?? titleOf(words));

/** Each file has two neighbours, so none is a loner, and none has most of its links with one other. */
function ringOf(sizes) {
  const paths = Object.keys(sizes).map((name) => `src/${name}.ts`);
  return new Map(paths.map((path, at) => [path, [paths.at(at - 1), paths[(at + 1) % paths.length]]]));
}

test('a word that only starts names is no name', () => {
  expect(
    namesIn({ TMap: 500, TSet: 300, TRef: 100, BigInt: 300, BigDecimal: 400, Stream: 500, StreamEmit: 9 }),
  ).toEqual(['TMap, TSet and related', 'BigDecimal and BigInt', 'Stream']);
});

test('a crowd of leftovers is split further, and a few are not', () => {
  const small = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`part${at}`, 20]));
  const sizes = {
    console: 900,
    part98: 20,
    table: 900,
    part99: 20,
    panel: 250,
    tree: 120,
    _loop: 9,
    _pick: 9,
    _ratio: 9,
  };
  expect(namesIn({ ...sizes, ...small(2) })).toEqual(['Console', 'Table']);
  expect(namesIn({ ...sizes, ...small(20) })).toEqual(['Console', 'Table', 'Panel', 'Tree', 'Internal helpers']);
});

test('a large base file is the core of its folder', () => {
  expect(namesIn({ base: 900, query: 900, lookups: 900, utils: 900 })).toEqual(['Query', 'Lookups', 'Core']);
});
