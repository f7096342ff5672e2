import { lstatSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Command } from 'commander';
import { onTestFinished, vi } from 'vitest';
import { folderWith, PROJECT } from '../../../tests/testing/folders.ts';
import { addSetUpCommands } from '../commands.ts';

/** Gives this test a user of its own, and runs commands in this process. */
export function machineWith(files = {}, { isOnPath = false } = {}) {
  const [user, home, bin] = [folderWith(files, 'user'), folderWith({}, 'data'), folderWith({}, 'bin')];
  const config = join(folderWith({ 'config.yaml': '' }), 'config.yaml');
  const git = process.env.PATH.split(delimiter).find((folder) =>
    lstatSync(join(folder, 'git'), { throwIfNoEntry: false }),
  );
  symlinkSync(process.execPath, join(bin, 'node'));
  symlinkSync(join(git, 'git'), join(bin, 'git'));
  if (isOnPath) symlinkSync(join(PROJECT, 'dist/codeatlas.cjs'), join(bin, 'codeatlas'));
  // Every start of the built program would otherwise compile it again.
  const cache = join(PROJECT, 'node_modules/.cache');
  symlinkSync(cache, join(user, '.cache'));

  for (const name of Object.keys(process.env))
    if (/^(CODEATLAS_|XDG_|CLAUDE_|CODEX_)/.test(name)) vi.stubEnv(name, undefined);
  const variables = { HOME: user, CODEATLAS_HOME: home, CODEATLAS_CONFIG: config, PATH: bin };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());

  async function run(...words) {
    const seen = { stdout: '', stderr: '' };
    const spies = ['stdout', 'stderr'].map((name) =>
      vi.spyOn(process[name], 'write').mockImplementation((text) => Boolean((seen[name] += text) || 1)),
    );
    try {
      const program = new Command().exitOverride();
      addSetUpCommands(program);
      await program.parseAsync(words, { from: 'user' });
      return { status: process.exitCode ?? 0, ...seen };
    } finally {
      process.exitCode = undefined;
      for (const spy of spies) spy.mockRestore();
    }
  }

  async function ask(name, input, folder) {
    const { call, close } = await (
      await import('../../local-deployment.ts')
    ).startLocalDeployment({ home, watch: 'off' });
    return call(name, input, { folder }).finally(close);
  }
  return { user, home, config, run, ask, read: (path) => readFileSync(join(user, path), 'utf8') };
}

/** Every file, link and folder in a folder, with its mode. */
export function contentsOf(folder) {
  return readdirSync(folder, { withFileTypes: true }).map((entry) => {
    const path = join(folder, entry.name);
    const held = entry.isSymbolicLink()
      ? readlinkSync(path)
      : entry.isFile()
        ? readFileSync(path, 'latin1')
        : contentsOf(path);
    return [entry.name, lstatSync(path).mode, held];
  });
}
