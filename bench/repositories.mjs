// Disposable git repositories to measure on, and what is drawn from them.
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { commitAll, folderWith, git } from './test-helpers.mjs';

export { git };

/** Released packages that ship their source, for when no folders are given. */
const PACKAGES = { small: 'rxjs@7.8.2', large: 'effect@3.14.0' };

const SOURCE = /\.(py|tsx?|js)$/;
let added = 0;

export function scratch() {
  return folderWith({}, 'scratch');
}

export function givenFolder(path) {
  return resolve(process.env.INIT_CWD ?? '.', path);
}

export function sampleFolder(size) {
  const folder = folderWith({}, PACKAGES[size].split('@')[0]);
  const tarball = execFileSync('npm', ['pack', PACKAGES[size], '--silent'], { cwd: folder, encoding: 'utf8' }).trim();
  execFileSync('tar', ['xzf', tarball, '--strip-components=1', 'package/src'], { cwd: folder });
  rmSync(join(folder, tarball));
  return folder;
}

/** A checkout of a copy of the folder, or of so many copies side by side. Each copy differs, so that no cache helps. */
export function checkoutOf(folder, copies = 1) {
  const root = folderWith({}, basename(folder));
  const filter = (path) => !['.git', 'node_modules'].includes(basename(path));
  for (let copy = 1; copy <= copies; copy++) {
    const into = copies > 1 ? join(root, `copy${copy}`) : root;
    cpSync(folder, into, { recursive: true, filter });
    if (copies > 1) markCopy(into, copy);
  }
  git(root, 'init', '-q', '-b', 'main');
  commitAll(root);
  return root;
}

export function sourceFiles(root) {
  return git(root, 'ls-files', '-z')
    .split('\0')
    .filter((path) => SOURCE.test(path));
}

/** Adds a function to a file, and gives its name. */
export function addFunction(root, path) {
  const name = `probe${process.pid}n${++added}`;
  const code = path.endsWith('.py') ? `\ndef ${name}():\n    return 1\n` : `\nfunction ${name}() { return 1; }\n`;
  appendFileSync(join(root, path), code);
  return name;
}

/** The `index`th of a series that is spread evenly over the list, and is the same in every run. */
export function spread(list, index) {
  return list[Math.floor(((index * 0.618_033_988_75 + 0.5) % 1) * list.length)];
}

function markCopy(folder, copy) {
  for (const path of readdirSync(folder, { recursive: true }).filter((each) => SOURCE.test(each))) {
    if (statSync(join(folder, path)).isFile()) appendFileSync(join(folder, path), '\n'.repeat(copy));
  }
}
