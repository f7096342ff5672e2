import { randomUUID } from 'node:crypto';
import { inventory } from '../clients/inventory.js';
import { createCharge, refundOrder } from '../clients/payments.js';
import { publish, Topic } from '../events/bus.js';
import { totalOf } from './pricing.js';
import { orderRepository } from './repository.js';
import type { Order, PlaceOrderBody } from './types.js';

// @memory:feature:Checkout
// @memory:connects:Pricing, Fulfilment
// Reserve the stock before the charge, so that nobody pays for what we cannot deliver.
export async function placeOrder({ email, cardToken, lines }: PlaceOrderBody): Promise<Order> {
  const order: Order = { id: randomUUID(), email, total: totalOf(lines), status: 'pending' };
  await inventory.reserve(order.id, lines);
  await orderRepository.insert(order, lines);
  await createCharge(order.id, order.total, cardToken);
  await publish(Topic.OrderPlaced, { orderId: order.id, email, total: order.total, lines });
  return order;
}

export async function cancelOrder(id: string): Promise<void> {
  await refundOrder(id);
  await orderRepository.setStatus(id, 'cancelled');
  await publish(Topic.OrderCancelled, { orderId: id });
}
