import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { build } from 'esbuild';
import { hashOfSources, stampBuild } from './build-stamp.mjs';
import { NODE_BUNDLE } from './bundling.mjs';
import { GRAMMARS } from './grammars.mjs';
import { noticesFor } from './notices.mjs';

const WASM = [
  'web-tree-sitter/web-tree-sitter.wasm',
  ...Object.entries(GRAMMARS).flatMap(([name, files]) => files.map((file) => `${name}/${file}`)),
].map((file) => `node_modules/${file}`);
/** ast-grep's builds of the Python grammar. They are copied, since their package has an install script. */
const PYTHON_GRAMMARS = Object.entries({
  'linux-x64': 'Linux-X64',
  'linux-arm64': 'Linux-ARM64',
  'darwin-x64': 'macOS-X64',
  'darwin-arm64': 'macOS-ARM64',
  'win32-x64': 'Windows-X64',
}).map(([machine, folder]) => [machine, `node_modules/@ast-grep/lang-python/prebuilds/prebuild-${folder}/parser.so`]);
/** Few commands use these, so they stay out of the script that every command reads. */
const LARGE_LIBRARIES = [
  '@anthropic-ai/bedrock-sdk',
  '@anthropic-ai/sdk',
  '@anthropic-ai/sdk/lib/transform-json-schema',
  'ae-cvss-calculator',
  'fast-xml-parser',
  'graphology',
  'graphology-communities-louvain',
  'graphology-metrics/centrality/betweenness.js',
  'iconv-lite',
  'mdast-util-from-markdown',
  'openai',
  'protobufjs',
  're2js',
  'undici',
  'web-tree-sitter',
  'yaml',
  'yauzl',
];
/** Its ES module declares a `require` of its own, which breaks in a CommonJS bundle. */
const ENTRIES = { 'web-tree-sitter': 'node_modules/web-tree-sitter/web-tree-sitter.cjs' };
const RUN_IF_MODULE = "((program) => (typeof module === 'object' ? program(require, module, __filename) : program))";
const PUBLIC_TYPES = ['client/index', 'client/operation-types', 'contracts/errors'];

const sources = hashOfSources('.');

// The viewer has a build of its own.
mkdirSync('dist', { recursive: true });
for (const name of readdirSync('dist')) if (name !== 'web') rmSync(`dist/${name}`, { recursive: true });
mkdirSync('dist/wasm');
for (const file of WASM) copyFileSync(file, `dist/wasm/${basename(file)}`);
for (const [machine, file] of PYTHON_GRAMMARS) cpSync(file, `dist/grammars/python-${machine}.so`);

const bundling = {
  ...NODE_BUNDLE,
  // What cannot be bundled is what the package depends on.
  external: Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies),
  metafile: true,
};

// CommonJS, because Node starts it sooner and V8 can keep its compiled code: see cli/main.ts.
const commonJs = {
  ...bundling,
  format: 'cjs',
  supported: { 'dynamic-import': false },
  define: { ...bundling.define, 'import.meta.url': 'bundleUrl' },
  banner: { js: `'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename).href;` },
  // Names stay, for stacks and profiles.
  minifyWhitespace: true,
  lineLimit: 500,
  legalComments: 'none',
};
const libraries = await build({
  ...commonJs,
  entryPoints: Object.fromEntries(LARGE_LIBRARIES.map((name) => [name, ENTRIES[name] ?? name])),
  outdir: 'dist/libraries',
  outExtension: { '.js': '.cjs' },
});
// Only for the project's own imports: a package may need another version of the library, or a file inside it.
const librariesApart = {
  name: 'libraries-apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^[@a-z]/ }, ({ path, importer }) =>
      LARGE_LIBRARIES.includes(path) && !relative('.', importer).includes('node_modules')
        ? { path: `#dist/libraries/${path}.cjs`, external: true }
        : undefined,
    ),
};
const program = await build({
  ...commonJs,
  entryPoints: ['cli/program.ts', 'cli/server-program.ts'],
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  plugins: [librariesApart],
  // As a module it runs. As a script it gives the launcher its function, which spares copying megabytes into a wrapper.
  banner: { js: `${RUN_IF_MODULE}((function (require, module, __filename) {${commonJs.banner.js}` },
  footer: { js: '}))' },
  external: [...bundling.external, '#dist/*'],
});
// The launcher reads these a byte for a character, which halves their size in memory. esbuild escapes all but patterns.
for (const file of Object.keys(program.metafile.outputs)) {
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(file, readFileSync(file, 'utf8').replace(/[\u0080-\uffff]/g, escape));
}
const programs = Object.keys(program.metafile.outputs).map((file) => readFileSync(file));
const programHash = createHash('sha256').update(Buffer.concat(programs)).digest('hex').slice(0, 16);
const launcher = await build({
  ...commonJs,
  entryPoints: ['cli/main.ts'],
  outfile: 'dist/codeatlas.cjs',
  define: { ...commonJs.define, CODEATLAS_PROGRAM_HASH: JSON.stringify(programHash) },
});
const worker = await build({
  ...bundling,
  entryPoints: {
    'parser-worker': 'services/parser/worker.ts',
    'structure-worker': 'services/parser/structure/worker.ts',
  },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  splitting: true,
});
const bundled = [libraries, program, launcher, worker].flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor([...bundled, ...WASM, PYTHON_GRAMMARS[0][1]]));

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
stampBuild('.', sources, bundled);
