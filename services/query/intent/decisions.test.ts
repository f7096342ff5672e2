import { afterEach, expect, test } from 'vitest';
import { FILES, TAX, workshop } from './testing/workshop.ts';

const { agent, rival, person, colleague, caller, write, reset } = workshop();
let made = 0;
const propose = async (input, who = agent) =>
  (await who('propose_decision', { title: `Plan ${++made}`, behaviour: 'Tax is added once', ...input })).decision;
const approve = async ({ id, version }, who = person) => (await who('approve_decision', { id, version })).decision;
const inForce = async () => (await agent('get_decisions', { status: 'in_force' })).decisions;
const read = async ({ id }) => (await agent('get_decisions', { id })).decisions[0];

afterEach(async () => {
  reset();
  for (const { id } of await inForce()) await person('close_decision', { id, outcome: 'retired' });
});

test('approval is of the version that was read, and locks the text', async () => {
  const first = await propose({ feature: 'Checkout' });
  const second = await propose({ revises: first.id, behaviour: 'Tax is never added' });
  await expect(approve(first)).rejects.toThrow('is at version 2, not 1');
  expect(await approve(second)).toMatchObject({
    status: 'approved',
    in_force: true,
    feature: { named: 'feature:checkout' },
  });
  await expect(propose({ revises: first.id })).rejects.toThrow('its text is locked');
  expect((await agent('get_decisions', { id: first.id, version: 1 })).decisions).toMatchObject([
    { behaviour: 'Tax is added once', in_force: false },
  ]);
});

test("an agent cannot revise a person's proposal", async () => {
  await expect(propose({ revises: (await propose({}, person)).id })).rejects.toMatchObject({ code: 'forbidden' });
});

test.each([
  ['a command on a terminal', { actor: { kind: 'person', name: 'clerk' } }],
  ["the operator's token", { actor: { kind: 'person', name: 'operator' }, credential: { id: 'operator' } }],
  ["a person's token in an agent's hands", { actor: { kind: 'agent', name: 'clerk' }, credential: { id: 'issued' } }],
  ['nobody', {}],
])('%s cannot approve', async (_, session) => {
  await expect(approve(await propose({}), caller(session))).rejects.toMatchObject({ code: 'forbidden' });
  expect(await inForce()).toEqual([]);
});

test('a replacement must point at the decision in force for its feature, implemented or not', async () => {
  const first = await approve(await propose({ feature: 'Checkout' }));
  const foreign = await approve(await propose({ feature: 'Refunds', new_feature: true }));
  expect((await person('close_decision', { id: first.id, outcome: 'implemented' })).decision.in_force).toBe(true);
  await expect(propose({ feature: 'Checkout' })).rejects.toThrow(`${first.id} is in force for feature:checkout`);
  await expect(propose({ feature: 'Checkout', replaces: foreign.id })).rejects.toThrow('is about feature:refunds');
  await expect(propose({ replaces: first.id })).rejects.toThrow('is about feature:checkout');

  const second = await propose({ feature: 'Checkout', replaces: first.id });
  expect((await read(first)).in_force).toBe(true);
  await approve(second);
  expect(await read(first)).toMatchObject({ status: 'replaced', in_force: false, replaced_by: second.id });
  await expect(propose({ feature: 'Checkout', replaces: first.id })).rejects.toThrow('is not in force, but replaced');
});

test('of two approvals that race, one wins', async () => {
  let replaces;
  for (let round = 0; round < 3; round++) {
    const [one, two] = await Promise.all([agent, rival].map((who) => propose({ feature: 'Checkout', replaces }, who)));
    const race = await Promise.allSettled([approve(one), approve(two, colleague)]);
    expect(race.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    const [winner, ...others] = await inForce();
    expect(others).toEqual([]);
    expect((await read(winner.id === one.id ? two : one)).obstacle).toContain(`${winner.id} is in force`);
    replaces = winner.id;
  }
});

test('a decision stays with its feature under a new name', async () => {
  const { id } = await approve(await propose({ feature: 'Checkout' }));
  for (const path of ['src/cart/cart.ts', 'src/cart/badge.ts'])
    write({ [path]: FILES[path].replace(':Checkout', ':Basket') });
  await expect(propose({ feature: 'Basket' })).rejects.toThrow(`${id} is in force for feature:basket`);
  expect((await agent('get_decisions', { target: 'Cart.total', status: 'in_force' })).decisions).toMatchObject([
    { id },
  ]);
});

test('a mistyped feature is a miss, and a rejected proposal is final', async () => {
  expect((await agent('propose_decision', { title: 'a', behaviour: 'b', feature: 'Kart' })).miss.reason).toBe(
    'unknown',
  );
  const proposal = await propose({});
  await person('reject_decision', { id: proposal.id, version: 1, reason: 'No' });
  await expect(approve(proposal)).rejects.toThrow('no proposal any more, but rejected');
  await expect(person('close_decision', { id: proposal.id, outcome: 'implemented' })).rejects.toThrow('not in force');
});

test('steps and checks are held against this checkout', async () => {
  const clause = (kind, ends) => ({ text: kind, check: { kind, ...ends } });
  const decision = await propose({
    governs: ['addTax'],
    steps: [{ text: 'Refund', symbol: 'src/refund.ts::refund' }],
    constraints: [
      clause('symbol_exists', { symbol: 'refund' }),
      clause('required_dependency', { from: 'refund', to: 'addTax' }),
    ],
    prohibitions: [
      clause('forbidden_dependency', { from: 'Checkout', to: 'src/billing' }),
      clause('forbidden_dependency', { from: 'Checkout', to: 'src/biling' }),
      clause('forbidden_dependency', { from: 'src', to: 'lodash' }),
      clause('symbol_absent', { symbol: 'isExempt' }),
    ],
  });
  const states = ({ steps, constraints, prohibitions }) =>
    [steps[0].symbol.state, ...[...constraints, ...prohibitions].map(({ check }) => check.verdict)].join(' ');
  expect(states(decision)).toBe('planned broken broken broken not_checked not_checked broken');
  expect(decision.prohibitions[0].check.places[0]).toEqual({ path: 'src/cart/cart.ts', line: 12 });
  write({
    'src/refund.ts': `import 'lodash';\nimport { addTax } from './billing/tax.ts';\nexport const refund = () => -addTax(1);\n`,
    'src/cart/cart.ts': '// @memory:feature:Checkout\nexport class Cart {}\n',
    'src/billing/tax.ts': TAX.split('\n\n')[0],
  });
  expect(states(await read(decision))).toBe('present holds holds holds not_checked broken holds');
});
