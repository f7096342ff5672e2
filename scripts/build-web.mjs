// Builds the viewer into dist/web, unless what it is made from is unchanged.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { noticesFor, packageFolderOf } from './notices.mjs';

const EXPORTED = 'web/out';
const BUILT = 'dist/web';
/** Lists the files that the last build read, with one hash of them all. */
const STAMP = 'web/.next/inputs.json';
const OWN_FOLDERS = ['web/app', 'web/api', 'web/features', 'web/ui'];
const SETTINGS = [
  'web/next.config.mjs',
  'web/tsconfig.json',
  'package-lock.json',
  'scripts/build-web.mjs',
  'scripts/notices.mjs',
];
/** Next bundles copies of its own of these. */
const INSIDE_NEXT = ['react', 'react-dom', 'scheduler'].map((name) => `node_modules/${name}`);

const last = existsSync(STAMP) && existsSync(BUILT) && JSON.parse(readFileSync(STAMP, 'utf8'));
if (!last || last.hash !== hashOf(last.shared)) build();

function build() {
  rmSync(STAMP, { force: true });
  execFileSync(process.execPath, ['node_modules/next/dist/bin/next', 'build', 'web'], {
    // Standard output belongs to the command that asked for the build, which may be an MCP server.
    stdio: ['ignore', process.stderr, process.stderr],
    env: { ...process.env, NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' },
  });
  const bundled = [...new Set(filesIn(EXPORTED).filter(isSourceMap).flatMap(sourcesOf))];
  if (bundled.some((path) => path.startsWith('node_modules/zod/')))
    throw new Error('The viewer bundles zod. Import only types from a contract that uses it.');

  rmSync(BUILT, { recursive: true, force: true });
  cpSync(EXPORTED, BUILT, { recursive: true, filter: (path) => !isSourceMap(path) });
  rmSync(EXPORTED, { recursive: true });
  writeFileSync(`${BUILT}/THIRD-PARTY-NOTICES.txt`, noticesFor([...bundled.filter(isInstalled), ...INSIDE_NEXT]));
  const shared = bundled.filter((path) => /^(client|contracts)\//.test(path)).sort();
  writeFileSync(STAMP, JSON.stringify({ shared, hash: hashOf(shared) }));
}

function hashOf(shared) {
  const hash = createHash('sha256');
  for (const path of [...SETTINGS, ...shared, ...OWN_FOLDERS.flatMap(filesIn)])
    hash.update(`${path}\0`).update(existsSync(path) ? readFileSync(path) : '');
  return hash.digest('hex');
}

function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path).isFile()).sort();
}

/** A package's own source map may point beside its folder. */
function isInstalled(path) {
  return existsSync(`${packageFolderOf(path)}/package.json`);
}

function isSourceMap(path) {
  return path.endsWith('.map');
}

function sourcesOf(path) {
  const map = JSON.parse(readFileSync(path, 'utf8'));
  const sources = (map.sections?.map((section) => section.map) ?? [map]).flatMap((part) => part.sources);
  return sources.flatMap((source) => /\[project\]\/(.*)/.exec(decodeURIComponent(source))?.[1] ?? []);
}
