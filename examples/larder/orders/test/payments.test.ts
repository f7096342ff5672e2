import express from 'express';
import { expect, onTestFinished, test } from 'vitest';
import { createCharge } from '../src/clients/payments.js';

test('gives the id of the charge', async () => {
  const fakePayments = express();
  fakePayments.post('/v1/charges', (_req, res) => res.json({ id: 'ch_1' }));
  const server = fakePayments.listen(8000);
  onTestFinished(() => void server.close());
  expect(await createCharge('o1', { cents: 100, currency: 'EUR' }, 'tok')).toBe('ch_1');
});
