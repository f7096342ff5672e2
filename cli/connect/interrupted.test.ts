import { chmodSync, linkSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { repositoryWith, writeFiles } from '../../tests/testing/folders.ts';
import { dyingAtChange } from '../../tests/testing/interruption.ts';
import { Editor } from './editor.ts';
import { addGitHooks, GIT_HOOKS, HOOK_LINE, hookPlacesOf, removeGitHooks } from './git-hooks.ts';
import { machineWith } from './testing/machine.ts';
import * as trial from './trial.ts';

const FILE = '.cursor/mcp.json';
const THEIRS = '{\n  "mcpServers": { "codeatlas": { "command": "mine" }, "other": { "command": "x" } }\n}\n';

test.each([
  ['a first edit', false, false],
  ['a second edit', true, false],
  ['an edit of a file with two names', false, true],
])('wherever %s is killed, the file is whole and can be undone', async (_, isSecond, isLinked) => {
  vi.spyOn(trial, 'tryServer').mockResolvedValue({ version: '0', tools: [] });
  let number = 0;
  for (let hasDied = true; hasDied;) {
    const { user, run, read } = machineWith({ [FILE]: THEIRS });
    if (isLinked) linkSync(join(user, FILE), join(user, 'dotfile'));
    if (isSecond) await run('connect', 'cursor');
    hasDied = await dyingAtChange(++number, () => run('connect', 'cursor', '--toolsets', 'all'));
    expect(JSON.parse(read(FILE)).mcpServers.other, `at ${number}`).toEqual({ command: 'x' });
    await run('connect', 'cursor', '--undo');
    expect(JSON.parse(read(FILE)), `at ${number}`).toEqual(JSON.parse(THEIRS));
  }
  expect(number).toBeGreaterThan(5);
});

test("wherever adding hooks is killed, the user's hook still runs and comes back", async () => {
  const hook = '#!/usr/bin/perl\nprint "mine";\n';
  const { home } = machineWith();
  const places = await hookPlacesOf(repositoryWith({ 'a.py': '' }));
  const [name, ...others] = GIT_HOOKS;
  const path = join(places.folder, name);
  const editor = new Editor(home, false, () => {});
  let number = 0;
  for (let hasDied = true; hasDied;) {
    writeFiles(places.folder, { [name]: hook, ...Object.fromEntries(others.map((other) => [other, HOOK_LINE])) });
    for (const each of GIT_HOOKS) chmodSync(join(places.folder, each), 0o755);
    hasDied = await dyingAtChange(++number, () => addGitHooks(editor, places, home));
    expect(readFileSync(path, 'utf8'), `at ${number}`).toMatch(/print "mine"|\nexec .*codeatlas-kept/);
    removeGitHooks(editor, places);
    expect(readFileSync(path, 'utf8'), `at ${number}`).toBe(hook);
  }
  expect(number).toBeGreaterThan(5);
});
