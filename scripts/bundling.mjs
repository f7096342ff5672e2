import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { buildConstants } from './constants.mjs';

/** The esbuild options for anything that runs the project's source on Node. */
export const NODE_BUNDLE = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  define: buildConstants(),
  mainFields: ['module', 'main'],
  // Bundled CommonJS libraries require Node's own modules.
  banner: {
    js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
  },
  logLevel: 'warning',
};

/** Node 20 cannot import TypeScript. `options` are esbuild's. */
export async function importSource(contents, options) {
  const folder = mkdtempSync(join(tmpdir(), 'codeatlas-source-'));
  const outfile = join(folder, 'source.mjs');
  // The source is only read for its definitions, so what it loads when it runs is left out.
  const skipLazy = {
    name: 'skip-lazy-imports',
    setup: ({ onResolve }) =>
      onResolve({ filter: /./ }, ({ kind }) => (kind === 'dynamic-import' ? { external: true } : undefined)),
  };
  // A test helper's parts that need the test runner are not used.
  const skipRunner = {
    name: 'skip-test-runner',
    setup: ({ onResolve }) => onResolve({ filter: /^vitest$/ }, () => ({ external: true, sideEffects: false })),
  };
  try {
    const plugins = [skipLazy, skipRunner];
    await build({ ...NODE_BUNDLE, stdin: { contents, resolveDir: '.' }, outfile, plugins, ...options });
    return await import(pathToFileURL(outfile));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
