import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { folderWith, git, repositoryWith, SHOP, writeFiles } from '../../tests/testing/folders.ts';
import { HOOK_LINE } from './git-hooks.ts';
import { contentsOf, machineWith } from './testing/machine.ts';

const PATH = process.env.PATH;

function checkoutWith(hooks = {}, tracked = {}) {
  const { run } = machineWith();
  vi.stubEnv('PATH', PATH);
  const project = repositoryWith({ ...SHOP, ...tracked });
  writeFiles(project, hooks);
  for (const path of Object.keys(hooks)) chmodSync(join(project, path), 0o755);
  const read = (path) => readFileSync(join(project, path), 'utf8');
  return { project, read, connect: (...more) => run('connect', '--git-hooks', '--root', project, ...more) };
}

test("the user's hooks keep their name, arguments, input, neighbours and status, and come back as they were", async () => {
  const { project, read, connect } = checkoutWith({
    '.git/hooks/post-commit': '#!/bin/sh -e\nwait\necho "shell $(cat)"\nexit 3\n',
    '.git/hooks/post-rewrite': `#!/usr/bin/env node
      const { basename } = require('node:path');
      console.log(require('./helper.js'), basename(__filename), process.argv[2], require('node:fs').readFileSync(0, 'utf8'));
      process.exitCode = 4;`,
    '.git/hooks/helper.js': 'module.exports = "node"',
    'tools/dispatch': '#!/bin/sh\necho "linked ${0##*/} $1"\nexit 5\n',
  });
  symlinkSync('../../tools/dispatch', join(project, '.git/hooks/post-merge'));
  writeFiles(project, { '.git/hooks/post-checkout': '#!/bin/sh\necho switched off\n' });
  const before = contentsOf(project);

  expect((await connect()).stdout).toContain('post-checkout alone: it is not executable');
  expect((await connect()).stdout).toContain('No file was changed');
  // A launcher that is slow and fails must not show.
  const launcher = read('.git/codeatlas-hook');
  const ran = join(folderWith(), 'ran');
  writeFileSync(
    join(project, '.git/codeatlas-hook'),
    `echo noise; echo >>${ran}; while [ -f ${ran} ]; do sleep 1; done; exit 1`,
  );
  const outcomeOf = (name) => {
    const script = `echo input | .git/hooks/${name} amend; echo $?`;
    return execFileSync('sh', ['-c', script], { cwd: project, encoding: 'utf8' }).replace(/\s+/g, ' ');
  };
  expect(outcomeOf('post-commit')).toBe('shell input 3 ');
  expect(outcomeOf('post-rewrite')).toBe('node post-rewrite amend input 4 ');
  expect(outcomeOf('post-merge')).toBe('linked post-merge amend 5 ');
  await vi.waitFor(() => expect(readFileSync(ran, 'utf8')).toBe('\n\n\n'), 100_000);

  writeFileSync(join(project, '.git/codeatlas-hook'), launcher);
  await connect('--undo');
  expect(contentsOf(project)).toEqual(before);
});

test("with husky, the line goes into the user's scripts and not into husky's own", async () => {
  const { project, read, connect } = checkoutWith(
    { '.husky/_/post-merge': 'husky' },
    { '.husky/post-merge': 'npm ci\r\n' },
  );
  git(project, 'config', 'core.hooksPath', '.husky/_');
  await connect();
  expect(read('.husky/post-merge')).toBe(`${HOOK_LINE}\r\nnpm ci\r\n`);
  expect(read('.husky/post-commit')).toBe(`${HOOK_LINE}\n`);
  expect(read('.husky/_/post-merge')).toBe('husky');

  writeFiles(project, { '.husky/post-merge': `${read('.husky/post-merge')}make\r\n` });
  await connect('--undo');
  expect(read('.husky/post-merge')).toBe('npm ci\r\nmake\r\n');
  expect(existsSync(join(project, '.husky/post-commit'))).toBe(false);
});

test('in a committed folder of hooks, one in another language is not moved', async () => {
  const { project, read, connect } = checkoutWith({ 'hooks/post-merge': '#!/usr/bin/env python3\n' });
  git(project, 'config', 'core.hooksPath', 'hooks');
  expect((await connect()).stdout).toContain('post-merge alone: it is shared');
  expect(read('hooks/post-commit')).toBe(`#!/bin/sh\n${HOOK_LINE}\n`);

  git(project, 'config', 'core.hooksPath', '/dev/null');
  expect((await connect()).stderr).toContain("switches git's hooks off");
});
