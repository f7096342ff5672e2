export type Currency = 'EUR' | 'GBP';

/** An amount in minor units, so that sums never meet floating point. */
export interface Money {
  cents: number;
  currency: Currency;
}

// @memory:feature:Pricing
// VAT is rounded half up, once for each order. Finance reconciles against this.
function roundHalfUp(value: number): number {
  return Math.floor(value + 0.5);
}

export function sumMoney(amounts: Money[], currency: Currency): Money {
  if (amounts.some((amount) => amount.currency !== currency)) throw new RangeError('Cannot add mixed currencies');
  return { cents: amounts.reduce((sum, { cents }) => sum + cents, 0), currency };
}

/** The gross amount for a net one. */
export function addVat(net: Money, rate: number): Money {
  return { ...net, cents: roundHalfUp(net.cents * (1 + rate)) };
}

export function formatMoney({ cents, currency }: Money, locale = 'en-GB'): string {
  return new Intl.NumberFormat(locale, { style: 'currency', currency }).format(cents / 100);
}

/** @deprecated Use {@link formatMoney}, which knows about currencies. */
export function formatPrice(cents: number): string {
  return formatMoney({ cents, currency: 'EUR' });
}
