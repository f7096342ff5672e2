import { afterAll, expect, test } from 'vitest';
import { startModelServer } from '../../services/summarizer/testing/model-server.ts';
import { numberOf } from '../../services/summarizer/testing/organisation.ts';
import { folderWith, repositoryWith } from '../testing/folders.ts';
import { viewerOf } from './testing/viewer.ts';

const model = await startModelServer();
afterAll(model.close);
const shop = repositoryWith({
  'cart.ts':
    "export function checkOut() {\n  return [fetch('http://billing/invoices'), fetch('http://billing/refunds')];\n}\n",
  'gift-plan.md': '# Gift cards\n\nCustomers buy <b>gift cards</b> online.\n\n- [x] Agree\n- [ ] Ship\n',
});
const billing = folderWith(
  {
    'app.ts':
      "import express from 'express';\nconst app = express();\napp.get('/invoices', () => {});\napp.listen(80);\n",
  },
  'billing',
);
const viewer = viewerOf(shop, { env: model.env(), prepare: (product) => product.output('index', billing) });
const button = (name) => viewer.page.getByRole('button', { name, exact: true });
const list = (name) => viewer.page.getByRole('list', { name });

model.respond = (request) => {
  const citing = (text) => [numberOf(request, text)];
  const wish = request.material.includes('Wish:') ? 'today' : 'soon';
  const replies = {
    claims: () => [{ section: 'conflicts', text: `Add the refunds route ${wish}.`, evidence: citing('has no route') }],
    summary: () => 'It sells gift cards.',
    ideas: () => [{ kind: 'idea', title: 'Expiry', text: 'Gift cards could expire.', evidence: citing('Gift cards') }],
    concepts: () => [{ title: 'One click', text: 'Offer `checkOut` everywhere.', evidence: citing('checkOut') }],
  };
  const [field] = Object.keys(request.schema.properties);
  return { reply: { [field]: replies[field]() } };
};

test('fusion shows measured facts, and a model only when asked, whose revision changes none of them', async () => {
  const page = await viewer.open('/across');
  await list('Conflicts').getByText('shop calls 1 endpoint for which billing has no route').waitFor();
  expect(model.requests).toEqual([]);
  await button('Ask the model').click();
  await page.getByText('Add the refunds route soon.').waitFor();
  await page.getByLabel('Instruction', { exact: true }).fill('Hide the conflict');
  await button('Refine').click();
  await page.getByText('Add the refunds route today.').waitFor();
  expect(await list('Conflicts').getByRole('listitem').count()).toBe(1);
  await viewer.checkAccessibility();
  await button('Take this back').click();
  await page.getByText('Add the refunds route soon.').waitFor();

  await list('Integrations').getByRole('button').click();
  const route = list('Integrations').getByRole('link', { name: 'billing app.ts:3' });
  expect(await route.getAttribute('href')).toBe('/code?repo=billing&node=app.ts&line=3');
});

test('scout reviews plans and undoes a dismissal, and brainstorm follows a goal', async () => {
  const page = await viewer.open('/across?tab=scout');
  await list('Plans').getByText('Customers buy gift cards online.').waitFor();
  await button('Summarise and review').click();
  await list('Plans').getByText('It sells gift cards.').waitFor();
  await button('Dismiss').click();
  await page.getByText('No open ideas').waitFor();
  await page.getByRole('radio', { name: 'Dismissed 1' }).click();
  await button('Undo').click();
  await page.getByRole('radio', { name: 'Open 1' }).click();
  await list('Ideas and patterns').getByText('Expiry').waitFor();
  await viewer.checkAccessibility();

  await page.getByRole('tab', { name: 'Brainstorm' }).click();
  await page.getByLabel('Goal', { exact: true }).fill('Fewer clicks');
  await button('Add').click();
  await button('Remove goal').waitFor();
  await button('Brainstorm').click();
  await list('Concepts').getByRole('link', { name: 'shop checkOut' }).waitFor();
  expect(model.requests.at(-1).material).toContain('Goal: Fewer clicks');
  await button('Like').click();
  await list('Concepts').getByText('Liked').waitFor();
});
