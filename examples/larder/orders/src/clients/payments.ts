import { withRetry, type Money } from '@larder/commons';
import axios from 'axios';
import { config } from '../config.js';

const http = axios.create({ baseURL: config.paymentsUrl, timeout: 5000 });

export async function createCharge(orderId: string, amount: Money, cardToken: string): Promise<string> {
  const body = { order_id: orderId, amount_cents: amount.cents, currency: amount.currency, card_token: cardToken };
  const { data } = await withRetry(() => http.post('/v1/charges', body));
  return data.id;
}

export async function refundOrder(orderId: string): Promise<void> {
  await http.post(`/v1/orders/${orderId}/refund`);
}
