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
