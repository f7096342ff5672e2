import { expect, test } from 'vitest';
import { indexedOrganisation, seeing } from '../../query/organisation/testing/organisation.ts';

const PRICE = 'export function addTax(net: number) { return net * 1.2; }';
const ROUTE = "app.get('/prices/:id', (request, response) => response.send(1));";
const organisation = indexedOrganisation({
  core: {
    'package.json': { name: '@shop/core', main: 'price.ts' },
    'price.ts': `${PRICE}\n`,
    'server.ts': `${ROUTE}\nimport express from 'express';\nconst app = express();\napp.listen(80);\n`,
    'tax.c': 'int add_tax(int net) { return net; }\n',
    'vault/use.ts': "import { addTax } from '../price.ts';\naddTax(1);\n",
  },
  till: {
    'package.json': { name: 'till', dependencies: { '@shop/core': '1' } },
    'pay.ts': "import { addTax as gross } from '@shop/core';\nexport const pay = () => gross(5);\n",
    'ask.ts': "export const ask = () => fetch('http://core/prices/7');\n",
  },
});

async function leftBy(path, old, text, session = seeing({ '*': 'code' }, { core: 'vault/' })) {
  const diff = `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-${old}\n+${text}\n`;
  const { problems } = await organisation.json(
    'check_alignment',
    { repo: 'core', goal: `Rework ${path}`, diff },
    session,
  );
  return problems.map(
    ({ kind, repository, path: at, line, reason }) => `${kind} ${repository ?? ''}//${at}:${line} ${reason}`,
  );
}

test('consumers in other repositories are left behind by what breaks them, and by nothing else', async () => {
  const priced = (old, text) => leftBy('price.ts', PRICE, PRICE.replace(old, text));
  expect(await priced('number', 'number, rate = 1')).toEqual([]);
  expect(await priced('number', 'number, rate: number')).toEqual([
    'left_behind till//pay.ts:2 calls addTax and does not pass rate',
  ]);
  expect(await priced('addTax', 'addVat')).toContain('left_behind till//pay.ts:2 uses addTax, which is now addVat');
  expect(await leftBy('server.ts', ROUTE, ROUTE.replace('prices', 'costs'))).toEqual([
    expect.stringMatching(/ till\/\/ask.ts:1 calls GET \/prices\/.*, which is no longer served/),
  ]);
});

test('users of code that is only outlined are not checked, here or elsewhere', async () => {
  const diff = `--- a/tax.c\n+++ b/tax.c\n@@ -1 +1 @@\n-int add_tax(int net) { return net; }\n+int add_tax(int net, int rate) { return net; }\n`;
  const { aspects } = await organisation.json('check_alignment', { repo: 'core', goal: 'Rework tax.c', diff });
  for (const name of ['callers', 'other repositories']) {
    expect(aspects).toContainEqual({ name, status: 'not_checked', reason: 'calls are not resolved in tax.c' });
  }
});

test('hidden callers stay hidden', async () => {
  const renamed = (session) => leftBy('price.ts', PRICE, PRICE.replace('addTax', 'addVat'), session);
  expect((await renamed({})).join()).toMatch(/vault\/use.ts.*till/);
  expect(await renamed(seeing({ core: 'code' }, { core: 'vault/' }))).toEqual([]);
  await expect(renamed(seeing({ core: 'metadata' }))).rejects.toThrow('needs the level code');
});

test('the history tells of other repositories only to a reader who sees everything', async () => {
  await leftBy('price.ts', PRICE, PRICE.replace('addTax', 'addDuty'), {});
  const latest = async (session) =>
    (await organisation.json('list_alignment_checks', { repo: 'core', details: true }, session)).checks[0].details;
  expect((await latest({})).problems).toContainEqual(expect.objectContaining({ repository: 'till', path: 'pay.ts' }));
  const limited = await latest(seeing({ core: 'code' }));
  expect(limited.problems.map(({ path }) => path)).toContain('vault/use.ts');
  expect(JSON.stringify({ ...limited, notes: [] })).not.toMatch(/till|pay.ts|callers? left behind|other repositories/);
  expect(JSON.stringify(await latest(seeing({ core: 'code' }, { core: 'vault/' })))).not.toContain('vault');
});
