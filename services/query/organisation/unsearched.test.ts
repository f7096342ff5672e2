import { expect, test } from 'vitest';
import { indexedOrganisation, seeing } from './testing/organisation.ts';

const { text } = indexedOrganisation({
  shop: {
    'app.js': `require('express')().get('/orders/:id/items', (q, r) => r.end());
      require('nats').connect().publish('orders.paid');`,
    'schema.sql': 'CREATE TABLE purchases (id int);',
    '.env.example': 'SHOP_MODE=a\n',
    'build.sh': 'make\n',
  },
  jvm: {
    'Uses.java': `class Uses { String[] all = { "/orders/" + id, "orders.paid", "FROM PURCHASES", "SHOP_MODE", "only.here" }; }`,
  },
  quiet: { 'Quiet.java': 'class Quiet {}' },
  scripts: { 'run.sh': 'curl $SHOP/orders/1/items; nats sub orders.paid; psql -c "TABLE purchases"; echo $SHOP_MODE' },
});
const TARGETS = ['GET /orders/{id}/items', 'topic:orders.paid', 'table:purchases', 'config:SHOP_MODE'];
const beside = (...names) => seeing(Object.fromEntries(['shop', ...names].map((name) => [name, 'code'])));

test.each(TARGETS)('%s: the files that hold the name are named', async (target) => {
  for (const operation of ['find_consumers', 'get_impact']) {
    const answer = await text(operation, { repo: 'shop', target });
    expect(answer).toContain('not seen to use it (2): jvm//Uses.java, scripts//run.sh');
    expect(answer).not.toContain('No consumers.');
  }
  expect(await text('find_consumers', { target }, beside())).toContain('No consumers.');
});

test.each(TARGETS.slice(1))('%s: a language that could use it is named', async (target) => {
  expect(await text('find_consumers', { target }, beside('quiet'))).toMatch(
    /Could not tell for sure[^]*quiet \(java\)/,
  );
});

test.each(['find_consumers', 'get_impact'])('%s says where an unknown key is written', async (operation) => {
  expect(await text(operation, { repo: 'shop', target: 'topic:only.here' })).toContain('jvm//Uses.java');
});
