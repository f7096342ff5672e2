import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { startLocalDeployment } from '../../../../cli/local-deployment.ts';
import { operationNamed } from '../../../../contracts/operations/registry.ts';
import { hashOf } from '../../../../graph/file-content.ts';
import { folderWith, repositoryWith, writeFiles } from '../../../../tests/testing/folders.ts';

export const CHECKOUT = `// @memory:module:Till
import { charge } from '../pay/card.ts';

// @memory:feature:Checkout
export function checkout(cart: number[]) {
  validate(cart);
  charge(total(cart));
}

// @memory:feature:Checkout
export function validate(cart: number[]) {
  if (cart.length === 0) throw new Error('empty');
}

// @memory:feature:Checkout
function total(cart: number[]) {
  return cart.reduce((sum, cents) => sum + cents, 0);
}
`;
export const TILL = 'src/till/checkout.ts';
export const TEST = 'tests/checkout.test.ts';
const FILES = {
  [TILL]: CHECKOUT,
  'src/pay/card.ts': '// @memory:feature:Payments\nexport function charge(cents: number) {\n  return cents;\n}\n',
  'src/mail/send.ts': '// @memory:feature:Mail\nexport function sendReceipt() {\n  return 1;\n}\n',
  [TEST]: "import { checkout } from '../src/till/checkout.ts';\n\ntest('pays', () => expect(checkout([1])).toBe(1));\n",
};
export const ALL_OF_CHECKOUT = ['checkout', 'validate', 'total'];
export const steps = (...symbols) => symbols.map((symbol) => ({ text: `Do ${symbol ?? 'it by hand'}`, symbol }));
export const seeing = (level, ...globs) => ({
  access: { grants: [[{ repo: '*', level }]], denies: globs.map((glob) => ({ repo: '*', glob })) },
});
const PERSON = { actor: { kind: 'person', name: 'owner' }, credential: { id: 'owner', scope: 'write', teams: [] } };

let deployment;
let opened = 0;
afterAll(() => deployment?.close());

/** A repository of its own for one test, driven through the real operations. */
export async function openShop(files = {}) {
  // Repositories with the same first commit share their records.
  const root = repositoryWith({ ...FILES, ...files, 'id.txt': randomUUID() }, `shop-${++opened}`);
  deployment ??= await startLocalDeployment({ home: folderWith(), watch: 'off' });
  async function json(name, input = {}, session = {}) {
    const output = await deployment.call(name, input, { folder: root, ...session });
    expect(operationNamed(name).output.parse(output)).toEqual(output);
    return output;
  }
  const propose = async (fields) =>
    (
      await json('propose_decision', {
        title: 'Pay',
        behaviour: 'A cart is paid once.',
        feature: 'Checkout',
        ...fields,
      })
    ).decision.id;
  const versionOf = (path, names) => ({
    path,
    hash: hashOf(readFileSync(join(root, path))),
    parts: names.map((name) => [name, 'as tested']),
  });
  await json('index_repository', { path: root });
  return {
    root,
    json,
    propose,
    text: async (name, input, session) => operationNamed(name).render(await json(name, input, session)),
    write: (changes) => writeFiles(root, changes),
    review: async (feature = 'Checkout', session = {}) => (await json('get_review', { feature }, session)).reviews[0],
    async decide(fields) {
      const id = await propose(fields);
      await json('approve_decision', { id, version: 1 }, PERSON);
      return id;
    },
    close: (id, outcome) => json('close_decision', { id, outcome }, PERSON),
    /** Uploads that the one test file ran these functions of a file, of which all of `measured` were watched. */
    upload(ran = ALL_OF_CHECKOUT, { outcome = 'passed', path = TILL, measured = ALL_OF_CHECKOUT } = {}) {
      const observation = (sort, names) => ({
        kind: sort,
        name: sort === 'tests' ? TEST : 'vitest',
        files: [versionOf(TEST, ['']), versionOf(path, names)],
        loaded: [],
        tests: [{ name: '', outcome, own: [0], ran: names.map((_, index) => index + 1) }],
      });
      const observations = [observation('tests', ran), observation('survey', measured)];
      return json('save_test_evidence', { run: randomUUID(), runner: 'vitest', observations });
    },
  };
}
