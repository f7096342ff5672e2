import { afterEach, describe, expect, test } from 'vitest';
import { operationNamed } from '../contracts/operations/registry.ts';
import { repositoryPaths } from '../graph/answers/context.ts';
import { indexedRepository } from '../services/query/testing/indexed-repository.ts';
import { SHOP } from './testing/folders.ts';

const shop = indexedRepository({
  ...SHOP,
  'src/deep/fee.ts':
    "import { addTax } from '../price.ts';\n\n/** @deprecated */\nexport const fee = () => addTax(1);\n",
  'src/deep/use.ts': "import { fee } from './fee.ts';\n\nexport function use() {\n  // TODO\n  return fee();\n}\n",
  'src/deep/requirements.txt': 'flask==3.0.0\n',
  'skills/late/SKILL.md': '---\nname: late\ndescription: Money\n---\nRound late.\n',
  'skills/late/more/why.md': 'Errors add up.\n',
  CODEOWNERS: '/src/deep/ @fees\n',
});
afterEach(() => shop.reset());

const filesWithFee = async () => (await shop.text('search_text', { pattern: 'fee' })).match(/^src\S+\.ts/gm) ?? [];

describe('a file that keeps code out', () => {
  test.each([
    ['.codeatlasignore', 'src\\deep\\\r\n'],
    ['.codeatlasignore', '.\\src\\deep\\*.ts'],
    ['.codeatlasignore', Buffer.from('# café\n./src/deep\n', 'latin1')],
    ['codeatlas.yaml', 'exclude: src\\deep\\*.ts'],
  ])('%s holds with %j', async (name, content) => {
    expect(await filesWithFee()).not.toEqual([]);
    shop.write({ [name]: content });
    expect(await filesWithFee()).toEqual([]);
  });

  test.each([
    ['codeatlas.yml', 'models: off', 'rename it to codeatlas.yaml'],
    ['CodeAtlas.yaml', 'models: off', 'rename it to codeatlas.yaml'],
    ['src/.CodeatlasIgnore.txt', 'deep', 'rename it to .codeatlasignore'],
    ['.codeatlasignore', Buffer.from('a\ncafé', 'latin1'), '.codeatlasignore is not UTF-8 in line 2'],
    ['codeatlas.yaml', Buffer.from('exclude: café', 'latin1'), 'codeatlas.yaml is not UTF-8 in line 1'],
  ])('%s is never passed over: %j', async (name, content, cause) => {
    shop.write({ [name]: content });
    await expect(shop.call('index_repository', { path: shop.root })).rejects.toThrow(cause);
  });
});

test('settings in UTF-16 do not count as opting out of models', async () => {
  shop.write({ 'codeatlas.yaml': Buffer.from('\uFEFFmodels: on\r\n', 'utf16le') });
  expect(await shop.text('summarize', { estimate: true })).toContain('To summarize');
});

test('a ledger under another name fails the gate', async () => {
  shop.write({ 'docs/Feature_Ledger.json': '{ "features": [] }' });
  expect(await shop.text('run_sentinel')).toMatch(/Gate FAILED[^]*must be named docs\/feature_ledger\.json/);
});

test.each([
  ['package.json', true],
  ['pyproject.toml', false],
  ['tests/fixtures/package.json', false],
])('an answer about a script names a broken %s: %s', async (path, isNamed) => {
  shop.write({ [path]: '```\n{}\n```' });
  expect((await shop.text('who_calls', { function: 'addTax' })).includes(path)).toBe(isNamed);
});

const [FOLDER, FILE, SYMBOL] = ['src/deep', 'src/deep/fee.ts', 'src/deep/fee.ts::fee'];
const GLOB = 'src/deep/*.ts';
const diff = `--- a/src/price.ts\n+++ b/src/price.ts\n@@ -4 +4 @@\n-}\n+};\n`;

test.each([
  ['query_codebase', { query: 'fee', path: FOLDER }],
  ['query_codebase', { query: FILE }],
  ['get_source', { path: FILE }],
  ['get_source', { ids: [SYMBOL] }],
  ['get_file_summary', { path: `./${FOLDER}/` }],
  ['who_calls', { function: SYMBOL }],
  ['find_references', { target: `${FILE}:4` }],
  ['who_imports', { path: 'deep/fee.ts' }],
  ['get_impact', { target: FILE }],
  ['get_impact', { diff }],
  ['get_related', { target: 'src/deep/use.ts::use', to: SYMBOL }],
  ['search_text', { pattern: 'fee', path: GLOB }],
  ['search_text', { pattern: 'fee', path: '**/deep/*.ts' }],
  ['search_structure', { pattern: 'addTax($A)', path: GLOB }],
  ['list_files', { path: FOLDER }],
  ['get_node', { id: SYMBOL }],
  ['get_source_links', { path: FILE }],
  ['get_api_surface', { path: FOLDER }],
  ['find_consumers', { target: SYMBOL }],
  ['get_history', { target: FILE }],
  ['get_owner', { target: FILE }],
  ['get_architecture', { part: FOLDER }],
  ['get_feature_trace', { feature: FOLDER }],
  ['get_feature_trace', { feature: SYMBOL }],
  ['analyze_graph', { analysis: 'pagerank', target: FOLDER }],
  ['list_features', { within: FOLDER }],
  ['get_project_graph', { level: 'module', within: FOLDER }],
  ['get_relation', { from: FILE, to: 'src/price.ts' }],
  ['get_map', { level: 'module', within: FOLDER }],
  ['get_map_edge', { from: FILE, to: 'src/price.ts', level: 'module' }],
  ['locate_on_map', { ids: [SYMBOL], level: 'module' }],
  ['generate_docs', { focus: FILE }],
  ['list_deprecations', { path: FOLDER }],
  ['list_annotations', { target: FILE }],
  ['get_decisions', { target: FILE }],
  ['start_integration_walk', { from: 'shop//src/cart.ts', to: 'shop//src/price.ts' }],
  ['bootstrap_client', { service: 'shop//src/cart.ts' }],
  ['ask_codebase', { question: `Who imports ${FILE}?` }],
  ['get_rules', { path: 'src/deep/new.ts' }],
  ['get_pattern_evidence', { near: FILE, query: 'addTax' }],
  ['get_review', { feature: FILE }],
  ['review_exact_flow', { feature: SYMBOL }],
  ['get_suggestions', { feature: FILE }],
  ['check_alignment', { goal: 'Tidy src/price.ts', diff }],
  ['review_change', { diff }],
  ['list_findings', { path: FOLDER }],
  ['get_test_evidence', { target: FILE }],
  ['get_asset', { asset: 'late', file: 'more/why.md' }],
  ['export_task_prompt', { task: `Tidy ${FILE}` }],
  ['migrate_consumers', { target: SYMBOL, new_name: 'charge' }],
  ['export_sbom', { path: FOLDER }],
])('%s answers alike with Windows separators: %j', async (name, input) => {
  const typed = JSON.parse(JSON.stringify(input).replace(/(?<!\/)\/(?!\/)/g, '\\\\'));
  const { render, missed } = operationNamed(name);
  const answerTo = async (each) => {
    const output = await shop.call(name, each);
    expect(missed?.(output)).toBeFalsy();
    return render(output)
      .replace(/\\+/g, '/')
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z|[\da-f-]{8,}/g, '*');
  };
  expect(await answerTo(typed)).toBe(await answerTo(input));
});

test.each([
  ['C:\\work\\shop\\src\\a.ts', ['src/a.ts']],
  ['c:/Work/SHOP/src/A.ts', ['src/A.ts']],
  ['..\\a.ts', ['a.ts']],
  ['D:\\work\\shop\\a.ts', []],
  ['C:\\work\\shopping\\a.ts', []],
])('on a drive, %s means %j', (typed, paths) => {
  expect(repositoryPaths(typed, 'C:\\work\\shop', 'c:\\work\\shop\\src')).toEqual(paths);
});
