import type { Money } from '@larder/commons';
import { createApi } from './api';

const orders = createApi(process.env.ORDERS_API_URL!);

export interface Order {
  id: string;
  total: Money;
  status: string;
}

export function placeOrder(basket: unknown): Promise<Order> {
  return orders.post<Order>('/orders', basket);
}

export function getOrder(id: string): Promise<Order> {
  return orders.get<Order>(`/orders/${encodeURIComponent(id)}`);
}
