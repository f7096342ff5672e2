import { config } from '../config.js';
import type { OrderLine } from '../orders/types.js';

// @memory:feature:Fulfilment
class InventoryClient {
  constructor(private readonly baseUrl: string) {}

  reserve(orderId: string, lines: OrderLine[]): Promise<unknown> {
    return this.send('POST', '/reservations', { order_id: orderId, lines });
  }

  private async send(method: string, path: string, body?: unknown): Promise<unknown> {
    const response = await fetch(`${this.baseUrl}${path}`, {
      method,
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`Inventory answered ${response.status}`);
    return response.json();
  }
}

export const inventory = new InventoryClient(config.warehouseApi);
