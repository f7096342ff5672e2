import { execFileSync } from 'node:child_process';
import { copyFileSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { NODE_BUNDLE } from './bundling.mjs';
import { noticesFor } from './notices.mjs';

const ENTRY_POINTS = { codeatlas: 'cli/main.ts', 'parser-worker': 'services/parser/worker.ts' };
const WASM = [
  'web-tree-sitter/web-tree-sitter.wasm',
  'tree-sitter-python/tree-sitter-python.wasm',
  'tree-sitter-typescript/tree-sitter-typescript.wasm',
  'tree-sitter-typescript/tree-sitter-tsx.wasm',
].map((file) => `node_modules/${file}`);
const PUBLIC_TYPES = ['client/index', 'client/operation-types', 'contracts/errors'];

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist/wasm', { recursive: true });
for (const file of WASM) copyFileSync(file, `dist/wasm/${basename(file)}`);

const { metafile } = await build({
  ...NODE_BUNDLE,
  entryPoints: Object.fromEntries(Object.entries(ENTRY_POINTS).filter(([, path]) => existsSync(path))),
  plugins: [
    {
      name: 'skip-missing-modules',
      setup: ({ onResolve }) =>
        onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir }) =>
          existsSync(`${resolveDir}/${path}`) ? undefined : { external: true },
        ),
    },
  ],
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  splitting: true,
  // What cannot be bundled is what the package depends on.
  external: Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies).concat('@parcel/watcher'),
  metafile: true,
});
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor([...Object.keys(metafile.inputs), ...WASM]));

// The client runs in browsers too, so it shares no chunk with the command.
await build({
  entryPoints: ['client/index.ts'],
  outfile: 'dist/client.js',
  bundle: true,
  format: 'esm',
  target: 'es2022',
});
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'client'], { stdio: 'inherit' });
for (const name of PUBLIC_TYPES) cpSync(`dist/all-types/${name}.d.ts`, `dist/types/${name}.d.ts`);
rmSync('dist/all-types', { recursive: true });
