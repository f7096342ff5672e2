import { expect, test } from 'vitest';
import { repositoryWith, SHOP, writeFiles } from './testing/folders.ts';
import { ask, productIn } from './testing/product.ts';

const LOGIN = 'export function signIn(password: string): boolean {\n  return password.length > 8;\n}\n';
const price = (old, text) => ({ 'src/price.ts': SHOP['src/price.ts'].replace(old, text) });

test('an agent gets the right verdict for each way of finishing, and CI the right status', async () => {
  const start = { ...SHOP, 'src/login.ts': LOGIN };
  const folder = repositoryWith(start);
  const product = productIn(folder);
  const agent = await product.mcp('--toolsets', 'quality');
  async function work(goal, files) {
    writeFiles(folder, start);
    await ask(agent, 'declare_intent', { goal });
    writeFiles(folder, files);
    return ask(agent, 'check_alignment');
  }

  const aligned = await work('Raise the sales tax to 25%', price('1.2', '1.25'));
  expect(aligned).toContain('\nALIGNED');
  expect(aligned).toContain('src/cart.test.ts');
  expect((await product.run('align')).status).toBe(0);

  const crept = await work('Raise the sales tax to 25%', {
    ...price('1.2', '1.25'),
    'src/login.ts': LOGIN.replace('8', '2'),
  });
  expect(crept).toContain('\nDRIFT');
  expect(crept).toContain('Scope creep:\nsrc/login.ts:1 signIn changed\n');
  expect((await product.run('align')).status).toBe(1);

  const missed = await work('Let addTax take the rate', price('net: number', 'net: number, rate: number'));
  expect(missed).toContain('\nPARTIAL');
  expect(missed).toContain('Callers left behind:\nsrc/cart.ts:5 Cart.total calls addTax and does not pass rate\n');

  const stub = `${LOGIN}\nexport function lockAccount(): void {\n  // TODO\n}\n`;
  const faked = await work('Lock accounts after three failures in src/login.ts', { 'src/login.ts': stub });
  expect(faked).toContain('\nPARTIAL');
  expect(faked).toContain('Stubs in place of code:\nsrc/login.ts:5 lockAccount does nothing');
});
