import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export type Files = Record<string, string | Uint8Array>;

/** A folder called `name` that is deleted after the test, with its parent. */
export function folderWith(files: Files = {}, name = 'project') {
  const parent = realpathSync.native(mkdtempSync(join(tmpdir(), 'codeatlas-')));
  onTestFinished(() => rmSync(parent, { recursive: true, force: true }));
  const root = join(parent, name);
  mkdirSync(root);
  write(root, files);
  return root;
}

export function checkoutWith(files: Files, name?: string) {
  const root = folderWith(files, name);
  git(root, 'init', '-q', '-b', 'main');
  commit(root);
  return root;
}

export function write(root: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

export function commit(root: string) {
  git(root, 'add', '-A');
  git(root, 'commit', '-q', '--allow-empty', '-m', root);
}

export function git(root: string, ...words: string[]) {
  const settings = [
    'user.name=test',
    'user.email=test@example.com',
    'commit.gpgsign=false',
    'protocol.file.allow=always',
  ];
  const flags = settings.flatMap((setting) => ['-c', setting]);
  return execFileSync('git', [...flags, ...words], { cwd: root, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
}
