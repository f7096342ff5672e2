import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { OPERATIONS } from '../../contracts/operations/registry.ts';
import { SHOP } from '../../services/query/testing/shop.ts';
import { checkoutWith, folderWith, write } from '../git/testing/folders.ts';
import { openSqliteStore } from '../sqlite/store.ts';
import { servicesOn } from './testing/deployment.ts';
import { openForTest } from './testing/server.ts';

// A new server plans each query on first use, which is slow on a busy machine.
vi.setConfig({ testTimeout: 240_000 });

const QUESTIONS: [string, object?][] = [
  ['index_repository'],
  ['export_graph', { budget: 1_000_000 }],
  ['query_codebase', { query: 'format a price in cents', explain: true }],
  ['query_codebase', { query: 'Store' }],
  ['query_codebase', { query: 'where orders are kept: +save* OR "disk" AND build:(x)' }],
  ['get_source', { path: 'web/cart.ts' }],
  ['get_source', { ids: ['api/stores.py::DiskStore.save'] }],
  ['get_file_summary', { path: '.' }],
  ['get_file_summary', { path: 'web/cart.ts' }],
  ['who_calls', { function: 'formatPrice' }],
  ['who_calls', { function: 'Store.save' }],
  ['who_calls', { function: 'render' }],
  ['who_calls', { function: 'formatPrise' }],
  ['find_references', { target: 'parsePrice' }],
  ['find_references', { target: 'TAX_RATE' }],
  ['who_imports', { path: 'web/money.ts' }],
  ['who_imports', { path: 'react' }],
  ['get_impact', { target: 'formatPrice' }],
  ['get_impact', { base: 'HEAD' }],
  ['get_related', { target: 'CachedStore', depth: 3 }],
  ['get_related', { target: 'web/page.ts::render', to: 'formatPrice' }],
  ['search_text', { pattern: 'PRICE', ignore_case: true }],
  ['search_text', { pattern: 'save\\(\\w+', regex: true }],
  ['get_architecture'],
  ['get_feature_trace', { feature: 'formatPrice' }],
  ['analyze_graph', { analysis: 'pagerank' }],
  ['list_features'],
  ['get_project_graph', { level: 'module' }],
  ['get_relation', { from: 'web/cart.ts', to: 'web/money.ts' }],
  ['find_consumers', { target: 'npm:react' }],
  ['search_symbols', { name: 'format_price' }],
  ['get_api_surface'],
  ['list_deprecations'],
  ['list_files', { path: '.' }],
  ['get_node', { id: 'web/cart.ts' }],
  ['get_source_links', { path: 'web/cart.ts' }],
  ['get_map', { level: 'module' }],
  ['get_map_edge', { from: 'web/page.ts', to: 'web/cart.ts', level: 'module' }],
  ['locate_on_map', { ids: ['web/cart.ts'], level: 'module' }],
  ['list_repos'],
  ['get_status'],
  ['switch_project', { path: 'shop' }],
];

test('the questions about a graph are answered alike on both stores, through edits, renames and deletions', async () => {
  const root = checkoutWith(
    { ...SHOP, 'docs/prices.md': '# Prices\n\nA price is in cents.\n', 'web/broken.ts': 'function (' },
    'shop',
  );
  const sqlite = await openSqliteStore(folderWith());
  onTestFinished(() => sqlite.close());
  const deployments = [await servicesOn(sqlite, root), await servicesOn(await openForTest(), root)];
  const asked = new Set<string>();
  const compare = async (name: string, input?: object) => {
    asked.add(name);
    const [local, platform] = await Promise.all(deployments.map((call) => call(name, input)));
    const timeless = (answer: unknown) =>
      JSON.parse(JSON.stringify(answer).replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'now'));
    expect(timeless(platform), `${name} ${JSON.stringify(input)}`).toEqual(timeless(local));
    return JSON.stringify(local);
  };

  const changes = [
    () => {},
    () =>
      write(root, {
        'web/money.ts': `\n\n${SHOP['web/money.ts'].replace('parsePrice', 'readPrice')}`,
        'web/missing.ts': 'export const gone = 1;\n',
      }),
    () => renameSync(join(root, 'api/stores.py'), join(root, 'api/storage.py')),
    () => ['web/money.ts', 'docs'].forEach((path) => rmSync(join(root, path), { recursive: true })),
    () => write(root, SHOP),
  ];
  const exports = new Set<string>();
  for (const change of changes) {
    change();
    for (const [name, input] of QUESTIONS) {
      const answer = await compare(name, input);
      if (name === 'export_graph') exports.add(answer);
    }
  }
  expect(exports.size).toBe(changes.length);
  await compare('remove_repo', { repo: 'shop' });
  await compare('list_repos');

  // The other sets rest on these reads and on records, and tests/platform/parity asks each of them once.
  const unasked = OPERATIONS.filter(
    ({ name, service, scope, toolset }) =>
      service === 'query' && scope === 'read' && ['core', 'graph', 'features'].includes(toolset) && !asked.has(name),
  );
  expect(unasked.map(({ name }) => name)).toEqual([]);
});
