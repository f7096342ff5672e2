import express, { type Express } from 'express';
import { ordersRouter } from './orders/routes.js';

export function createApp(): Express {
  const app = express();
  app.use(express.json());
  app.get('/health', (_req, res) => res.json({ ok: true }));
  app.use('/v1/orders', ordersRouter);
  // app.use('/v0/orders', legacyRouter);
  return app;
}
