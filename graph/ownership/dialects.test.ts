import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { folderWith, git, writeFiles } from '../../tests/testing/folders.ts';
import { github } from './github.ts';
import { gitlab } from './gitlab.ts';
import { deciderOf } from './owners.ts';

const rulesFor = (dialect, text, path) =>
  deciderOf(dialect.parse(text))
    .decidingRules(path)
    .map(({ view }) => view);
const ownersFor = (...question) =>
  rulesFor(...question)
    .flatMap(({ owners }) => owners)
    .join(' ');

test.each([
  ['*', 'a/.b', true, true],
  ['*.js', 'a/b.js', true, true],
  ['*.js', 'a/b.JS', false, false],
  ['/build/logs/', 'build/logs/a/b', true, true],
  ['docs/*', 'docs/a.md', true, true],
  ['docs/*', 'docs/a/b.md', false, false],
  ['docs/*', 'x/docs/a.md', false, true],
  ['apps/', 'x/apps/a/b', true, true],
  ['apps/', 'apps', false, false],
  ['**/logs', 'deeply/nested/logs/a', true, false],
  ['/apps/github', 'apps/github/a', true, false],
  ['internal/README.md', 'docs/internal/README.md', false, true],
  ['/docs/**/index.md', 'docs/index.md', true, true],
  ['/docs/**', 'docs/a/b', true, false],
  ['/docs/**', 'docs/a', true, true],
  ['/a?c', 'a/c', false, false],
  ['my\\ files/', 'my files/a', true, true],
  ['\\#note', '#note', false, true],
  ['*.[ch]', 'a.c', false, true],
  ['*.[!a-d]', 'a.c', false, false],
  ['/app/\\[id\\]/', 'app/[id]/page.tsx', true, true],
  ['/app/(shop)/', 'app/(shop)/page.tsx', true, true],
  ['*.{js,ts}', 'a.js', false, false],
  ['/', 'a', false, true],
])('%s on %s: GitHub %s, GitLab %s', (pattern, path, onGithub, onGitlab) => {
  expect([github, gitlab].map((dialect) => ownersFor(dialect, `${pattern} @team`, path) === '@team')).toEqual([
    onGithub,
    onGitlab,
  ]);
});

test('on GitHub the last valid match wins, also when it names nobody', () => {
  const text =
    '* @all\n/apps/ @org/apps a@example.com # and @nobody\n/apps/free\n/apps/x team\n!/apps/y\n[Docs]\n/apps/z @a,@b';
  expect(['a', 'apps/x', 'apps/y', 'apps/free/a'].map((path) => ownersFor(github, text, path))).toEqual([
    '@all',
    '@org/apps a@example.com',
    '@org/apps a@example.com',
    '',
  ]);
  expect(github.parse(text).problems.map(({ line }) => line)).toEqual([4, 5, 6, 7]);
});

test('on GitLab each section decides for itself', () => {
  const text = [
    '* @all stranger @@maintainers',
    '!*.lock',
    '/yarn.lock @late',
    '[Docs][2] @group/sub/docs',
    '*.md',
    '/README.md @writer # ask @lead',
    '^[Go] @go',
    '*.go',
    '[Broken',
    '*.mod',
    '^[DOCS]',
    '/old.md',
  ].join('\n');
  expect(rulesFor(gitlab, text, 'a.md')).toEqual([
    { line: 1, pattern: '*', owners: ['@all', '@@maintainers'] },
    { line: 5, pattern: '*.md', owners: ['@group/sub/docs'], owners_line: 4, approvals: 2, section: 'Docs' },
  ]);
  expect(rulesFor(gitlab, text, 'yarn.lock')).toEqual([{ line: 2, pattern: '!*.lock', owners: [] }]);
  expect(rulesFor(gitlab, text, 'README.md')[1].owners).toEqual(['@writer', '@lead']);
  expect(rulesFor(gitlab, text, 'go.mod')[1]).toMatchObject({ section: 'Go', optional: true, owners: ['@go'] });
  expect(rulesFor(gitlab, text, 'old.md')[1]).toEqual({ line: 12, pattern: '/old.md', owners: [], section: 'Docs' });
  expect(gitlab.parse(text).problems.map(({ line }) => line)).toEqual([1, 6, 9]);
});

test.each([github, gitlab])('a pasted space is named as the cause', (dialect) => {
  expect(dialect.parse('/src/\u00A0@team').problems[0].text).toContain('U+00A0');
});

const pathOf = (...names) =>
  fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'));
const slash = fc.constantFrom('', '/');
const pattern = fc
  .tuple(slash, pathOf('a', 'b', 'ab', '*', '**', 'a*', '?', '*b'), slash)
  .map((parts) => parts.join(''));

test('GitHub matches as git ignores, but for a last star', () => {
  const root = folderWith();
  git(root, 'init', '-q');
  const paths = [...new Set(fc.sample(pathOf('a', 'b', 'ab', 'cb'), { seed: 1, numRuns: 200 }))];
  const likeGit = pattern.filter((text) => !text.endsWith('/*'));
  const property = fc.property(likeGit, (text) => {
    writeFiles(root, { '.gitignore': text });
    const { stdout } = spawnSync('git', ['check-ignore', '--stdin'], {
      cwd: root,
      input: paths.join('\n'),
      encoding: 'utf8',
    });
    expect(paths.filter((path) => ownersFor(github, `${text} @team`, path))).toEqual(stdout.match(/.+/g) ?? []);
  });
  fc.assert(property, { seed: 1, numRuns: 120 });
});

test('spacing, blank lines and comments change no owner, and no text makes a reader fail', () => {
  const space = fc.constantFrom(' ', '\t', '  \t ');
  const rule = fc.record({
    pattern,
    space,
    before: fc.constantFrom('', '\n', '# A note\n', ' \t\n  '),
    after: fc.constantFrom('', ' ', '\t'),
  });
  const property = fc.property(
    fc.array(rule),
    pathOf('a', 'b', 'ab'),
    fc.string({ unit: fc.constantFrom(...'[]^!\\*?/# @a-\n\u2028') }),
    (rules, path, noise) => {
      const clean = rules.map((each, n) => `${each.pattern} @a${n} @b`).join('\n');
      const saved = rules
        .map((each, n) => each.before + [each.pattern, `@a${n}`, '@b'].join(each.space) + each.after)
        .join('\n');
      for (const dialect of [github, gitlab]) {
        expect(ownersFor(dialect, saved, path)).toBe(ownersFor(dialect, clean, path));
        expect(() => ownersFor(dialect, noise, path)).not.toThrow();
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 400 });
});
