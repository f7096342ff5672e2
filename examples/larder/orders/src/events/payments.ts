import type { PaymentSettled } from '@larder/commons/events';
import { orderRepository } from '../orders/repository.js';
import { bus } from './bus.js';

export async function listenForPayments(): Promise<void> {
  const nc = await bus();
  nc.subscribe('payments.captured', {
    queue: 'orders',
    callback: (_error, message) => void markPaid(message.json<PaymentSettled>()),
  });
}

async function markPaid({ order_id }: PaymentSettled): Promise<void> {
  await orderRepository.setStatus(order_id, 'paid');
}
