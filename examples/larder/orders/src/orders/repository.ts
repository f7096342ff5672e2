import type { Pool } from 'pg';
import { pool } from '../db.js';
import type { Order, OrderLine } from './types.js';

class OrderRepository {
  constructor(private readonly db: Pool) {}

  async insert({ id, email, total }: Order, lines: OrderLine[]): Promise<void> {
    await this.db.query('INSERT INTO orders (id, email, total_cents, currency) VALUES ($1, $2, $3, $4)', [
      id,
      email,
      total.cents,
      total.currency,
    ]);
    for (const { sku, quantity } of lines) {
      await this.db.query('INSERT INTO order_lines (order_id, sku, quantity) VALUES ($1, $2, $3)', [id, sku, quantity]);
    }
  }

  async find(id: string): Promise<Order | undefined> {
    const { rows } = await this.db.query(
      `SELECT id, email, status, json_build_object('cents', total_cents, 'currency', currency) AS total
         FROM orders
        WHERE id = $1`,
      [id],
    );
    return rows[0];
  }

  async setStatus(id: string, status: Order['status']): Promise<void> {
    await this.db.query('UPDATE orders SET status = $2 WHERE id = $1', [id, status]);
    await this.db.query('INSERT INTO audit_entries (order_id, status) VALUES ($1, $2)', [id, status]);
  }
}

export const orderRepository = new OrderRepository(pool);
