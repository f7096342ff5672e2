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
