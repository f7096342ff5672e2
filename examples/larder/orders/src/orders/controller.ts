import type { Request, Response } from 'express';
import { orderRepository } from './repository.js';
import { cancelOrder, placeOrder } from './service.js';
import type { Order, PlaceOrderBody } from './types.js';

/** Places an order, and charges the card. */
export async function create(req: Request<object, Order, PlaceOrderBody>, res: Response<Order>): Promise<void> {
  res.status(201).json(await placeOrder(req.body));
}

export async function show(req: Request<{ id: string }>, res: Response<Order>): Promise<void> {
  const order = await orderRepository.find(req.params.id);
  if (order) res.json(order);
  else res.sendStatus(404);
}

export async function cancel(req: Request<{ id: string }>, res: Response): Promise<void> {
  await cancelOrder(req.params.id);
  res.sendStatus(204);
}
