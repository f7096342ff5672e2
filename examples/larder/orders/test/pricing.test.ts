import { expect, test } from 'vitest';
import { totalOf } from '../src/orders/pricing.js';

test('adds VAT to the whole basket', () => {
  expect(totalOf([{ sku: 'oats', quantity: 2, unitPrice: { cents: 125, currency: 'EUR' } }]).cents).toBe(268);
});
