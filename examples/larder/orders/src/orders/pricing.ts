import { addVat, sumMoney, type Money } from '@larder/commons';
import { config } from '../config.js';
import type { OrderLine } from './types.js';

// @memory:feature:Pricing
export function totalOf(lines: OrderLine[]): Money {
  const amounts = lines.map(({ unitPrice, quantity }) => ({ ...unitPrice, cents: unitPrice.cents * quantity }));
  return addVat(sumMoney(amounts, lines[0].unitPrice.currency), config.vatRate);
}
