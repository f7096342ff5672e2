// Makes a checkout ready to run: installs and builds what is missing or out of date. It needs only Node and npm.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isBuilt } from './build-stamp.mjs';

process.chdir(join(import.meta.dirname, '..'));

if (!isInstalled()) {
  // A global install from git and `npm pack --dry-run` pass their settings down, so each is overridden here.
  // No dependency needs its install script, and some would call a compiler.
  const flags = '--global=false --location=project --prefix=. --dry-run=false --include=dev --no-save --ignore-scripts';
  execSync(`npm install ${flags}`, { stdio: ['ignore', process.stderr, process.stderr] });
}
// A build takes the linked command away while it runs, also from the servers that it has started.
if (!isBuilt('.')) await import('./build.mjs');
await import('./build-web.mjs');

function isInstalled() {
  const { dependencies, devDependencies } = readJson('package.json');
  const { packages } = readJson('package-lock.json');
  return Object.keys({ ...dependencies, ...devDependencies }).every((name) => {
    const manifest = `node_modules/${name}/package.json`;
    return existsSync(manifest) && readJson(manifest).version === packages[`node_modules/${name}`]?.version;
  });
}

function readJson(path) {
  return JSON.parse(readFileSync(path, 'utf8'));
}
