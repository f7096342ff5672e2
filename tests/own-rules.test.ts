import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { indexedRepository } from '../services/query/testing/indexed-repository.ts';
import { PROJECT } from './testing/folders.ts';

const PLANTED = [
  ['contracts-stand-alone', 'contracts/a.ts', 'yaml'],
  ['only-contracts-below', 'adapters/a.ts', '../languages/a.ts'],
  ['graph-knows-no-store', 'graph/a.ts', '../adapters/a.ts'],
  ['no-io-in-the-core', 'languages/a.ts', 'node:fs/promises'],
  ['services-stay-apart', 'services/parser/a.ts', '../query/a.ts'],
  ['services-see-interfaces', 'services/query/a.ts', '../../adapters/git/a.ts'],
  ['ingest-sees-only-git', 'services/ingest/a.ts', '../../adapters/a.ts'],
  ['the-viewer-asks-the-api', 'web/a.tsx', '../graph/a.ts'],
  ['only-the-gateway-knows-mcp', 'cli/a.ts', '@modelcontextprotocol/server'],
  ['no-test-code-in-source', 'cli/b.ts', './testing/a.ts'],
];

const { json } = indexedRepository({
  'codeatlas.yaml': readFileSync(join(PROJECT, 'codeatlas.yaml'), 'utf8'),
  ...Object.fromEntries(PLANTED.map(([, path, specifier]) => [path, `import '${specifier}';\n`])),
  'adapters/git/a.ts': '',
  'cli/testing/a.ts': '',
  'services/ingest/b.ts': "import '../../adapters/git/a.ts';\n",
  'graph/a.test.ts': "import '../cli/a.ts';\nimport 'node:fs';\n",
});

test("each of Codeatlas's own rules finds its planted violation, and nothing else", async () => {
  const { violations } = await json('get_rules', { budget: 50_000 });
  expect(violations.map(({ rule, path }) => [rule, path])).toEqual(PLANTED.map(([rule, path]) => [rule, path]));
});
