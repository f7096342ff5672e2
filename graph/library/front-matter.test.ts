import { expect, test } from 'vitest';
import { pinOf } from '../../contracts/library.ts';
import { BUILT_IN } from './built-in.ts';
import { assetFilesIn, contentOf } from './files.ts';
import { readAsset, withKeys } from './front-matter.ts';

const file = (frontMatter, body = 'Do it.') => `---\n${frontMatter}\n---\n${body}\n`;

test.each([
  ['description: >-\n  Use it\n  daily.', 'Use it daily.'],
  ['description: |\n  Use it: daily.\n\n  Really.', 'Use it: daily. Really.'],
  ['description: Use when: tests fail', 'Use when: tests fail'],
  ['description: Use when: tests\n  fail', 'Use when: tests fail'],
  ['description: "Say "hello" first"', 'Say "hello" first'],
  ['description: `npm test` first', '`npm test` first'],
  ['description: [Beta] Reviews code', '[Beta] Reviews code'],
  ['description: Starts here\nand goes on', 'Starts here and goes on'],
  ['# A comment\n"description": no\nargument-hint: [pr] [--all]', 'no'],
])('reads the description in %j', (frontMatter, description) => {
  expect(readAsset(file(frontMatter)).summary.description).toBe(description);
});

test('keeps the keys that it does not know, and those that an ordinary skill uses in another sense', () => {
  const keys = 'version: 1.10\nstatus: published\nhint: [a] [b]\nrequires:\n  bins: [git]';
  const text = file(`name: Café Review\ndescription: x\n${keys}`);
  expect(readAsset(text)).toEqual({
    id: 'cafe-review',
    summary: { kind: 'skill', description: 'x', requires: [], conflicts: [], members: [] },
    otherKeys: { version: '1.10', status: 'published', hint: '[a] [b]', requires: { bins: ['git'] } },
  });
  expect(withKeys(text, { name: 'review', description: 'a: b' })).toBe(
    file(`name: review\ndescription: "a: b"\n${keys}`, '\nDo it.'),
  );
});

test.each([
  ['# Secret', 'does not start with front matter'],
  ['---\ndescription: secret\n', 'no closing ---'],
  [file('name: secret'), 'no description'],
  [file('name: a\ndescription: "secret'), 'line 3: a quote or bracket is never closed'],
  [file('description: secret\ndescription: secret'), 'line 3: this key is there twice'],
  [file('secret words'), 'line 2: expected key: value'],
  [file('description: {secret: 1}'), 'description must be text'],
  [file('description: "secret\\u202E"'), 'hides text'],
  [file('description: x', 'secret\u{E0041}'), 'line 4: a control character'],
  [file('description: x', 'se\u200Bcret'), 'line 4: a control character, or one that hides text (U+200B)'],
  ...[
    'a\u200D',
    'a\u2060',
    'a\u00AD',
    'a\uFEFF',
    '\u3164',
    'a\uFE0F',
    '😀\u{E0101}',
    '😀\uFE0F\uFE0F',
    'ی\u200C\u200C',
  ].map((hidden) => [file('description: x', `secret ${hidden}b`), 'hides text']),
  [file('description: x\nkind: secret'), 'kind must be one of'],
  [file('description: x\nkind: skill\nrequires: [A Secret]'), 'requires must list'],
  [file('description: x\nkind: profile\nmembers: [secret]'), 'pinned as id@version'],
  [file('description: secret', ''), 'no text below'],
  [file('description: x', 'secret '.repeat(30_000)), 'larger than 200 KB'],
])('names the fault of a file without quoting it: %#', (text, fault) => {
  expect(() => readAsset(text)).toThrow(fault);
  expect(() => readAsset(text)).not.toThrow(/secret/i);
});

test('takes the invisible characters that emoji and scripts are written with', () => {
  const body = '⚠\uFE0F 👩🏽\u200D💻 ❤\uFE0F\u200D🔥 1\uFE0F\u20E3 می\u200Cخواهم क्\u200Dष שלום\u200F';
  expect(readAsset(file('description: x', body)).summary.description).toBe('x');
});

test('a file gives the same content however it was saved', () => {
  const text = file('description: x');
  expect(contentOf(`\uFEFF\r\n${text.replaceAll('\n', '\r\n')}\r\n`, []).content.text).toBe(text);
});

test('tells assets from their companions, and from files about the folder', () => {
  const text = file('description: x');
  const paths = 'README.md flat.md a/SKILL.md a/ref/more.md a/inner/SKILL.md a/inner/run.sh group/b/skill.md x.py';
  const files = [...paths.split(' ').map((path) => ({ path, text })), { path: 'a/logo.png', error: 'binary' }];
  expect(
    assetFilesIn(files).map(({ path, content, leftOut }) => [
      path,
      content.companions.map((each) => each.path),
      leftOut,
    ]),
  ).toEqual([
    ['a/SKILL.md', ['ref/more.md'], ['logo.png']],
    ['a/inner/SKILL.md', ['run.sh'], []],
    ['flat.md', [], []],
    ['group/b/skill.md', [], []],
  ]);
});

test('built-in assets keep the bytes that pins name', () => {
  expect(BUILT_IN.map(pinOf)).toMatchInlineSnapshot(`
    [
      "stay-in-scope@1:61b10458903c",
      "honest-tests@1:44fc3d4cdf04",
      "reuse-first@1:2d3908537915",
      "fix-the-cause@1:83ef92e65d19",
      "change-an-interface@1:8f2404700e97",
      "careful-change@1:790a4ebdc57c",
    ]
  `);
});
