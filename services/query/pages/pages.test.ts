import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { generateDocs } from '../../../contracts/operations/pages/generate-docs.ts';
import { isPagePath } from '../../../contracts/pages.ts';
import { indexedRepository } from '../testing/indexed-repository.ts';
import { pagePaths } from './page-names.ts';
import { branchesIn } from './ranking/routines.ts';
import { code, plain } from './render/markdown.ts';
import { flowchart } from './render/mermaid.ts';

const branches = (count) => Array.from({ length: count }, (_, at) => `  if (n === ${at}) return ${at};\n`).join('');
const ORDER = `import { addTax } from '../tax/vat.ts';
/** Prices an order. <img src=x> */
export function priceOrder(n: number): number {
${branches(32)}  return addTax(n);
}
`;
const COPY = (name) => `export function ${name}(n: number) {\n${branches(10)}}\n`;
const many = Array.from({ length: 45 }, (_, at) => [
  `src/area${at}/part.ts`,
  `import { addTax } from '../tax/vat.ts';\n// @memory:feature:Thing ${at}\nexport const part${at} = () => addTax(${at});\n`,
]);
const shop = indexedRepository({
  'package.json': '{"name": "shop", "description": "Sells things to people"}',
  'src/orders/order.ts': ORDER,
  'src/orders/checkout.ts': "import { priceOrder } from './order.ts';\nexport const checkout = () => priceOrder(1);\n",
  'src/tax/vat.ts': "import '../mail/receipt.ts';\nexport function addTax(net: number) {\n  return net * 1.2;\n}\n",
  'src/mail/receipt.ts': `import '../tax/vat.ts';\n${COPY('sendReceipt')}`,
  'src/stock/warehouse.ts': COPY('reserveStock'),
  'tests/vat.test.ts': `import { addTax } from '../src/tax/vat.ts';\n${'addTax(1);\n'.repeat(30)}`,
  'examples/demo.ts': '// @memory:feature:Showcase\nexport const demo = 1;\n',
  ...Object.fromEntries(many),
});

async function docs(input) {
  const { files, result, page } = await shop.json('generate_docs', { budget: 1_000_000, ...input });
  expect(page.next_offset).toBeUndefined();
  return { result, pages: Object.fromEntries(files.map(({ path, text }) => [path, text])) };
}

let usual;
beforeAll(async () => {
  for (let round = 1; round <= 6; round++) {
    const edit = `// ${round}\n`;
    shop.write({ 'src/orders/order.ts': ORDER + edit, 'src/stock/warehouse.ts': COPY('reserveStock') + edit });
    shop.git('commit', '-qam', `round ${round}`);
  }
  usual = await docs();
});

test('business logic and risks are ranked, each with its evidence and place', () => {
  const { business_logic, risks } = usual.result;
  expect(business_logic[0]).toMatchObject({ id: 'src/orders/order.ts::priceOrder', line: 3, score: 1 });
  expect(business_logic[0].evidence).toEqual([
    { text: '32 branches', path: 'src/orders/order.ts', line: 3 },
    { text: 'calls 1 other', path: 'src/orders/order.ts', line: 3 },
    { text: '1 caller', path: 'src/orders/checkout.ts', line: 2 },
  ]);
  const places = risks.map(
    ({ kind, evidence }) => `${kind} ${evidence.map((at) => `${at.path}:${at.line}`).join(' ')}`,
  );
  expect(places.sort()).toEqual([
    'complex_function src/orders/order.ts:3 src/orders/checkout.ts:2',
    'duplicate src/mail/receipt.ts:2 src/stock/warehouse.ts:1',
    'hidden_coupling src/orders/order.ts:1 src/stock/warehouse.ts:1',
    'hot_spot src/orders/order.ts:1 src/orders/order.ts:3',
    'import_cycle src/mail/receipt.ts:1 src/tax/vat.ts:1',
    'no_direct_test src/orders/order.ts:1',
  ]);
  expect(JSON.parse(usual.pages['context.json'])).toEqual(usual.result);
});

test('the overview stays short, and every link leads to a page of the set', async () => {
  const full = await docs({ full: true });
  const modules = ({ pages }) => Object.keys(pages).filter((path) => path.startsWith('modules/')).length;
  expect([modules(usual), modules(full)]).toEqual([20, 50]);
  for (const { pages } of [usual, full]) {
    expect(pages['CONTEXT.md'].split('\n').length).toBeLessThanOrEqual(300);
    expect(pages['CONTEXT.md']).toContain('Prices an order.');
    expect(pages['CONTEXT.md']).toContain('And 33 more');
    const targets = Object.values(pages).flatMap((text) => [...text.matchAll(/\]\((?:\.\.\/)?([^)]+)\)/g)]);
    expect(targets.length).toBeGreaterThan(50);
    expect(targets.map(([, target]) => target).filter((target) => !pages[target])).toEqual([]);
  }
});

test.each([
  [{ focus: 'reserve stock' }, 'src/stock/warehouse.ts::reserveStock'],
  [
    { issue: 'It crashes\n\n    at Object.<anonymous> (/app/src/mail/receipt.ts:3:1)' },
    'src/mail/receipt.ts::sendReceipt',
  ],
  [{ issue: 'Wrong result\n\n```\nreserveStock(3)\n```' }, 'src/stock/warehouse.ts::reserveStock'],
])('%j steers the ranking', async (input, id) => {
  const { result } = await docs(input);
  expect([result.files[0].path, result.business_logic[0].id]).toEqual([id.split('::')[0], id]);
});

test.each(['zeppelin', '???'])('the focus %s matches nothing, and says so', async (focus) => {
  const { result, pages } = await docs({ focus });
  expect(result.files).toEqual(usual.result.files);
  expect(pages['CONTEXT.md']).toContain('so the ranking is the general one');
});

test('signatures fit their budget and hold no body', async () => {
  const { pages } = await docs({ tokens: 500, file: 'SIGNATURES.md' });
  expect(Object.keys(pages)).toEqual(['SIGNATURES.md']);
  expect(Buffer.byteLength(pages['SIGNATURES.md'])).toBeLessThanOrEqual(1500);
  expect(pages['SIGNATURES.md']).toMatch(/^3: .*priceOrder\(n: number\): number$/m);
  expect(usual.pages['SIGNATURES.md']).not.toContain('return');
  await expect(docs({ file: 'README.md' })).rejects.toThrow('No page is named "README.md"');
});

test('pages within a budget add up to the same set', async () => {
  const pages = {};
  for (let offset = 0; offset !== undefined;) {
    const answer = await shop.json('generate_docs', { offset, budget: 20_000 });
    expect(Buffer.byteLength(generateDocs.render(answer))).toBeLessThanOrEqual(20_000);
    for (const { path, text } of answer.files) pages[path] = (pages[path] ?? '') + text;
    offset = answer.page.next_offset;
  }
  expect(pages).toEqual(usual.pages);
});

test.each([
  ['a.ts', 'if (a) b(); // if\nconst s = "if for", t = `while`;\np.catch(x); c ? d : e; f?.g ?? h', 2],
  ['a.py', '"""if\nfor"""\nif a:  # for\n    [x for x in y]\nelif b: case = 1', 3],
])('branches in %s leave out comments and strings', (path, source, count) => {
  expect(branchesIn(path, source)).toBe(count);
});

test('text stays text', () => {
  expect(plain('<b>*a*</b> [x](y) snake_case _x\n# `k` https://e.test/a')).toBe(
    '\\<b\\>\\*a\\*\\</b\\> \\[x\\](y) snake_case \\_x \\# `k` `https://e.test/a`',
  );
  expect(code('a`b\n')).toBe('`` a`b\uFFFD ``');
  expect(flowchart([{ from: 'a"] --> x', to: 'direction TB' }], (id) => id).slice(2, -1)).toEqual([
    '  n0["a#34;#93; --#62; x"]',
    '  n1["direction#32;TB"]',
    '  n0 --> n1',
  ]);
});

test('any ids get distinct and safe page names', () => {
  const odd = fc.constantFrom('../x', 'con.ts', 'a/b', 'a-b', 'A/B', '名前', '.', 'x'.repeat(300));
  fc.assert(
    fc.property(fc.uniqueArray(fc.oneof(odd, fc.string())), (ids) => {
      const paths = [...pagePaths('modules', ids).values()];
      return new Set(paths).size === ids.length && paths.every(isPagePath);
    }),
    { seed: 1 },
  );
});
