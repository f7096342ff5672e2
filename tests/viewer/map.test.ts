import { expect, test } from 'vitest';
import { commitAll, repositoryWith, writeFiles } from '../testing/folders.ts';
import { viewerOf } from './testing/viewer.ts';

const rules = Array.from({ length: 20 }, (_, n) => [
  `src/rules/rule${n}.ts`,
  `import { addTax } from '../tax/tax.ts';\n${'\n'.repeat(n)}export const rule${n} = () => addTax(${n});\n`,
]);
const shop = repositoryWith({
  'package.json': '{ "name": "shop" }',
  'src/cart/cart.ts': `import { addTax } from '../tax/tax.ts';
import { net } from './net.ts';

export function total(): number {
  return addTax(net()); // <b>gross</b>
}
`,
  'src/cart/net.ts': 'export function net(): number {\n  return 1;\n}\n',
  'src/cart/refund.ts': '// @memory:feature:Refunds\nexport function refund(): void {}\n',
  'src/tax/tax.ts': `import { z } from 'zod';\n\nexport const addTax = (net: number) => z.number().parse(net);\n`,
  ...Object.fromEntries(rules),
});
for (const n of [1, 2, 3]) {
  writeFiles(shop, { 'src/cart/limits.ts': `// ${n}\n`, 'src/tax/rates.ts': `// ${n}\n` });
  commitAll(shop);
}
const till = repositoryWith({ 'src/till.ts': `import { total } from 'shop/src/cart/cart.ts';\n\ntotal();\n` }, 'till');
const viewer = viewerOf(shop, { prepare: (product) => product.output('index', till) });

const [CART, TAX] = ['component:src/cart/', 'component:src/tax/'];
const card = (id) => viewer.page.locator(`[data-node="${id}"]`);
const shown = (level) => viewer.page.locator(`[data-shown=${level}]`).waitFor();
const button = (name, within = viewer.page) => within.getByRole('button', { name, exact: typeof name === 'string' });
const panel = (name) => viewer.page.getByRole('complementary', { name });

test('double clicks descend to the source, arrow keys climb back with the selection, and Back returns', async () => {
  const page = await viewer.open('/');
  await card(CART).dblclick();
  await card('feature:refunds').getByRole('img', { name: 'Declared in code' }).waitFor();
  await card('feature:src/cart/').dblclick();
  await card('src/cart/cart.ts').dblclick();
  await card('src/cart/cart.ts::total').dblclick();
  await page.getByText('// <b>gross</b>').waitFor();
  await viewer.checkAccessibility();

  for (const level of ['function', 'module', 'feature', 'component']) {
    await viewer.navigating(() => page.keyboard.press('ArrowLeft'));
    await shown(level);
  }
  expect(await page.locator('[data-node][data-carried]').getAttribute('data-node')).toBe(CART);
  await button('total', page.getByRole('navigation', { name: 'Breadcrumb' })).waitFor();
  await page.goBack();
  await shown('feature');
  await page.getByRole('slider', { name: 'Resolution' }).press('End');
  await page.getByText('// <b>gross</b>').waitFor();
});

test('an edge gives its lines to the keyboard, and what is folded can be brought out', async () => {
  const page = await viewer.open('/');
  await button(/^Cart to Tax: 1 call/).press('Enter');
  await panel('Evidence').getByRole('link', { name: 'cart/cart.ts:5' }).waitFor();
  await panel('Evidence').getByText('return addTax(net());').waitFor();
  await viewer.checkAccessibility();
  await page.keyboard.press('Escape');
  await panel('Evidence').waitFor({ state: 'detached' });

  await card('component:src/rules/').dblclick();
  await card('/more/inside').getByText('5 more').click();
  await button(/rule0\.ts/, panel('5 more')).click();
  await card('src/rules/rule0.ts').waitFor();
  await page.getByRole('switch', { name: 'Agent view' }).click();
  await card('src/rules/rule1.ts').getByText('src/rules/rule1.ts').waitFor();
  await button('What an agent reads').click();
  await panel('What an agent reads')
    .getByText(/20 nodes/)
    .waitFor();
});

test('packages, churn and impact lie over the map', async () => {
  const page = await viewer.open('/');
  await button('Packages').click();
  await card('/package/npm:zod').waitFor();
  await button('Churn').click();
  await button(/^Cart changes with Tax/).press('Enter');
  await panel('Evidence').getByText('Together in 3 commits').waitFor();
  await button('Impact').click();
  await card(TAX).press('Enter');
  await card(CART).getByText('direct').waitFor();
  await page.getByRole('complementary', { name: 'Inspector' }).waitFor();
});

test('a new file leaves the other cards where they were', async () => {
  const page = await viewer.open('/?level=module&within=feature:src/cart/');
  await shown('module');
  const order = () =>
    page.locator('[data-place=inside]').evaluateAll((cards) => cards.map(({ dataset }) => dataset.node));
  const before = await order();
  writeFiles(shop, { 'src/cart/gift.ts': `import { net } from './net.ts';\n\nexport const gift = () => net();\n` });
  await card('src/cart/gift.ts').waitFor();
  expect((await order()).filter((id) => before.includes(id))).toEqual(before);
});

test('the grouping is renamed, merged, moved, added to, undone and reset', async () => {
  const page = await viewer.open('/?level=component&edit=true');
  const dialog = page.getByRole('dialog');
  async function edit(ids, action, answer) {
    for (const id of ids) await card(id).click();
    await button(action).click();
    await answer?.();
    await dialog.locator('[type=submit]').click();
    await dialog.waitFor({ state: 'detached' });
  }
  await edit([TAX], 'Rename', () => dialog.getByLabel('Name').fill('Duties'));
  await card(TAX).getByRole('img', { name: 'Saved by' }).waitFor();
  await edit([CART, TAX], 'Merge');
  await card(TAX).waitFor({ state: 'detached' });
  await button('Undo').click();
  await card(TAX).getByText('Duties').waitFor();

  await viewer.open('/?level=module&within=feature:src/cart/&edit=true');
  await edit(['src/cart/net.ts'], 'Move to', () => dialog.getByRole('combobox').selectOption({ label: 'Tax' }));
  await card('src/tax/tax.ts').waitFor();
  await edit(['src/cart/net.ts'], 'New feature', () => dialog.getByLabel('Name').fill('Sums'));
  await card('feature:sums').waitFor();
  await edit([], 'Reset all', viewer.checkAccessibility);
  await card('feature:sums').waitFor({ state: 'detached' });
  expect((await viewer.call('get_map', {})).edited).toEqual([]);
});

test('above a repository lies the organisation, with the proof of its edges', async () => {
  const page = await viewer.open('/?level=system');
  await shown('system');
  await page.keyboard.press('ArrowLeft');
  await button(/^till to shop/).press('Enter');
  await panel('Evidence').getByRole('link', { name: 'src/till.ts:3' }).waitFor();
  await viewer.checkAccessibility();
  await card('till').dblclick();
  await card('src/till.ts').waitFor();
});
