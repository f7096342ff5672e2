import { Subjects, type OrderPlaced, type PaymentSettled } from '@larder/commons/events';
import type { NatsConnection } from 'nats';
import { sendPaymentProblem, sendReceipt } from './emails.js';

export function subscribe(nc: NatsConnection): void {
  void receipts(nc);
  void paymentProblems(nc);
}

async function receipts(nc: NatsConnection): Promise<void> {
  for await (const message of nc.subscribe('orders.placed')) await sendReceipt(message.json<OrderPlaced>());
}

async function paymentProblems(nc: NatsConnection): Promise<void> {
  for await (const message of nc.subscribe(Subjects.paymentFailed)) {
    await sendPaymentProblem(message.json<PaymentSettled>().order_id);
  }
}
