import { expect, test } from 'vitest';
import { CHECKOUT, openShop, steps, TILL } from '../testing/shop.ts';

const flowsOf = async (shop, feature = 'Checkout') => (await shop.json('review_exact_flow', { feature })).flows;

test('a chain is verified when tests ran every step inside the feature', async () => {
  const shop = await openShop();
  expect((await flowsOf(shop))[0].status).toBe('static_only');
  await shop.upload(['checkout', 'total']);
  expect((await shop.text('review_exact_flow', { feature: 'Checkout' })).replace(/.*\n/, '')).toBe(
    `Looked at 1 flow with 4 steps, in 1 feature: 1 partially_verified.

partially_verified ${TILL}::checkout, in Checkout: tests ran 2 of its 3 functions in the feature
 ${TILL}:5 checkout (run by a passing test)
  ${TILL}:6 validate [exact] (no test ran it)
  ${TILL}:7 charge [exact] (no test evidence; in Payments)
  ${TILL}:7 total [exact] (run by a passing test)`,
  );
  await shop.upload();
  expect((await flowsOf(shop))[0].status).toBe('verified');
  await shop.upload(undefined, { outcome: 'failed' });
  expect((await flowsOf(shop))[0].status).toBe('partially_verified');
  await shop.upload();
  shop.write({ [TILL]: CHECKOUT.replace('=== 0', '=== 1') });
  expect((await flowsOf(shop))[0]).toMatchObject({ status: 'static_only', reason: expect.stringContaining('3 stale') });
});

test('steps that are not shown still count, and paging reaches them all', async () => {
  const names = Array.from({ length: 60 }, (_, index) => `hop${index}`);
  const hops = names.map(
    (name, index) => `export function ${name}() { return ${index < 59 ? `hop${index + 1}()` : 1}; }`,
  );
  const path = 'src/hops/hops.ts';
  const shop = await openShop({ [path]: `${hops.join('\n')}\nexport function other() { return hop58(); }\n` });
  await shop.upload([...names.slice(0, -1), 'other'], { path, measured: names });
  const flows = await flowsOf(shop, path);
  expect(flows.map((flow) => [flow.status, flow.steps.length, flow.total_steps])).toEqual([
    ['partially_verified', 10, 60],
    ['partially_verified', 3, 3],
  ]);
  const seen = [];
  for (let offset = 0; offset !== undefined;) {
    const { page, flows: own } = await shop.json('review_exact_flow', { feature: 'hop0', budget: 2000, offset });
    seen.push(...own[0].steps.map(({ id }) => id));
    offset = page.next_offset;
  }
  expect(seen).toEqual(names.map((name) => `${path}::${name}`));
});

test('a method that is only declared needs no test', async () => {
  const path = 'src/store/store.ts';
  const shop = await openShop({
    [path]: `interface Store { put(): void }
class Disk implements Store { put() {} }
export function save(store: Store) { store.put(); }\n`,
  });
  await shop.upload(['save', 'Disk.put'], { path, measured: [] });
  const [flow] = await flowsOf(shop, 'save');
  expect([flow.status, ...flow.steps.map(({ body }) => body)]).toEqual(['verified', 'passed', 'no_body', 'passed']);
});

const later = CHECKOUT.replace('  validate(cart);', '  cart.forEach(() => validate(cart));');
const unsure = `${CHECKOUT}export function relay(thing: any) { thing.sendReceipt(); }\n`;
const again = `${CHECKOUT.replace('(total(cart));', '(total(cart));\n  recheck(cart);')}function recheck(cart: number[]) { validate(cart); }\n`;
const started = `${CHECKOUT}import { sendReceipt } from '../mail/send.ts';\nsendReceipt();\n`;
test.each([
  ['a step that comes again through a helper', ['charge', 'validate'], again, 'verified', 'tests ran 1 of its 1'],
  ['a step that runs on loading', ['checkout', 'sendReceipt'], started, 'partially_verified', '1 step not checked'],
  ['steps that one leads to', ['checkout', 'validate', 'charge'], CHECKOUT, 'verified', 'tests ran 2 of its 2'],
  ['steps that share a caller', ['validate', 'total'], CHECKOUT, 'verified', 'tests ran 2 of its 2'],
  ['a step that is not built', ['checkout', 'refund'], CHECKOUT, 'differs_from_intent', 'nothing is named refund'],
  ['a step that nothing calls', ['checkout', 'sendReceipt'], CHECKOUT, 'differs_from_intent', 'no call joins'],
  ['a step that may be called', ['checkout', 'sendReceipt'], unsure, 'partially_verified', '1 step not checked'],
  [
    'steps in the wrong order',
    ['charge', 'validate'],
    CHECKOUT,
    'differs_from_intent',
    'line 6, before charge at line 7',
  ],
  ['an order that lines cannot tell', ['charge', 'validate'], later, 'partially_verified', '1 step not checked'],
  ['a step in prose', ['checkout', undefined], CHECKOUT, 'partially_verified', '1 step not checked'],
])("a decision's flow with %s", async (_, symbols, source, status, reason) => {
  const shop = await openShop({ [TILL]: source });
  await shop.upload();
  const id = await shop.decide({ steps: steps(...symbols) });
  const [flow, ...rest] = await flowsOf(shop, id);
  expect([flow, ...rest]).toMatchObject([{ id, status, reason: expect.stringContaining(reason) }]);
  expect(flow.steps.map((step) => step.only_in_decision ?? false)).toEqual(
    symbols.map((symbol) => symbol === 'refund' || symbol === undefined),
  );
});

test('a chain that takes a forbidden edge differs, however well it is tested', async () => {
  const shop = await openShop();
  await shop.upload();
  const check = { kind: 'forbidden_dependency', from: 'Checkout', to: 'Payments' };
  await shop.decide({ prohibitions: [{ text: 'Never charge here', check }] });
  const [flow] = await flowsOf(shop);
  expect(flow.status).toBe('differs_from_intent');
  expect(flow.steps.filter(({ differs }) => differs)).toMatchObject([{ id: 'src/pay/card.ts::charge', line: 7 }]);
});
