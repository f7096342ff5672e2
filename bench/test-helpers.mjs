// The tests' folders, servers and clients, for scripts that Vitest does not run.
import { join } from 'node:path';
import { importSource } from '../scripts/bundling.mjs';
import { buildConstants } from '../scripts/constants.mjs';

export const {
  advisory,
  ask,
  commitAll,
  createClient,
  folderWith,
  git,
  isTool,
  mcpOverHttp,
  onTerminal,
  operationNamed,
  OPERATIONS,
  productIn,
  repositoryWith,
  startEmbeddingServer,
  startModelServer,
  tearDown,
  writeFiles,
  zipOf,
} = await importSource(
  `export * from './tests/testing/folders.ts';
   export * from './tests/testing/product.ts';
   export { mcpOverHttp } from './tests/testing/platform.ts';
   export { startModelServer } from './services/summarizer/testing/model-server.ts';
   export { startEmbeddingServer } from './services/summarizer/embeddings/testing/embedding-server.ts';
   export { advisory, zipOf } from './services/sentinel/dependencies/testing/osv.ts';
   export { createClient } from './client/index.ts';
   export { isTool } from './contracts/operation.ts';
   export { operationNamed, OPERATIONS } from './contracts/operations/registry.ts';
   export { tearDown } from './bench/runner-hooks.mjs';`,
  {
    plugins: [],
    alias: { vitest: './bench/runner-hooks.mjs' },
    define: {
      ...buildConstants(),
      'import.meta.dirname': JSON.stringify(join(import.meta.dirname, '../tests/testing')),
    },
  },
);
