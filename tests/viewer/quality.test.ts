import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { repositoryWith, SHOP, writeFiles } from '../testing/folders.ts';
import { ask } from '../testing/product.ts';
import { viewerOf } from './testing/viewer.ts';

const shop = repositoryWith({
  ...SHOP,
  'src/login.ts':
    '// <b>Sessions</b>\nexport function verifyPassword(password: string): boolean {\n  return true;\n}\n',
  'src/refund.ts': "export function refund(): void {\n  throw new Error('not implemented');\n}\n",
});
const onTerminal = process.platform === 'linux';
const viewer = viewerOf(shop, { onTerminal });
const button = (name) => viewer.page.getByRole('button', { name, exact: true });
const row = (name) => viewer.page.getByRole('row', { name });
const panel = (name) => viewer.page.getByRole('complementary', { name });

let connection;
const agent = async (name, input) => {
  connection ??= viewer.product.mcp('--toolsets', 'core,quality');
  return ask(await connection, name, input);
};

async function exported(format) {
  await button('Export').click();
  const [download] = await Promise.all([
    viewer.page.waitForEvent('download'),
    viewer.page.getByRole('menuitem', { name: format }).click(),
  ]);
  return readFileSync(await download.path(), 'utf8');
}

test("the review rolls up its verdicts, opens a feature's gaps and fidelity, and ranks suggestions", async () => {
  const { reviews } = await viewer.call('get_review', {});
  const page = await viewer.open('/review');
  await page.getByText('Of 1 feature: 1 partial').waitFor();
  await viewer.screenshot('review');
  await viewer.navigating(() => page.getByRole('radio', { name: 'Drift' }).click());
  await page.getByText('No feature has this verdict').waitFor();
  await page.goBack();
  await row(/Partial/)
    .getByText(reviews[0].feature.name, { exact: true })
    .click();
  await panel('Inspector').getByRole('table', { name: 'Fidelity' }).waitFor();
  await panel('Inspector').getByRole('link', { name: 'login.ts:2' }).first().waitFor();
  await viewer.checkAccessibility();

  await page.getByRole('tab', { name: 'Suggestions' }).click();
  const { suggestions } = await viewer.call('get_suggestions', {});
  const items = page.getByRole('list', { name: 'Suggestions' }).getByRole('listitem');
  await items.first().waitFor();
  expect(await items.allInnerTexts()).toEqual(
    suggestions.map(({ title }) => expect.stringContaining(title.replaceAll('`', ''))),
  );
});

test.runIf(onTerminal)(
  'a finding is inspected, judged false with a reason, and exported; a scan reopens a false claim',
  async () => {
    const page = await viewer.open('/sentinel');
    await page.getByRole('heading', { name: 'The gate fails' }).waitFor();
    await page.getByRole('button', { name: /Not checked: .*workflow commands/ }).click();
    await page.getByRole('list', { name: 'Checks' }).getByText('Not checked').first().waitFor();
    await viewer.checkAccessibility();
    await page.getByLabel('Severity').selectOption('critical');
    await row(/refund/).waitFor({ state: 'detached' });
    await row(/verifyPassword.*Fails the gate/).click();
    await panel('Finding').getByText('<b>Sessions</b>').waitFor();
    expect(await page.locator('[data-marked]').innerText()).toContain('function verifyPassword');
    await viewer.screenshot('finding');
    await viewer.checkAccessibility();

    await button('Change the status').click();
    await page.getByLabel('New status').selectOption('false_positive');
    await button('Save').click();
    await page.getByText('A false positive needs a reason').waitFor();
    await page.getByLabel('Reason').fill('Only the demo uses it');
    await button('Save').click();
    await page.getByLabel('Code').fill(await viewer.newCode());
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'The gate passes' }).waitFor();
    await panel('Finding').getByText('Only the demo uses it').waitFor();

    await page.getByLabel('Severity').selectOption('');
    await page.getByLabel('File or folder').fill('src/refund.ts');
    await page.keyboard.press('Enter');
    await row(/refund/).click();
    await panel('Finding').getByRole('link', { name: 'refund', exact: true }).click();
    await panel('Inspector').waitFor();
    await page.keyboard.press('Escape');
    await panel('Finding').getByRole('link', { name: 'src/refund.ts:1' }).waitFor();
    expect(JSON.parse(await exported('JSON')).findings.map(({ check }) => check)).toEqual(['stub']);
    await button('Change the status').click();
    await page.getByLabel('New status').selectOption('resolved');
    await button('Save').click();
    await page.getByText('No finding matches these filters').waitFor();
    await button('Scan now').click();
    await page.getByText(/The scan has ended/).waitFor();
    await row(/refund/).waitFor();

    await page.getByLabel('File or folder').fill('');
    await page.keyboard.press('Enter');
    await row(/cart.test.ts/).waitFor();
    expect(await exported('Markdown')).toMatch(/^# Sentinel findings[^]*refund/);
    const [{ results }] = JSON.parse(await exported('SARIF')).runs;
    expect(results.flatMap(({ suppressions = [] }) => suppressions)).toMatchObject([
      { justification: 'Only the demo uses it' },
    ]);
  },
);

test("an agent's check of alignment appears as it is made, and its problems lead to their lines", async () => {
  const page = await viewer.open('/alignment');
  await page.getByText('No checks yet').waitFor();
  await agent('declare_intent', { goal: 'Give addTax a rate' });
  writeFiles(shop, { 'src/price.ts': SHOP['src/price.ts'].replace('net: number', 'net: number, rate: number') });
  await agent('check_alignment');
  await row(/Partial Give addTax a rate/).click();
  const check = panel('Check');
  await check.getByRole('heading', { name: 'Callers left behind' }).waitFor();
  expect(await check.innerText()).toMatch(/Other repositories\s+Not checked\s+None is indexed/);
  await check.getByRole('link', { name: 'src/cart.test.ts' }).waitFor();
  await viewer.screenshot('alignment');
  await viewer.checkAccessibility();
  await check.getByRole('link', { name: 'src/cart.ts:5' }).click();
  await page.waitForURL(/\/code\?node=src\/cart.ts&line=5/);
  await page.waitForFunction(() => document.title && !document.title.includes('Alignment'));
});

test('a task made from an edge is followed while an agent takes it to verified, and another is cancelled', async () => {
  const create = async (goal) => {
    await button('Create a change task').click();
    await viewer.page.getByLabel('Goal').fill(goal);
    await button('Create the task').click();
    await viewer.page.getByRole('link', { name: /Follow its change task/ }).click();
    await panel('Task').getByText(goal).waitFor();
    return viewer.keyInUrl('task');
  };
  const shows = (status) => panel('Task').getByRole('status').getByText(status).waitFor();
  const page = await viewer.open('/?level=module&panel=edge&from=src/cart.ts&to=src/price.ts');
  const cancelled = await create('Inline the tax');
  await viewer.screenshot('task-open');
  await button('Cancel the task').click();
  await page.getByLabel('Reason').press('Escape');
  await shows('Open');
  await button('Cancel the task').click();
  await page.getByLabel('Reason').fill('Wrong way');
  await button('End the task').click();
  await shows('Cancelled');

  await page.goBack();
  const id = await create('Pass the tax in');
  expect(id).not.toBe(cancelled);
  const [, key] = /with the key (\w+)/.exec(await agent('claim_change_task', { id }));
  await shows('Claimed');
  const report = { id, key, checks: [{ name: 'npm test', passed: true }], summary: 'Cart takes the tax function' };
  await agent('report_change_result', report);
  await shows('Needs review');
  expect(await page.getByRole('list', { name: 'Progress' }).innerText()).toMatch(/Not verified[^]*src\/cart.ts/);
  await viewer.screenshot('task-review');
  await viewer.checkAccessibility();

  writeFiles(shop, {
    'src/cart.ts': 'export class Cart {\n  total(tax = (net) => net) {\n    return tax(10);\n  }\n}\n',
  });
  await agent('report_change_result', report);
  await shows('Verified');
  await row(/Verified Stop .*cart.ts depending on .*price.ts/).waitFor();
  await row(/Cancelled/).click();
  await shows('Cancelled');
  await page.keyboard.press('Escape');
  await panel('Task').waitFor({ state: 'detached' });
});
