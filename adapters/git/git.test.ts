import { existsSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import parseDiff from 'parse-diff';
import { afterEach, expect, test, vi } from 'vitest';
import { Access } from './access.ts';
import { inspectCheckout, trackedPaths } from './checkout.ts';
import { diffAgainst } from './diff.ts';
import { historyOfLines } from './lines.ts';
import { Mirror } from './mirror.ts';
import { findTip } from './remote.ts';
import { gitOutput } from './run.ts';
import { checkoutWith, commit, folderWith, git, write } from './testing/folders.ts';
import { workIn } from './work.ts';

afterEach(() => vi.unstubAllEnvs());

const changes = async (root: string, base?: string) =>
  parseDiff(await diffAgainst(root, base)).map(
    (file) => `${file.from} ${file.to} +${file.additions} -${file.deletions}`,
  );

test('reads the head of a branch, a detached head and a checkout without commits', async () => {
  const root = folderWith({ a: '1' });
  expect(await inspectCheckout(root)).toBeUndefined();
  git(root, 'init', '-q', '-b', 'topic/one');
  expect(await inspectCheckout(root)).toMatchObject({ revision: undefined, branch: 'topic/one' });
  commit(root);
  const revision = git(root, 'rev-parse', 'HEAD');
  expect(await inspectCheckout(root)).toMatchObject({ revision, branch: 'topic/one' });
  git(root, 'checkout', '-q', '--detach');
  expect(await inspectCheckout(root)).toMatchObject({ revision, branch: undefined });
});

test('is not led to another repository by the variables of a hook', async () => {
  const [root, other] = [checkoutWith({ mine: '' }), checkoutWith({ theirs: '' })];
  vi.stubEnv('GIT_DIR', join(other, '.git'));
  expect(await trackedPaths(root)).toEqual(['mine']);
});

test('the diff holds staged, unstaged, deleted and untracked files', async () => {
  const root = checkoutWith({ 'a.ts': 'a\n', 'b.ts': 'b\n', 'c.ts': 'c\n', 'same.ts': 's\n', '.gitignore': 'out\n' });
  write(root, { 'a.ts': 'a\nmore\n', 'b.ts': 'other\n', 'new é.ts': 'one\ntwo', out: 'ignored\n' });
  git(root, 'add', 'a.ts');
  rmSync(join(root, 'c.ts'));
  utimesSync(join(root, 'same.ts'), 1, 1);
  expect(await changes(root)).toEqual([
    'a.ts a.ts +1 -0',
    'b.ts b.ts +1 -1',
    'c.ts /dev/null +0 -1',
    '/dev/null new é.ts +2 -0',
  ]);
});

test('a branch means its merge base, and a commit means itself', async () => {
  const root = checkoutWith({ a: '1\n' });
  git(root, 'branch', 'topic');
  write(root, { 'on-main': '1\n' });
  commit(root);
  git(root, 'checkout', '-q', 'topic');
  write(root, { a: '2\n' });
  commit(root);
  expect(await changes(root, 'main')).toEqual(['a a +1 -1']);
  expect(await changes(root, git(root, 'rev-parse', 'main'))).toEqual(['a a +1 -1', 'on-main /dev/null +0 -1']);
});

test('before the first commit everything is new', async () => {
  const root = folderWith({ a: '1\n', b: '2\n' });
  await expect(diffAgainst(root)).rejects.toThrow('is not a git checkout');
  git(root, 'init', '-q');
  git(root, 'add', 'a');
  expect(await changes(root)).toEqual(['/dev/null a +1 -0', '/dev/null b +1 -0']);
});

test.each(['--output=written', '-h', 'nothing', 'HEAD..main', '^HEAD', 'HEAD:a', '', 'a\0b', ':/.', 'HEAD^{/.}'])(
  'refuses the base %j',
  async (base) => {
    const root = checkoutWith({ a: '1\n' });
    await expect(diffAgainst(root, base)).rejects.toThrow('is not a commit, branch or tag');
    expect(readdirSync(root).sort()).toEqual(['.git', 'a']);
  },
);

test('runs no program that the repository names, and writes nothing', async () => {
  const root = checkoutWith({ a: '1\n', b: '1\n', c: '1\n', '.gitattributes': 'a filter=x=y diff=d\nb filter=p\n' });
  const marker = join(root, '..', 'ran');
  for (const key of ['core.fsmonitor', 'filter.x=y.clean', 'filter.p.process', 'diff.d.textconv', 'diff.external']) {
    git(root, 'config', key, `touch '${marker}'; false`);
  }
  git(root, 'config', 'filter.p.required', 'true');
  vi.stubEnv('GIT_CONFIG', join(root, 'absent'));
  write(root, { a: '2\n', b: '2\n' });
  utimesSync(join(root, 'c'), 1, 1);
  const state = () =>
    readdirSync(join(root, '.git'), { recursive: true }).map(
      (name) => `${name} ${statSync(join(root, '.git', `${name}`)).mtimeMs}`,
    );
  const before = state();
  await inspectCheckout(root);
  await trackedPaths(root);
  expect(await changes(root)).toEqual(['a a +1 -1', 'b b +1 -1']);
  expect(existsSync(marker)).toBe(false);
  expect(state()).toEqual(before);
});

test("a user's settings and variables change nothing that is read", async () => {
  const root = checkoutWith({ 'é.ts': 'a\n\nb\n', one: '1\n'.repeat(20), two: '2\n'.repeat(20) });
  git(root, 'checkout', '-q', '-b', 'topic');
  for (const name of ['one', 'two']) rmSync(join(root, name));
  write(root, { 'é.ts': 'a\n\nc\n', first: '1\n'.repeat(21), second: '2\n'.repeat(21) });
  git(root, 'add', '-A');
  git(root, 'commit', '-q', '-m', 'Déjà vu');
  const lines = { path: 'é.ts', start: 1, end: 3, ignored: [], follows: true };
  const read = () =>
    Promise.all([
      diffAgainst(root, 'main'),
      workIn(root, {}),
      historyOfLines((command) => gitOutput(root, command), 'HEAD', lines, root),
    ]);
  const usual = await read();
  expect(usual).toMatchObject([expect.stringContaining('rename to second'), { messages: ['Déjà vu'] }, {}]);

  const settings = `[core]\nquotePath\nbigFileThreshold=1\n[color]\nui=always\n[i18n]\nlogOutputEncoding=latin1
    [diff]\nnoprefix\nmnemonicPrefix\nsuppressBlankEmpty\nrenameLimit=1\ncontext=0\norderFile=absent
    [log]\nshowSignature\nfollow\ndecorate=full\n[blame]\nignoreRevsFile=absent\n[format]\npretty=oneline\n`;
  write(root, { '.git/config': settings });
  vi.stubEnv('GIT_ICASE_PATHSPECS', '1');
  expect(await read()).toEqual(usual);
});

function cloneWith(flag: string) {
  const origin = checkoutWith({ a: '1\n' });
  write(origin, { a: '2\n' });
  commit(origin);
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  const root = folderWith();
  git(root, 'clone', '-q', flag, `file://${origin}`, '.');
  return root;
}

test('a partial clone says what it lacks, and how to get it', async () => {
  await expect(diffAgainst(cloneWith('--filter=blob:none'), 'HEAD~1')).rejects.toThrow(
    /git diff-index failed .*[\da-f]{40}.* This is a partial clone: run `git fetch --refetch --no-filter`/,
  );
});

test('a shallow clone can be mirrored', async () => {
  const root = cloneWith('--depth=1');
  const endpoint = new Access([`file://${root}`]).endpointOf(`file://${root}`);
  const call = { folder: join(folderWith(), 'mirror'), endpoint, signal: new AbortController().signal };
  expect(await new Mirror(call).fetch(await findTip(call, undefined))).toBe(git(root, 'rev-parse', 'HEAD'));
});
