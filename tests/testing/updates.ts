import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { checkoutWith, commit, folderWith, git, write } from '../../adapters/git/testing/folders.ts';
import { createInProcessBus } from '../../adapters/in-process/bus.ts';
import { openSqliteStore } from '../../adapters/sqlite/store.ts';
import { programOf, pythonStatement, typescriptStatement } from '../../languages/testing/programs.ts';
import { startIngest } from '../../services/ingest/service.ts';
import { NO_REMOTES } from '../../services/ingest/testing/deployment.ts';
import { startParser } from '../../services/parser/service.ts';
import { createQuery } from '../../services/query/service.ts';

const pick = fc.constantFrom;
const typescriptPath = pick('x.ts', 'y.ts', 'z.ts', 'z/index.ts');
const pythonPath = pick('x.py', 'y.py', 'p/__init__.py', 'p/z.py');

const step = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(pick('edit'), typescriptPath, programOf(typescriptStatement)) },
  { weight: 4, arbitrary: fc.tuple(pick('edit'), pythonPath, programOf(pythonStatement)) },
  { weight: 1, arbitrary: fc.tuple(pick('edit'), pick('.gitignore', '.codeatlasignore'), pick('', 'y.*', 'z/')) },
  { weight: 1, arbitrary: fc.tuple(pick('rename'), typescriptPath, typescriptPath) },
  { weight: 1, arbitrary: fc.tuple(pick('rename'), pythonPath, pythonPath) },
  { weight: 1, arbitrary: fc.tuple(pick('delete'), fc.oneof(typescriptPath, pythonPath, pick('p', 'z'))) },
  { weight: 2, arbitrary: fc.tuple(pick('switch'), pick('main', 'left', 'right')) },
);

const STEPS = {
  edit: (root, path, text) => write(root, { [path]: text }),
  delete: (root, path) => rmSync(join(root, path), { recursive: true, force: true }),
  rename(root, from, to) {
    mkdirSync(dirname(join(root, to)), { recursive: true });
    if (existsSync(join(root, from))) renameSync(join(root, from), join(root, to));
  },
  switch(root, branch) {
    commit(root);
    git(root, 'checkout', '-q', '--force', ...(git(root, 'branch', '--list', branch) ? [] : ['-b']), branch);
  },
};

/** After each of a seeded series of edits, renames, deletions and branch switches, the store equals a fresh index. */
export async function checkUpdates(store, steps: number) {
  const parserBus = createInProcessBus();
  const parser = await startParser({ bus: parserBus });
  const updated = await serve(store, parserBus, 'auto');
  const freshStore = await openSqliteStore(folderWith());
  const fresh = await serve(freshStore, parserBus, 'off');
  const root = checkoutWith({ 'README.md': '# Steps' });
  let mostCalls = 0;
  try {
    for (const [index, [action, ...details]] of fc.sample(step, { seed: 11, numRuns: steps }).entries()) {
      STEPS[action](root, ...details);
      await fresh.call('index_repository', { path: root, force: true }, {});
      const picture = await pictureOf(updated.call, root);
      expect(picture, `step ${index}: ${action} ${details[0]}`).toEqual(await pictureOf(fresh.call, root));
      mostCalls = Math.max(mostCalls, picture.graph.filter((row) => row.includes('"CALLS"')).length);
    }
  } finally {
    for (const part of [updated, fresh, freshStore, parser]) await part.close();
  }
  expect(mostCalls).toBeGreaterThan(5);
}

async function serve(store, parserBus, watch) {
  const bus = createInProcessBus();
  await bus.serve('parser.parse', (jobs) => parserBus.request('parser.parse', jobs));
  const ingest = await startIngest({ bus, store, watch, remotes: NO_REMOTES });
  return { call: createQuery({ bus, store }), close: () => ingest.close() };
}

async function pictureOf(call, folder) {
  const ask = (name, input) => call(name, { budget: 100_000, ...input }, { folder });
  const { rows } = await ask('export_graph', {});
  const { generation: _generation, indexed_at: _time, ...status } = await ask('get_status', {});
  const { hits } = await ask('query_codebase', { query: 'run go return', top_k: 30 });
  return { graph: rows.map((row) => JSON.stringify(row)), status, hits };
}
