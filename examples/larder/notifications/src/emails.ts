import { formatMoney, withRetry } from '@larder/commons';
import type { OrderPlaced } from '@larder/commons/events';

export async function sendReceipt({ email, total }: OrderPlaced): Promise<void> {
  await deliver(email, `Thank you. We will charge ${formatMoney(total)}.`);
}

export async function sendPaymentProblem(orderId: string): Promise<void> {
  const response = await fetch(`${process.env.SHOP_BACKEND}/v1/orders/${orderId}`);
  const { email, total } = await response.json();
  await deliver(email, `We could not take ${formatPrice(total.cents)} from your card.`);
}

/** Plain text has no room for a currency sign. */
function formatPrice(cents: number): string {
  return (cents / 100).toFixed(2);
}

async function deliver(to: string, text: string): Promise<void> {
  const body = JSON.stringify({ to, text });
  await withRetry(() => fetch('https://api.mailer.example/v1/orders', { method: 'POST', body }));
}
