import { vi } from 'vitest';
import { repositoryWith } from '../folders.ts';

export const CHECKOUT = 'src/till/checkout.ts';
export const CHECKOUT_TEST = 'tests/checkout.test.ts';

/** The samples are about exactly this code, so never change it. */
export const FILES = {
  till: {
    [CHECKOUT]: `import { charge } from '../pay/card.ts';

// @memory:feature:Checkout
export function checkout(cents: number) {
  fetch('http://post/receipts', { method: 'POST' });
  return charge(cents);
}
`,
    'src/pay/card.ts': `/** Charges a payment card. */
export function charge(cents: number) {
  return cents;
}

export function refund() {
  throw new Error('not implemented');
}
`,
    [CHECKOUT_TEST]:
      "import { checkout } from '../src/till/checkout.ts';\n\ntest('pays', () => expect(checkout(1)).toBe(1));\n",
    'PLAN.md': '# Gift cards\n\nCustomers buy gift cards, and get a receipt.\n\n- [x] Agree\n- [ ] Ship\n',
  },
  post: {
    'app.ts': `import express from 'express';
const app = express();
/** Mails a receipt. */
export function sendReceipt() {
  return 1;
}
app.post('/receipts', sendReceipt);
app.listen(80);
`,
  },
};

/** Each has the same first commit every time, as clones do. */
export function checkoutOf(repository: keyof typeof FILES, name: string = repository): string {
  for (const role of ['AUTHOR', 'COMMITTER']) vi.stubEnv(`GIT_${role}_DATE`, '2026-01-01T12:00:00Z');
  const folder = repositoryWith(FILES[repository], name);
  for (const role of ['AUTHOR', 'COMMITTER']) vi.stubEnv(`GIT_${role}_DATE`, undefined);
  return folder;
}
