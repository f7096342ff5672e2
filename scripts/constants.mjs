import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { GRAMMARS } from './grammars.mjs';

const ROOT = join(import.meta.dirname, '..');
const INDEXER_FOLDERS = ['languages', 'services/parser', 'services/ingest'];
const INDEXER_FILES = ['graph/file-content.ts', 'graph/file-kinds.ts', 'graph/parse-results.ts'];
const PARSERS = ['oxc-parser', 'web-tree-sitter', ...Object.keys(GRAMMARS)];

/** The values that the bundle and the tests see as global constants, in the form of esbuild's `define`. */
export function buildConstants() {
  return { CODEATLAS_INDEXER_VERSION: JSON.stringify(indexerVersion()) };
}

/** Changes with any code that shapes a graph, so that nobody has to remember to invalidate old indexes. */
function indexerVersion() {
  const sources = [
    ...INDEXER_FOLDERS.flatMap((folder) => sourcesIn(folder, true)),
    ...sourcesIn('contracts', false),
    ...INDEXER_FILES,
  ];
  const hash = createHash('sha256');
  for (const path of sources.sort()) hash.update(`${path}\0${read(path)}\0`);
  for (const name of PARSERS) hash.update(`${name}@${JSON.parse(read(`node_modules/${name}/package.json`)).version}\0`);
  return hash.digest('hex').slice(0, 16);
}

function sourcesIn(folder, recursive) {
  return readdirSync(join(ROOT, folder), { recursive })
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`)
    .filter((path) => path.endsWith('.ts') && !path.endsWith('.test.ts') && !path.includes('/testing/'));
}

function read(path) {
  return readFileSync(join(ROOT, path), 'utf8');
}
