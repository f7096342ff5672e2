import { expect, test } from 'vitest';
import { repositoryWith, SHOP } from '../testing/folders.ts';
import { viewerOf } from './testing/viewer.ts';

const LONG = Array.from({ length: 10_000 }, (_, index) => `value${index + 1} = ${index + 1}`).join('\n');
const GUIDE = `# Guide

Prices are in [the price module](../src/price.ts). <img src=x onerror="document.title = 'run'">

![Diagram](https://pictures.example/a.png) and [a trap](javascript:alert(1)).

<script>document.title = 'run'</script>

Refunds take a week.
`;

const onTerminal = process.platform === 'linux';
const viewer = viewerOf(
  repositoryWith({
    ...SHOP,
    'src/plugin.js': '\uFEFF// <b>bold</b>\r\nexport function run(any) {\r\n  return any.total();\r\n}\r\n',
    'docs/guide.md': GUIDE,
    'tools/long.py': LONG,
    'tools/name.py': "import os\n\nNAME = os.environ['SHOP_NAME']\n",
    CODEOWNERS: '/src/ @shop/checkout\n',
    'codeatlas.yaml':
      'rules:\n  - id: no-prices\n    text: The cart knows no prices.\n    paths: src/cart.ts\n    forbid: src/price.ts\n',
  }),
  { onTerminal },
);
const inspector = () => viewer.page.getByRole('complementary', { name: 'Inspector' });
const section = (title) =>
  inspector().locator('section', { has: viewer.page.getByRole('heading', { name: title, exact: true }) });
const selected = () => expect.poll(() => viewer.keyInUrl('node'));

test('a selection follows to the next screen, however soon that comes', async () => {
  const page = await viewer.open('/code?node=src/cart.ts');
  const name = '[data-start="5"] a[data-node="src/price.ts::addTax"]';
  await page.locator(name).waitFor();
  // No timer can run between the two clicks, so the first has not reached the address.
  await page.evaluate(
    async (selectors) => {
      for (const selector of selectors) await document.querySelector(selector).click();
    },
    [name, 'nav a[href^="/features"]'],
  );
  await expect.poll(() => page.title()).toContain('Features');
  await selected().toBe('src/price.ts::addTax');
  await inspector().getByText('Adds the sales tax to a net price.').waitFor();
});

test('the tree opens a file by keyboard, a name leads to its definition, and Back returns', async () => {
  const page = await viewer.open('/code');
  await page.getByRole('treeitem', { name: 'src' }).waitFor();
  await page.getByRole('tree').press('s');
  await page.keyboard.press('ArrowRight');
  await page.getByRole('treeitem', { name: 'cart.ts' }).waitFor();
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await selected().toBe('src/cart.ts');

  const line = page.locator('[data-start="5"]');
  await line.locator('[style*="keyword"]', { hasText: 'return' }).waitFor();
  await line.getByRole('link', { name: 'addTax' }).click();
  await selected().toBe('src/price.ts::addTax');
  await inspector().getByText('Adds the sales tax to a net price.').waitFor();
  await page.getByRole('treeitem', { name: 'price.ts', selected: true }).waitFor();
  await viewer.navigating(() => page.keyboard.press('Escape'));
  await inspector().waitFor({ state: 'detached' });
  await page.getByRole('region', { name: 'src/price.ts' }).waitFor();

  await page.goBack();
  await page.getByRole('region', { name: 'src/cart.ts' }).waitFor();
  await expect.poll(() => viewer.keyInUrl('line')).toBe('5');
});

test('search ranks as it does for agents, and the inspector tells who calls, owns, rules and tests a hit', async () => {
  const page = await viewer.open('/code');
  await page.getByRole('tree').press('/');
  await page.getByRole('combobox').fill('total');
  const { hits } = await viewer.call('query_codebase', { query: 'total', top_k: 20 });
  await page.getByRole('option').first().waitFor();
  expect(await page.getByRole('option').locator('strong').allTextContents()).toEqual(
    hits.map(({ id }) => id.split(/::|\//).at(-1)),
  );
  await viewer.checkAccessibility();
  await page.getByRole('combobox').fill('Cart.total');
  await page.keyboard.press('Enter');
  await selected().toBe('src/cart.ts::Cart.total');

  await page.getByRole('tab', { name: 'Relations' }).click();
  expect(await section('Callers').innerText()).toMatch(/cart\.test\.ts:3/);
  expect(await section('Callers').innerText()).not.toMatch(/plugin/);
  expect(await section('Possible uses').innerText()).toMatch(/plugin\.js:3/);
  expect(await section('Calls').innerText()).toMatch(/addTax/);
  await page.getByRole('tab', { name: 'History' }).click();
  await section('Owner').getByText('@shop/checkout').waitFor();
  await section('Commits').getByText('Change').waitFor();
  await page.getByRole('tab', { name: 'Checks' }).click();
  await section('Rules of its file').getByText('Broken').waitFor();
  await section('Test files that reach it').getByText('cart.test.ts:3').waitFor();
});

test('selected text takes a note, which agents see until it is resolved', async () => {
  const page = await viewer.open('/code?node=src/price.ts&inspect=notes');
  await page.locator('[data-start="3"] [style*="keyword"]').first().click({ clickCount: 3 });
  await page.getByRole('main').getByRole('button', { name: 'Pin a note' }).click();
  await page.getByRole('textbox', { name: 'Note' }).fill('Is <b>20%</b> right everywhere?');
  await page.getByRole('radio', { name: 'Question' }).check();
  await viewer.checkAccessibility();
  if (onTerminal) {
    await page.getByRole('button', { name: 'Sign as me' }).click();
    await page.getByRole('textbox', { name: 'Code' }).fill(await viewer.newCode());
    await page.keyboard.press('Enter');
    await page.getByText("an agent's note").waitFor({ state: 'detached' });
  }
  await page.getByRole('button', { name: 'Pin note' }).click();
  await page.getByRole('button', { name: '1 note on line 3' }).waitFor();
  const { annotations } = await viewer.call('list_annotations', { target: 'src/price.ts' });
  expect(annotations).toMatchObject([
    { type: 'question', lines: { start: 3, end: 3 }, author: { kind: onTerminal ? 'person' : 'agent' } },
  ]);
  expect(await viewer.product.output('source', 'addTax')).toContain('right everywhere?');

  await inspector().getByText('Is <b>20%</b> right everywhere?').waitFor();
  await inspector().getByRole('button', { name: 'Resolve' }).click();
  await inspector().getByText('No open notes').waitFor();
  expect((await viewer.call('list_annotations', { target: 'src/price.ts' })).annotations).toEqual([]);
});

test('Markdown is rendered without its HTML or pictures, takes notes, and links into the repository', async () => {
  const page = await viewer.open('/code?node=docs/guide.md');
  const text = page.getByRole('region', { name: 'docs/guide.md' });
  await text.getByText('Refunds take a week.').click({ clickCount: 3 });
  expect(await text.locator('img, script, a[href^=javascript]').count()).toBe(0);
  await page.getByRole('button', { name: 'Pin a note' }).click();
  await page.getByRole('dialog').getByText('docs/guide.md:9', { exact: true }).waitFor();
  await page.keyboard.type('Two weeks now');
  await page.keyboard.press('Control+Enter');
  await text.getByRole('article').getByText('Two weeks now').waitFor();
  await viewer.checkAccessibility();
  await text.getByRole('link', { name: 'the price module' }).click();
  await selected().toBe('src/price.ts');
});

test('a long file opens at its line, and draws in full only what is near', async () => {
  const page = await viewer.open('/code?node=tools/long.py&line=9500');
  const line = page.locator('[data-start="9500"]');
  await line.getByRole('link', { name: 'value9500' }).waitFor();
  expect((await line.boundingBox()).y).toBeLessThan(400);
  expect(await page.locator('[data-start]').count()).toBeLessThan(500);
  expect(await page.getByRole('region', { name: 'tools/long.py' }).textContent()).toBe(`${LONG}\n`);
});

test('folders, features, outside packages and settings have an inspector too', async () => {
  const page = await viewer.open('/code?node=src');
  await inspector().getByText('4 files').waitFor();
  const { features } = await viewer.call('list_features', {});
  const views = { [features[0].id]: 'Parts', '/package/python:os': 'Imported by', '/ConfigKey/SHOP_NAME': 'Used by' };
  for (const [node, title] of Object.entries(views)) {
    await page.evaluate((search) => history.pushState(null, '', search), `?${new URLSearchParams({ node })}`);
    await section(title).getByRole('link').first().waitFor();
  }
});

test('a file with a byte order mark and CRLF stays text, and what is gone or unknown is said', async () => {
  const page = await viewer.open('/code?node=src/plugin.js');
  await page.locator('[data-start="2"]').getByRole('link', { name: 'run', exact: true }).waitFor();
  expect(await page.locator('[data-start="1"]').textContent()).toBe('// <b>bold</b>\n');
  await viewer.open('/code?node=src/price.ts::addTaxes');
  await page.getByRole('main').getByText('Nothing in the index is named').waitFor();
  viewer.allowError(/404/);
  await viewer.open('/code?repo=nowhere');
  await page.getByRole('alert').getByText('Unknown repository "nowhere"').first().waitFor();
});

test('the frame tells the state of the index, and keeps a chosen theme', async () => {
  const page = await viewer.open('/code?node=src/cart.ts::Cart&inspect=relations');
  await page.getByRole('button', { name: 'Up to date' }).click();
  await page.getByText('11 files').waitFor();
  await page.getByRole('button', { name: 'Theme' }).click();
  await page.getByRole('menuitemradio', { name: 'Dark' }).click();
  await page.reload();
  await section('Callers').waitFor();
  expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe('dark');
});
