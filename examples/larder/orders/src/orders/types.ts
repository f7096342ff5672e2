import type { Money } from '@larder/commons';

export interface OrderLine {
  sku: string;
  quantity: number;
  unitPrice: Money;
}

export interface PlaceOrderBody {
  email: string;
  cardToken: string;
  lines: OrderLine[];
}

export interface Order {
  id: string;
  email: string;
  total: Money;
  status: 'pending' | 'paid' | 'cancelled';
}
