import { expect, onTestFinished, test } from 'vitest';
import { commit, git } from '../adapters/git/testing/folders.ts';
import { startGitServer } from '../adapters/git/testing/server.ts';
import { folderWith, repositoryWith, SHOP, writeFiles } from './testing/folders.ts';
import { ask, productIn } from './testing/product.ts';

const LOGIN = 'export function signIn(password: string): boolean {\n  return password.length > 8;\n}\n';
const price = (old, text) => ({ 'src/price.ts': SHOP['src/price.ts'].replace(old, text) });

test('an agent gets the right verdict for each way of finishing, and CI the right status', async () => {
  const start = { ...SHOP, 'src/login.ts': LOGIN };
  const folder = repositoryWith(start);
  const product = productIn(folder);
  const agent = await product.mcp();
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

test('a checkout sends its work to a platform, which has never seen its commits', async () => {
  const host = await startGitServer();
  onTestFinished(() => host.close());
  const folder = repositoryWith({ ...SHOP, 'src/login.ts': LOGIN });
  const origin = host.push(folder, 'mall');
  git(folder, 'remote', 'add', 'origin', origin);
  const platform = productIn(folderWith());
  await platform.output('add', origin);
  const { url, token } = await platform.serve();
  const laptop = productIn(folder, { env: { CODEATLAS_REMOTE: url, CODEATLAS_TOKEN: token } });

  writeFiles(folder, price('Adds', 'Puts'));
  commit(folder);
  await laptop.output('intent', 'Let addTax take the rate');
  writeFiles(folder, price('net: number', 'net: number, rate: number'));
  commit(folder);
  writeFiles(folder, { 'src/extra.ts': 'export const extra = 1;\n', '.env': 'KEY=never-sent\n' });
  const { status, stdout } = await laptop.run('align');
  expect(stdout).toMatch(/^mall .*\nDRIFT.*\nGoal \(declared\).*\n\d changes in 2 files/);
  expect(stdout).toContain('src/cart.ts:5 Cart.total calls addTax and does not pass rate');
  expect(stdout).toContain('Scope creep:\nsrc/extra.ts:1 added');
  expect(status).toBe(1);
  expect(await laptop.output('alignments')).toContain('drift in shop-');
  expect((await platform.run('align', '--repo', 'mall')).stderr).toContain('has no working tree');
});
