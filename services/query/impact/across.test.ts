import { expect, test } from 'vitest';
import { indexedOrganisation, seeing } from '../organisation/testing/organisation.ts';

const organisation = indexedOrganisation({
  money: {
    'package.json': { name: '@shop/money', main: 'index.ts' },
    'index.ts': 'function round(n) {\n  return n;\n}\nexport function format(n) {\n  return round(n);\n}\n',
  },
  orders: {
    '.env.example': 'PORT=1\nDATABASE_URL=\n',
    'schema.sql': 'CREATE TABLE purchases (\n  id int\n);\nCREATE TABLE users (id int);\n',
    'db.ts': `import { Pool } from 'pg';
const pool = new Pool({ connectionString: process.env.DATABASE_URL });
export function insert() {
  return pool.query('INSERT INTO purchases (id) VALUES (1)');
}
export function audit() {
  if (process.env.AUDIT) touchUser();
}
function touchUser() {
  client.query('UPDATE users SET seen = 1');
}`,
    'app.ts': `import express from 'express';
import { connect } from 'nats';
import { format } from '@shop/money';
import { insert } from './db';
const nc = await connect();
function place() {
  insert();
  nc.publish('orders.placed', format(1));
}
function health() {}
export function start() {
  const app = express();
  app.post('/orders', place);
  app.get('/health', health);
  app.listen(process.env.PORT);
}`,
  },
  billing: {
    'schema.sql': 'CREATE TABLE users (id int);\n',
    'main.py': `import nats, os
from kafka import KafkaConsumer, KafkaProducer
PORT = os.environ["PORT"]
def bill(message):
    KafkaProducer().send("invoices")
def retry():
    bill(None)
async def main():
    await (await nats.connect()).subscribe("orders.*", cb=bill)
def decoy(db):
    KafkaConsumer("orders.placed")
    db.execute("SELECT * FROM users")`,
  },
  reports: {
    'main.py': `import requests
from kafka import KafkaConsumer
def totals(db):
    return db.execute("SELECT * FROM purchases")
def people(db):
    return db.execute("SELECT * FROM users")
def archive():
    KafkaConsumer("invoices")
def replay():
    requests.post("http://orders/orders")
def probe():
    requests.get("http://orders/health")`,
  },
  deploy: {
    'compose.yaml': `services:
  billing:
    image: shop/billing
    environment:
      PORT: 1
  orders:
    image: shop/orders
    environment:
      PORT: 2
      DATABASE_URL: x\n`,
  },
});

/** Without the lines that name revisions. */
const impact = async (repo, input, session) =>
  (await organisation.text('get_impact', { repo, ...input }, session)).replace(/^.*\(no commit\).*\n/gm, '');
const diffOf = (path, line, before, after) =>
  `--- a/${path}\n+++ b/${path}\n@@ -${line} +${line} @@\n-${before}\n+${after}\n`;
const reachedBy = async (repo, input, session) =>
  (await organisation.json('get_impact', { repo, ...input }, session)).crossings.map(
    ({ to, certain }) => `${to.repository} ${to.path}:${to.line}${certain ? '' : '?'}`,
  );

test('a symbol reaches callers, subscribers and readers, and what lies behind them', async () => {
  expect(await impact('orders', { target: 'insert' })).toMatchInlineSnapshot(`
    "Impact of db.ts:3-5 Function insert
    Within depth 3: 2 dependents in 1 file (1 at distance 1, 1 at distance 2); no tests found.
    Through keys: 4 consumers in billing, reports; 2 dependents behind them.
    Searched 5 repositories, all fresh

    Keys (3):
    db.ts:4 insert writes table purchases
    app.ts:8 place publishes topic orders.placed
    app.ts:13 start (handler place) serves endpoint POST /orders

    Through keys (4):
    billing main.py:9 main (handler bill) subscribes to topic orders.placed, which orders app.ts:8 place publishes
    reports main.py:4 totals reads table purchases, which orders db.ts:4 insert writes
    reports main.py:10 replay calls endpoint POST /orders, which orders app.ts:13 start (handler place) serves
    reports main.py:8 archive subscribes to topic invoices, which billing main.py:5 bill publishes

    Distance 1 (1):
    app.ts:7 place calls insert [exact]

    Distance 2 (1):
    app.ts:13 start references place -> insert [exact]

    Behind those keys (2):
    billing main.py:7 retry calls bill -> topic orders.* [exact]
    billing main.py:9 main references bill -> topic orders.* [exact]"
  `);
});

test('an export is followed through the keys of its users, unless only code is asked for', async () => {
  expect(await impact('money', { target: 'round' })).toMatchInlineSnapshot(`
    "Impact of index.ts:1-3 Function round
    Within depth 3: 1 dependent in 1 file (1 at distance 1); no tests found.
    Through keys: 4 consumers in billing, orders, reports; 3 dependents behind them.
    Searched 5 repositories, all fresh

    Through keys (4):
    orders app.ts:8 place calls export format, which money index.ts:4 defines
    billing main.py:9 main (handler bill) subscribes to topic orders.placed, which orders app.ts:8 place publishes
    reports main.py:10 replay calls endpoint POST /orders, which orders app.ts:13 start (handler place) serves
    reports main.py:8 archive subscribes to topic invoices, which billing main.py:5 bill publishes

    Distance 1 (1):
    index.ts:5 format calls round [exact]

    Behind those keys (3):
    billing main.py:7 retry calls bill -> topic orders.* [exact]
    billing main.py:9 main references bill -> topic orders.* [exact]
    orders app.ts:13 start references place -> export format [exact]"
  `);
  expect(await reachedBy('money', { target: 'round', profile: 'code_only' })).toEqual(['orders app.ts:8']);
});

test('the users of a removed export break', async () => {
  const diff =
    '--- a/index.ts\n+++ b/index.ts\n@@ -4 +4 @@\n-export function format(n) {\n+export function show(n) {\n';
  const rename = (name) =>
    organisation.write('money', {
      'index.ts': `function round(n) {\n  return n;\n}\nexport function ${name}(n) {\n  return round(n);\n}\n`,
    });
  rename('show');
  const reached = await reachedBy('money', { diff });
  rename('format');
  expect(reached).toEqual(['orders app.ts:8', 'billing main.py:9', 'reports main.py:10', 'reports main.py:8']);
});

test.each([
  ['orders', 'table:purchases', ['reports main.py:4']],
  ['orders', 'table:users', ['reports main.py:6']],
  ['billing', 'table:users', []],
  ['deploy', 'table:purchases', ['orders db.ts:4', 'reports main.py:4']],
  ['orders', 'config:PORT', []],
  ['deploy', 'PORT', ['billing main.py:3', 'orders app.ts:15']],
])('in %s, the key %s', async (repo, target, reached) => {
  const profile = target.startsWith('table') ? 'sql_only' : 'config_only';
  expect(await reachedBy(repo, { target, profile })).toEqual(reached);
});

test('an endpoint and a topic as the target', async () => {
  expect(await reachedBy('orders', { target: 'GET /health' })).toEqual(['reports main.py:12']);
  expect(await impact('billing', { target: 'invoices' })).toMatchInlineSnapshot(`
    "Impact of the topic invoices
    Within depth 3: 3 dependents in 1 file (1 at distance 1, 2 at distance 2); no tests found.
    Through keys: 1 consumer in reports.
    Searched 5 repositories, all fresh

    Keys (1):
    main.py:9 main (handler bill) subscribes to topic orders.*

    Through keys (1):
    reports main.py:8 archive subscribes to topic invoices, which billing main.py:5 bill publishes

    Distance 1 (1):
    main.py:5 bill provides topic invoices [exact]

    Distance 2 (2):
    main.py:7 retry calls bill -> topic invoices [exact]
    main.py:9 main references bill -> topic invoices [exact]"
  `);
  expect(await organisation.json('get_impact', { repo: 'orders', target: 'topic:none' })).toMatchObject({
    miss: { reason: 'unknown' },
  });
});

test.each([
  ['deploy', diffOf('compose.yaml', 5, '      PORT: 1', '      PORT: 3'), ['billing main.py:3']],
  ['orders', diffOf('schema.sql', 2, '  id int', '  id text'), ['orders db.ts:4', 'reports main.py:4']],
  [
    'orders',
    diffOf('app.ts', 14, "  app.get('/health', health);", "  app.get('/up', health);"),
    ['reports main.py:12'],
  ],
])('in %s, a diff touches only the keys on its lines', async (repo, diff, reached) => {
  const { crossings } = await organisation.json('get_impact', { repo, diff });
  expect(crossings.filter(({ hop }) => hop === 1).map(({ to }) => `${to.repository} ${to.path}:${to.line}`)).toEqual(
    reached,
  );
});

test('from a config key to a table', async () => {
  expect(await impact('deploy', { target: 'DATABASE_URL', profile: 'config_to_sql' })).toMatchInlineSnapshot(`
    "Impact of the config key DATABASE_URL
    Within depth 6: 1 chain from a config key to a table, and 0 heuristic.
    Through keys: 1 consumer in orders.
    Searched 5 repositories, all fresh

    From config to SQL (1):
    DATABASE_URL -> orders db.ts:2 pool -> db.ts:4 insert writes table purchases

    Through keys (1):
    orders db.ts:2 pool reads config key DATABASE_URL, which deploy compose.yaml:10 sets"
  `);
  expect(await impact('orders', { target: 'db.ts', profile: 'config_to_sql' })).toMatchInlineSnapshot(`
    "Impact of db.ts:1-11 File
    Within depth 6: 2 chains from a config key to a table, and 0 heuristic.
    Through keys: no further consumers found.
    Searched 5 repositories, all fresh

    From config to SQL (2):
    AUDIT -> db.ts:7 audit -> db.ts:10 touchUser writes table users
    DATABASE_URL -> db.ts:2 pool -> db.ts:4 insert writes table purchases"
  `);
});

test('a project, and what the caller may see, limit the consumers', async () => {
  await organisation.json('save_project', { name: 'finance', repos: ['billing'] });
  expect(await reachedBy('orders', { target: 'insert', project: 'finance' })).toEqual(['billing main.py:9']);
  const session = seeing({ orders: 'code', billing: 'metadata' });
  expect(await reachedBy('orders', { target: 'insert' }, session)).toEqual(['billing main.py:9']);
  expect(await impact('orders', { target: 'insert' }, session)).not.toMatch(/reports|deploy|money/);
});
