import { readdirSync, readFileSync, statSync } from 'node:fs';

const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;

/** The licence notices of the packages that these files come from. */
export function noticesFor(paths) {
  const folders = new Set(paths.flatMap((path) => packageFolderOf(path) ?? []));
  const notices = new Set([...folders].map(noticeOf).sort());
  return ['This package bundles the following software.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`) + '\n';
}

export function packageFolderOf(path) {
  return /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0];
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const texts = readdirSync(folder)
    .filter((name) => LICENCE_FILE.test(name))
    .flatMap((name) => filesIn(`${folder}/${name}`))
    .map((file) => readFileSync(file, 'utf8').trim());
  if (texts.length === 0 && !license) throw new Error(`${name} names no licence, so it cannot be bundled`);
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** Some packages keep a folder of licences. */
function filesIn(path) {
  return statSync(path).isFile() ? [path] : readdirSync(path).flatMap((name) => filesIn(`${path}/${name}`));
}
