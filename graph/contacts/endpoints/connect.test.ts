import { describe, expect, it } from 'vitest';
import { connectEndpoints } from './connect.ts';
import { composed } from './testing/composed.ts';

const server = (...routes) =>
  `import express from 'express'; const app = express(); ${routes.map((route) => `app.${route.replace(' ', "('")}', h);`).join(' ')}`;

async function party(name, files) {
  return { repository: { name }, ...(await composed(files)) };
}

const others = await Promise.all([
  party('orders-service', {
    'app.ts': server('get /orders/:id', 'get /orders/latest', 'post /orders/', 'get /api/stats'),
    'app.test.ts': server('get /only-in-tests'),
  }),
  party('billing', {
    'app.ts': server('get /orders/:id'),
    'codeatlas.yaml': 'services:\n  .: [money.example.com, LEDGER]',
    'openapi.yaml': 'openapi: 3.0.0\nservers:\n  - url: https://pay.example.com\npaths:\n  /orders/{id}:\n    get: {}',
  }),
  party('search', { 'main.go': '', 'openapi.json': '{"swagger":"2.0","basePath":"/v2","paths":{"/find":{"get":{}}}}' }),
]);

async function meets(files) {
  const connections = connectEndpoints([...others, await party('web', files)]);
  return connections
    .map(({ provider, name, certain }) => `${certain ? '' : 'maybe '}${provider.repository} ${provider.path} ${name}`)
    .sort();
}

describe('a call from another repository', () => {
  const [ORDERS, BILLING] = ['orders-service app.ts', 'billing app.ts'];
  const both = [`maybe ${BILLING} GET /orders/{id}`, `maybe ${ORDERS} GET /orders/{id}`];
  it.each([
    ['`http://orders:3000/orders/${id}?x=1`', [`${ORDERS} GET /orders/{id}`]],
    ['"http://orders.prod.svc.cluster.local/orders/7"', [`${ORDERS} GET /orders/{id}`]],
    ['"http://orders/orders/latest/"', [`${ORDERS} GET /orders/latest`]],
    ['"http://orders/orders", { method: "POST" }', [`${ORDERS} POST /orders/`]],
    ['"http://orders/orders"', []],
    ['"http://orders/only-in-tests"', []],
    ['"http://billing/orders/latest"', [`${BILLING} GET /orders/{id}`]],
    ['`${process.env.NEXT_PUBLIC_ORDER_API_URL}/orders/1`', [`${ORDERS} GET /orders/{id}`]],
    ['`${process.env.ORDERS_URL ?? "http://billing"}/orders/1`', [`${BILLING} GET /orders/{id}`]],
    ['`${process.env.ORDERS_URL ?? "http://localhost:1/api"}/stats`', [`${ORDERS} GET /api/stats`]],
    ['`${process.env.ORDERS_URL}/stats`', [`maybe ${ORDERS} GET /api/stats`]],
    ['`${process.env.UPSTREAM}/orders/1`', [`${BILLING} GET /orders/{id}`]],
    ['`${process.env.LEDGER}/orders/1`', [`${BILLING} GET /orders/{id}`]],
    ['"https://money.example.com/orders/1"', [`${BILLING} GET /orders/{id}`]],
    ['"https://pay.example.com/orders/1"', [`${BILLING} GET /orders/{id}`]],
    ['"http://search/v2/find"', ['search openapi.json GET /v2/find']],
    ['"https://api.stripe.com/orders/1"', []],
    ['`${process.env.SHOP_URL ?? "https://api.stripe.com"}/orders/1`', []],
    ['"https://billing.stripe.com/orders/1"', [`maybe ${BILLING} GET /orders/{id}`]],
    ['`${process.env.API_URL}/orders/1`', both],
    ['"http://localhost:3000/orders/1"', both],
    ['"/orders/1"', both],
    ['`${base}/orders/1`', both],
  ])('fetch(%s)', async (written, expected) => {
    expect(await meets({ 'main.ts': `fetch(${written})`, '.env.example': 'UPSTREAM=http://billing:80' })).toEqual(
      expected,
    );
  });

  it('does not count from a test', async () => {
    expect(await meets({ 'main.test.ts': 'fetch("http://orders/orders/1")' })).toEqual([]);
  });

  it('says why', async () => {
    const [{ reason }] = connectEndpoints([
      ...others,
      await party('web', { 'a.ts': 'fetch(process.env.ORDERS_URL + "/orders/1")' }),
    ]);
    expect(reason).toBe("ORDERS_URL matches its repository's name");
  });
});

describe('in a monorepo', () => {
  const services = {
    'services/cart/app.ts': server('get /health', 'get /cart'),
    'services/stock/app.ts': server('get /health'),
  };
  it.each([
    ['ui/a.ts', '"http://stock/health"', ['web services/stock/app.ts GET /health']],
    ['ui/a.ts', '"/cart"', ['web services/cart/app.ts GET /cart']],
    [
      'ui/a.ts',
      '"/health"',
      ['maybe web services/cart/app.ts GET /health', 'maybe web services/stock/app.ts GET /health'],
    ],
    ['services/cart/a.ts', '"/health"', ['web services/cart/app.ts GET /health']],
    ['ui/a.ts', '"http://stock/cart"', []],
  ])('%s calls %s', async (path, written, expected) => {
    expect(await meets({ ...services, [path]: `fetch(${written})` })).toEqual(expected);
  });
});
