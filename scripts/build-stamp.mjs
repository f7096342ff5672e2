// Tells whether dist/ was built from the source as it is now.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const STAMP = 'dist/sources.sha256';
const FOLDERS = ['adapters', 'cli', 'client', 'contracts', 'graph', 'languages', 'plugin', 'scripts', 'services'];
const FILES = ['package.json', 'package-lock.json', 'tsconfig.json'];

export function isBuilt(root) {
  return existsSync(join(root, STAMP)) && readFileSync(join(root, STAMP), 'utf8') === hashOfSources(root);
}

/** `hash` is from before the build, so that an edit during it counts as unbuilt. */
export function stampBuild(root, hash, bundled) {
  const stray = bundled.find((path) => !path.includes('node_modules/') && !isSource(path));
  if (stray) throw new Error(`${stray} is bundled, so scripts/build-stamp.mjs must count it as source.`);
  writeFileSync(join(root, STAMP), hash);
}

export function hashOfSources(root) {
  const inFolders = FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => `${folder}/${name.replaceAll('\\', '/')}`),
  );
  const hash = createHash('sha256');
  for (const path of [...FILES, ...inFolders].filter(isSource).sort())
    hash.update(`${path}\0`).update(existsSync(join(root, path)) ? readFileSync(join(root, path)) : '');
  return hash.digest('hex');
}

function isSource(path) {
  const isCode = /\.(?:[cm]?[jt]s|json)$/.test(path) && !path.endsWith('.test.ts');
  return FILES.includes(path) || (isCode && FOLDERS.includes(path.split('/')[0]));
}
