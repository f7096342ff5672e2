import type { Money } from './money.js';

export const Subjects = {
  paymentFailed: 'payments.failed',
} as const;

export interface OrderPlaced {
  orderId: string;
  email: string;
  total: Money;
  lines: { sku: string; quantity: number }[];
}

export interface PaymentSettled {
  order_id: string;
  charge_id: string;
}
