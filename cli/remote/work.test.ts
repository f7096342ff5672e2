import { expect, test } from 'vitest';
import { commit, git } from '../../adapters/git/testing/folders.ts';
import parseDiff from 'parse-diff';
import { showsWholeFile, versionOn } from '../../graph/change/patches.ts';
import { repositoryWith, writeFiles } from '../../tests/testing/folders.ts';
import { outgoingDiff } from './outgoing-diff.ts';
import { withWork } from './work.ts';

// Every secret here has `Zq7` in it.
const body = (count) => Array.from({ length: count }, (_, at) => `${'Zq7'.repeat(20)}${at}\n`).join('');
const key = (lines) => `KEY = """-----BEGIN RSA PRIVATE KEY-----\n${lines}-----END RSA PRIVATE KEY-----"""\n`;
const settings = (password, port) => `password = "${password}"\r\n\r\n\r\n\r\n\r\nport = ${port}\r\n`;
const client = { call: async () => ({}) };

test('no secret file and no secret value is sent, in any part of the work', async () => {
  const root = repositoryWith({
    '.codeatlasignore': 'private/\n',
    '.env': 'A=Zq7old\n',
    'old/.npmrc': 'Zq7\n',
    'private/plan.md': 'Zq7\n',
    'key.py': key(body(12)),
    'settings.py': settings('Zq7hunter2', 1),
    'secret.k8s.yaml': 'kind: Secret\ndata:\n  a: Zq7a\n  b: Zq7b\n  c: Zq7c\n  d: Zq7d\n  e: Zq7e\n',
  });
  const base = git(root, 'rev-parse', 'HEAD').trim();
  writeFiles(root, { '.env': 'A=Zq7new\n', 'private/plan.md': 'Zq7 more\n', 'settings.py': settings('Zq7hunter2', 2) });
  git(root, 'rm', '-rq', 'old');
  commit(root);
  git(root, 'commit', '-q', '--allow-empty', '-m', 'Use postgres://app:Zq7pass@db/app');
  writeFiles(root, {
    'key.py': key(body(13)),
    'secret.k8s.yaml': 'kind: Secret\ndata:\n  a: Zq7a\n  b: Zq7b\n  c: Zq7c\n  d: Zq7d\n  e: Zq7f\n',
    'new.ts': `export const token = 'ghp_${'Zq7'.repeat(12)}';\n`,
    'private/Zq7.md': 'new\n',
    id_rsa: 'Zq7\n',
  });

  const goal = 'Set password = "Zq7hunter3"';
  const check = await withWork(client, root, 'check_alignment', { base, goal });
  const declaration = await withWork(client, root, 'declare_intent', { goal });
  const given = await withWork(client, root, 'check_alignment', {
    diff: git(root, 'diff', base, '.env', 'settings.py', 'private'),
  });
  for (const sent of [check, declaration, given]) expect(JSON.stringify(sent)).not.toContain('Zq7');

  const patches = parseDiff(check.diff);
  expect(patches.map(({ from, to, chunks }) => `${to === '/dev/null' ? from : to} ${chunks.length}`)).toEqual([
    '.env 0',
    'key.py 1',
    'old/.npmrc 0',
    'private/plan.md 0',
    'secret.k8s.yaml 1',
    'settings.py 1',
    'new.ts 1',
  ]);
  expect(showsWholeFile(patches.find(({ to }) => to === 'settings.py'))).toBe(true);
  expect(check.diff).toContain('-port = 1\n+port = 2\n');
});

test.each([0, 1, 3])('a diff cut to %i lines of context is the one that git gives', async (lines) => {
  const old = Array.from({ length: 30 }, (_, at) => `line ${at}`);
  const now = ['first', ...old.slice(0, 9), ...old.slice(11, 20), 'other', ...old.slice(21), 'last'];
  const root = repositoryWith({ 'a.txt': `${old.join('\n')}\n` });
  writeFiles(root, { 'a.txt': `${now.join('\n')}\n` });
  const [cut] = parseDiff(await outgoingDiff(git(root, 'diff', '-U99'), async () => true, lines));
  const [own] = parseDiff(git(root, 'diff', `-U${lines}`));
  expect(cut.chunks.map(({ changes }) => changes)).toEqual(own.chunks.map(({ changes }) => changes));
  expect(versionOn('new', old, cut)).toBe(now.join('\n'));
});
