import { afterEach, expect, test } from 'vitest';
import { CART, FILES, TAX, workshop } from './testing/workshop.ts';

const [TAX_PATH, CART_PATH] = ['src/billing/tax.ts', 'src/cart/cart.ts'];
const { agent, rival, person, write, reset } = workshop({
  ...FILES,
  [CART_PATH]: CART,
  'src/cart/badge.ts': `import { pad } from '../text/pad.ts';\nexport const badge = pad('1');\n`,
  'src/old.ts': `import { addTax } from './billing/tax.ts';\nexport * from './billing/tax.ts';\nexport const levy = addTax;\n`,
});
const PASSED = [{ name: 'npm test', passed: true }];
const IMPORT = `import { addTax } from '../billing/tax.ts';`;
const importing = (line) => ({ [CART_PATH]: CART.replace(IMPORT, line) });
const INJECTED = { [CART_PATH]: CART.replace(IMPORT, '').replace('total()', 'total(addTax)') };

async function save(...groups) {
  await agent('save_features', { revision: (await agent('list_features')).revision, groups });
}
async function create(who = agent) {
  await save({ name: 'Basket', members: ['src/cart'] }, { name: 'Money', members: ['src/billing'] });
  return (await who('create_change_task', { from: 'Basket', to: 'Money' })).task;
}
async function claimed() {
  const { id } = await create();
  const { key } = await agent('claim_change_task', { id });
  return async (checks = PASSED) => (await agent('report_change_result', { id, key, checks })).task;
}

afterEach(async () => {
  reset();
  for (const { id } of (await person('list_change_tasks')).tasks) await person('cancel_change_task', { id });
});

test('one claimant wins, and only it can report', async () => {
  const { id } = await create();
  expect((await create(rival)).id).toBe(id);
  await expect(agent('report_change_result', { id, key: 'x' })).rejects.toThrow('Claim it first');
  const race = await Promise.allSettled([agent, rival, agent, rival].map((who) => who('claim_change_task', { id })));
  expect(race.filter(({ value }) => value?.key)).toHaveLength(1);
  expect(race.filter(({ reason }) => reason?.message.includes('claimed already'))).toHaveLength(3);
  await expect(rival('report_change_result', { id, key: 'x', checks: PASSED })).rejects.toThrow('not the key');
});

test('a task is claimed only while its files are unchanged', async () => {
  const { id } = await create();
  write({ [CART_PATH]: `${CART}// More.\n` });
  await expect(agent('claim_change_task', { id })).rejects.toThrow(`${CART_PATH} changed since`);
  write({ [CART_PATH]: CART, 'src/cart/badge.ts': '' });
  expect((await agent('claim_change_task', { id })).task.status).toBe('claimed');
});

test("an agent cannot cancel a person's task, and a task needs a dependency", async () => {
  await expect(agent('cancel_change_task', { id: (await create(person)).id })).rejects.toThrow('A person asked');
  await expect(agent('create_change_task', { from: 'Money', to: 'Basket' })).rejects.toThrow('No edge leads');
  await expect(agent('create_change_task', { from: 'src', to: 'Money' })).rejects.toThrow('holds the other');
});

test('it needs review until the code and the checks are both right, and is then final', async () => {
  const report = await claimed();
  expect((await report()).report.objections[0]).toContain(`still there: ${CART_PATH}:11 Cart.total calls`);
  write(INJECTED);
  expect((await report([])).report.objections).toEqual(['no check was reported.']);
  expect((await report([...PASSED, { name: 'lint', passed: false }])).status).toBe('needs-review');
  expect((await report()).status).toBe('verified');
  await expect(report()).rejects.toThrow('is verified');
});

const REEXPORT = `export { addTax } from './billing/tax.ts';\n`;
const VIA = importing(`import { addTax } from '../via.ts';`);
const TINY = `import { addTax } from './billing/tax.ts';\nexport class Basket {\n  sum = addTax(1);\n}\n`;
test.each([
  ['a new barrel', { ...VIA, 'src/via.ts': REEXPORT }, 'still there'],
  ['an old barrel', importing(`import { addTax } from '../old.ts';`), 'still there'],
  ['an old alias', importing(`import { levy as addTax } from '../old.ts';`), 'detour'],
  [
    'a wrapper',
    { ...VIA, 'src/via.ts': `import * as t from './billing/tax.ts';\nexport const addTax = (n) => t.addTax(n);\n` },
    'detour',
  ],
  ['a new file of the feature', { ...INJECTED, 'src/cart/more.ts': `import '../billing/tax.ts';\n` }, 'still there'],
  ['moving the user', { [CART_PATH]: null, 'src/shop/basket.ts': CART }, 'still there'],
  ['moving the user and leaving a stub', { [CART_PATH]: 'export {};\n', 'src/shop/basket.ts': CART }, 'still there'],
  ['moving and rewriting the user', { [CART_PATH]: null, 'src/basket.ts': TINY }, 'this use is new'],
  ['moving the used file', { ...VIA, [TAX_PATH]: null, 'src/via.ts': TAX }, 'still there'],
  [
    'moving and rewriting the used file',
    { ...VIA, [TAX_PATH]: null, 'src/via.ts': 'export const addTax = (n) => n;\n' },
    'may only have been renamed',
  ],
  ['a broken import', importing(`import { addTax } from '../nowhere.ts';`), 'could not be resolved'],
  [
    'a computed import',
    importing(`const { addTax } = await import('../billing/' + 'tax.ts');`),
    'could not be resolved',
  ],
  ['ignoring the file', { '.codeatlasignore': 'cart.ts\n' }, 'git does not show it as deleted'],
])('%s cannot fake it', async (_, changes, words) => {
  const report = await claimed();
  write(changes);
  const task = await report();
  expect([task.status, task.report.objections.join()]).toEqual(['needs-review', expect.stringContaining(words)]);
});

test('regrouping cannot fake it', async () => {
  const report = await claimed();
  await save(
    { name: 'Basket', members: ['src/cart/badge.ts'] },
    { name: 'Money', members: ['src/billing', CART_PATH] },
  );
  expect((await agent('get_relation', { from: 'Basket', to: 'Money' })).edges).toEqual([]);
  expect((await report()).report.objections[0]).toContain('still there');
});

test.each([
  [
    'passing the function in',
    {
      ...INJECTED,
      'src/main.ts': `import { addTax } from './billing/tax.ts';\nimport { Cart } from './cart/cart.ts';\nnew Cart().total(addTax);\n`,
    },
  ],
  ['deleting the user', { [CART_PATH]: null }],
])('%s is verified', async (_, changes) => {
  const report = await claimed();
  write(changes);
  expect((await report()).report.objections).toEqual([]);
});
