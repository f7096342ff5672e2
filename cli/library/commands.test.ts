import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, repositoryWith } from '../../tests/testing/folders.ts';
import { productIn } from '../../tests/testing/product.ts';

const product = productIn(repositoryWith({ 'a.py': 'a = 1\n' }));
const { run, output } = product.resident();

const publishing = (id, typed) => product.answering(`library publish ${id}`, 'To publish it, type', typed);

test('new writes a file once, and import goes on past a skill that cannot be read', async () => {
  expect(await output('library', 'new', 'mine', '--scope', 'shared')).toContain(join('library', 'mine', 'SKILL.md'));
  expect((await run('library', 'new', 'mine', '--scope', 'shared')).stderr).toContain('is there already');
  const skills = folderWith({
    'bad/SKILL.md': 'No front matter',
    'good/SKILL.md': '\uFEFF---\r\ndescription: Good\r\n---\r\nRead more.md\r\n',
    'good/more.md': 'More',
    'good/server.key': 'A secret',
  });
  const { status, stderr } = await run('library', 'import', skills);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/SKILL.md is no asset: .*\nLeft out 1 file.*server.key/)]);
  expect(await output('library', 'list', '--status', 'draft')).toMatch(/good draft .*imported.*\nmine draft .*shared/);
});

test.runIf(process.platform === 'linux')('publish shows the draft on a terminal, and waits for its id', async () => {
  expect(await publishing('good', 'y\n')).toMatch(/\| Read more.md\s+more.md:\s+\| More\s[^]*Nothing was published/);
  expect(await publishing('good', 'good\n')).toMatch(/good@1:\w{12} skill/);
  expect(await output('library', 'show', 'good', '--file', 'more.md')).toMatch(/\nMore\n$/);
});
