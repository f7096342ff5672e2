import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { folderWith, PROJECT } from './testing/folders.ts';

function check(files) {
  const { status, stderr } = spawnSync(process.execPath, [`${PROJECT}/scripts/layering.mjs`, folderWith(files)], {
    encoding: 'utf8',
  });
  return {
    status,
    found: stderr
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split(': ', 2).join(' ')),
  };
}

test('each rule fails on an import that breaks it, however the import is written', () => {
  expect(
    check({
      'adapters/sqlite/store.ts': "export * from '../../graph/walk.ts';",
      'cli/main.ts': "import '@modelcontextprotocol/server';\nimport '../graph/testing/fake.ts';",
      'contracts/graph.ts': "import 'zod';\nimport type { Facts } from '../languages/facts.ts';",
      'graph/walk.ts': "export { readFile } from 'fs/promises';",
      'services/parser/pool.ts': "type Git = import('../../adapters/git/git.ts').Git;",
      'services/query/service.ts': "await import('../ingest/service.ts');",
      'web/features/map/map.tsx': "import '../../../graph/walk.ts';\nexport const map = <svg />;",
    }),
  ).toEqual({
    status: 1,
    found: [
      'adapters/sqlite/store.ts:1 only-contracts-below',
      'cli/main.ts:1 only-the-gateway-knows-mcp',
      'cli/main.ts:2 no-test-code-in-source',
      'contracts/graph.ts:2 contracts-stand-alone',
      'graph/walk.ts:1 no-io-in-the-core',
      'services/parser/pool.ts:1 services-see-interfaces',
      'services/query/service.ts:1 services-stay-apart',
      'web/features/map/map.tsx:1 the-viewer-asks-the-api',
    ],
  });
});

test('what the architecture allows passes', () => {
  expect(
    check({
      'cli/wiring.ts': "import '../adapters/sqlite/store.ts';\nimport '../services/query/service.ts';",
      'services/ingest/scan.ts': "import '../../adapters/git/git.ts';\nimport '../../languages/link.ts';",
      'services/query/http/server.ts': "import '../service.ts';\n// import '../../ingest/service.ts';",
      'services/query/service.test.ts': "import '../../adapters/sqlite/store.ts';",
    }),
  ).toEqual({ status: 0, found: [] });
});
