import { expect, test } from 'vitest';
import { folderWith } from '../../../tests/testing/folders.ts';
import { accessAt, checkout, localServices } from './testing/checkouts.ts';

const { json, text } = localServices();
const CODE = { 'src/a.py': 'def one():\n    return 1\n', 'src/b.md': 'Text\n' };
const ownerIn = (files, input = {}) =>
  json('get_owner', { target: 'src/a.py', ...input }, { folder: folderWith({ ...CODE, ...files }) });

test('each host reads the first of its own locations', async () => {
  const files = { '.github/CODEOWNERS': '* @hub', '.gitlab/CODEOWNERS': '* @lab', 'docs/CODEOWNERS': '* @docs' };
  expect((await ownerIn(files, { host: 'github' })).groups[0].owners).toEqual(['@hub']);
  expect((await ownerIn(files, { host: 'gitlab' })).groups[0].owners).toEqual(['@docs']);
  expect(await ownerIn({ '.gitlab/CODEOWNERS': '* @lab' })).toMatchObject({
    codeowners: { host: 'gitlab' },
    groups: [{ owners: ['@lab'] }],
  });
});

test('a host that was only assumed says where the other would differ', async () => {
  expect((await ownerIn({ CODEOWNERS: '* @all\n/src @core\n' })).notes).toEqual([
    'GitLab would give src/a.py to @all. If it is hosted there, set host to gitlab.',
  ]);
});

test.each([
  ['a byte order mark and CRLF', Buffer.from('\uFEFF/src/ @core\r\n\r\n*.md @docs\r\n')],
  ['UTF-16', Buffer.from('\uFEFF/src/ @core\r\n', 'utf16le')],
  ['more than a megabyte', `/src/ @core\n${`/other/${'a'.repeat(200)} @other\n`.repeat(6000)}`],
])('a file with %s gives the clean result', async (_, CODEOWNERS) => {
  expect((await ownerIn({ CODEOWNERS })).groups).toMatchObject([{ rules: [{ line: 1, owners: ['@core'] }] }]);
});

test('a file that cannot be read, or that no host reads, is named', async () => {
  expect(await ownerIn({ CODEOWNERS: Buffer.from('* @all\n', 'utf16le') })).toMatchObject({
    groups: [],
    notes: [expect.stringContaining('not saved as UTF-8')],
  });
  expect((await ownerIn({ 'CODEOWNERS.txt': '* @all' })).notes[0]).toContain('It does not read CODEOWNERS.txt');
});

test('a folder is split by its rules, and authors follow', async () => {
  const { commit, session } = checkout('owned');
  commit('Start', { ...CODE, '.github/CODEOWNERS': '*.py @core\n' });
  commit('Edit', { 'src/b.md': 'More\n' }, 'Author B <b@example.com>');
  expect((await text('get_owner', { target: 'src' }, session)).replace(/.*\n/, '')).toBe(`src/
.github/CODEOWNERS, read as GitHub does (it has .github/CODEOWNERS)

Owned by @core: 1 file, such as src/a.py
  .github/CODEOWNERS:1 *.py -> @core

No owner: 1 file, such as src/b.md
  No rule matches.

Recent authors:
Author B <b@example.com>, 1 commit, last 2024-01-02
Author A <a@example.com>, 1 commit, last 2024-01-01`);

  const names = await json('get_owner', { target: 'one' }, { ...session, access: accessAt('metadata') });
  expect(names).toMatchObject({
    groups: [],
    notes: [expect.stringContaining('needs access at the level code')],
    author_count: 1,
  });

  commit('Ignore', { '.codeatlasignore': '.github/\n', CODEOWNERS: '* @unread\n' });
  expect((await json('get_owner', { target: 'one' }, session)).notes[0]).toContain(
    '.github/CODEOWNERS, which is committed but not indexed',
  );
});
