import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { gitOutput } from '../../../adapters/git/run.ts';
import { readLog } from './read-log.ts';

const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'codeatlas-log-')));
afterAll(() => rmSync(root, { recursive: true, force: true }));

const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'].flatMap((s) => ['-c', s]);
const git = (...words) => execFileSync('git', [...settings, ...words], { cwd: root, encoding: 'utf8' }).trim();

function commit(name) {
  writeFileSync(join(root, name), name);
  git('add', '-A');
  git('commit', '-qm', name);
}

async function read(previous, limit) {
  const compared = [];
  const reader = (command, input) => {
    if (command[0] === 'diff-tree') compared.push(...input.trim().split('\n'));
    return gitOutput(root, command, {}, input);
  };
  const log = await readLog(reader, git('rev-parse', 'HEAD'), previous, limit);
  const rows = log.commits.map(
    ([, , , subject, changes]) => `${subject}: ${changes.map(([k, p]) => k + log.paths[p])}`,
  );
  return { log, rows, compared: compared.length };
}

test('only commits that the last log lacks are compared, also after a rebase or a switch', async () => {
  git('init', '-q', '-b', 'main');
  for (const name of ['a', 'b', 'c']) commit(name);
  git('commit', '-q', '--allow-empty', '--allow-empty-message', '-m', '');
  const first = await read();
  expect(first).toMatchObject({ compared: 4, rows: [': ', 'c: Ac', 'b: Ab', 'a: Aa'] });

  git('checkout', '-qb', 'side', 'HEAD~2');
  commit('d');
  const switched = await read(first.log);
  expect(switched).toMatchObject({ compared: 1, rows: ['d: Ad', 'b: Ab', 'a: Aa'] });

  git('commit', '-q', '--amend', '-m', 'amended');
  expect(await read(switched.log)).toMatchObject({ compared: 1, rows: ['amended: Ad', 'b: Ab', 'a: Aa'] });
  expect(await read(undefined, 2)).toMatchObject({ rows: ['amended: Ad', 'b: Ab'], log: { isCut: true } });
  expect((await read(undefined, 3)).log.isCut).toBe(false);
});
