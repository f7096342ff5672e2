import { expect, test } from 'vitest';
import { indexedOrganisation } from './testing/organisation.ts';

const { consumers, text } = indexedOrganisation({
  orders: {
    'app.js': `require('express')().get('/v1/orders/:id', (q, r) => r.end());
      require('nats').connect().publish('orders.paid');`,
  },
  shop: {
    'client.js': `const http = require('axios').create({ baseURL: process.env.ORDERS_URL });
      export const load = (id) => http.get(\`/orders/\${id}\`);
      require('nats').connect().subscribe('orders.*');`,
    '.env.example': 'ORDERS_URL=http://orders/v1\n',
  },
  mailer: { 'send.js': 'export const load = (id) => fetch(`http://orders/v1/orders/${id}`);' },
});

test('a path as its caller writes it means the route that it reaches', async () => {
  const callers = ['mailer send.js:1 request', 'shop client.js:2 request'];
  expect(await consumers('GET /v1/orders/{id}')).toEqual(callers);
  expect(await consumers('GET /orders/{id}')).toEqual(callers);
  expect(await text('find_consumers', { target: 'GET /orders/{id}' })).toContain('Endpoint GET /v1/orders/{id}');
});

test('a wildcard as its subscriber writes it means the topics that it takes', async () => {
  expect(await consumers('topic:orders.*')).toEqual(['shop client.js:3 subscription']);
});

test.each(['orders', 'shop'])('the impact of such a path, asked in %s, reaches the other callers', async (repo) => {
  expect(await text('get_impact', { repo, target: 'GET /orders/{id}' })).toContain('mailer send.js:1');
});
