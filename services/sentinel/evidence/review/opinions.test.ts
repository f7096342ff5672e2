import { afterAll, beforeEach, expect, test } from 'vitest';
import { startModelServer } from '../../../summarizer/testing/model-server.ts';
import { useSettings } from '../../../summarizer/testing/settings.ts';
import { CHECKOUT, openShop, seeing, steps, TILL } from '../testing/shop.ts';

const server = await startModelServer();
afterAll(server.close);
beforeEach(server.reset);

const ASK = { feature: 'Checkout', with_model: true };
const objectWith = (fields) =>
  void (server.respond = ({ material }) => {
    const piece = Number(/^\[(\d+)\] \S+::validate$/m.exec(material)?.[1]);
    const objection = {
      statement: 1,
      verdict: 'drift',
      text: '`validate` lets a paid cart through.',
      evidence: [piece],
    };
    return { reply: { objections: piece ? [{ ...objection, ...fields }] : [] } };
  });

async function alignedShop(files) {
  useSettings(server.env());
  const shop = await openShop(files);
  await shop.decide({ steps: steps('checkout', 'validate') });
  await shop.upload();
  return shop;
}

test('a model lowers a verdict with a citation, until the cited code changes', async () => {
  const shop = await alignedShop();
  objectWith();
  expect((await shop.review()).verdict).toBe('aligned');
  expect(server.requests).toEqual([]);
  expect(await shop.text('get_review', ASK)).toContain(
    `drift (lowered by a model, from aligned) feature:checkout Checkout: ${TILL}:11 [by a model] \`validate\` lets`,
  );
  expect((await shop.json('get_review', ASK)).model).toMatchObject({ state: 'used', cached: true });
  expect(server.requests).toHaveLength(1);
  expect((await shop.review('Checkout', seeing('code', 'src/mail/**'))).opinion).toBeUndefined();

  shop.write({ [TILL]: `\n${CHECKOUT.replace('sum + cents', 'cents + sum')}` });
  expect(await shop.review()).toMatchObject({
    verdict: 'drift',
    opinion: { is_current: false, objections: [{ citations: [{ path: TILL, start: 12 }] }] },
  });
  shop.write({ [TILL]: CHECKOUT.replace('=== 0', '< 1') });
  expect(await shop.review()).toMatchObject({ verdict: 'unverified', opinion: { objections: [], lapsed: 1 } });
});

test('a model never raises one', async () => {
  const shop = await alignedShop();
  shop.write({
    [TILL]: CHECKOUT.replace('  validate(cart);\n', '').replace('export function validate', 'function other'),
  });
  const before = (await shop.review()).verdict;
  server.respond = () => ({ reply: { objections: [] } });
  const { model, reviews } = await shop.json('get_review', ASK);
  expect([model.state, reviews[0].verdict]).toEqual(['used', before]);
  expect(before).not.toBe('aligned');

  shop.write({ [TILL]: CHECKOUT, 'codeatlas.yaml': 'rules:\n  - {id: r, priority: high, pattern: $A.reduce($$$)}\n' });
  objectWith({ verdict: 'partial' });
  expect((await shop.json('get_review', ASK)).reviews[0]).toMatchObject({
    verdict: 'drift',
    opinion: { objections: [{ verdict: 'partial' }] },
  });
});

test.each([
  ['approves', { verdict: 'aligned' }],
  ['cites nothing', { evidence: [99] }],
  ['cites no statement', { statement: 99 }],
  ['invents code', { text: '`validate` skips `checkStock`.' }],
])('a reply that %s is refused', async (_, fields) => {
  const shop = await alignedShop();
  objectWith(fields);
  const { model, reviews } = await shop.json('get_review', ASK);
  expect([model.fault, reviews[0].verdict, reviews[0].opinion]).toEqual(['malformed', 'aligned', undefined]);
});

test('a review that fails for one feature is kept for none, and the last complete one stands', async () => {
  const shop = await alignedShop();
  objectWith();
  await shop.json('get_review', ASK);
  await shop.decide({ feature: 'feature:mail' });
  shop.write({ [TILL]: CHECKOUT.replace('sum + cents', 'cents + sum') });
  server.respond = ({ material }) =>
    material.includes('Feature: Mail') ? { text: '{' } : { reply: { objections: [] } };
  const failed = await shop.json('get_review', { with_model: true });
  expect(failed.model.state).toBe('failed');
  expect(failed.reviews.filter(({ opinion }) => opinion)).toMatchObject([{ verdict: 'drift' }]);
  server.respond = () => ({ reply: { objections: [] } });
  const { rollup, reviews } = await shop.json('get_review', { with_model: true });
  expect([rollup.verdicts.drift, reviews.filter(({ opinion }) => opinion?.is_current).length]).toEqual([0, 2]);
});

test('where models are off, or at the level metadata, the answer says that no model was asked', async () => {
  const shop = await alignedShop({ 'codeatlas.yaml': 'models: off\n' });
  expect(await shop.text('get_review', ASK)).toMatch(/kept from models.*\naligned feature:checkout/);
  expect((await shop.json('get_review', { with_model: true }, seeing('metadata'))).model.state).toBe('not_asked');
});
