import { describe, expect, it } from 'vitest';
import { addVat, sumMoney } from './money.js';

describe('money', () => {
  it('rounds VAT half up', () => {
    expect(addVat({ cents: 250, currency: 'EUR' }, 0.07).cents).toBe(268);
  });

  it('refuses mixed currencies', () => {
    expect(() => sumMoney([{ cents: 1, currency: 'GBP' }], 'EUR')).toThrow(RangeError);
  });
});
