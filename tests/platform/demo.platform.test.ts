import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../client/index.ts';
import { makeRepositories } from '../../examples/repositories.mjs';
import { startStack } from '../../scripts/stack/stack.mjs';
import { folderWith, PROJECT } from '../testing/folders.ts';
import { listen } from '../testing/network.ts';
import { finished, remoteProductIn, STARTING } from '../testing/platform.ts';
import { ask } from '../testing/product.ts';

const roots = makeRepositories(folderWith({}, 'larder'));
const trace = readFileSync(join(PROJECT, 'examples/incident.txt'), 'utf8');

let stack, api;
beforeAll(async () => {
  stack = await startStack({ without: ['sentinel', 'summarizer', 'mcp-gateway'], env: { CODEATLAS_PARSE_JOBS: '1' } });
  api = createClient({ url: stack.queryUrl, token: stack.token });
  const list = Object.values(roots).map((root) => pathToFileURL(root).href);
  const { added } = await api.call('add_repos', { list: list.join('\n') });
  await Promise.all(added.map(({ job }) => finished(api, job)));
  await api.call('save_project', { name: 'checkout', repos: ['storefront', 'orders', 'payments'] });
}, STARTING);
afterAll(() => stack?.stop());

/** The demo's commits are made anew each time, with dates that count back from today. */
const steady = (text) =>
  text
    .replace(/^ {2}\w+ @ [\da-f]{10} on main\n/gm, '')
    .replace(/\b[\da-f]{10}\b/g, 'COMMIT')
    .replace(/\d{4}-\d\d-\d\d/g, 'DATE')
    .replace(/file:\/\/\S+/g, 'URL');
const answer = async (name, input, client = api) => steady(await client.text(name, input));

async function consumers(target, input = {}, client = api) {
  const { consumers: certain, heuristic } = await client.call('find_consumers', { target, ...input });
  const place = ({ repository, path, line }) => `${repository} ${path}:${line}`;
  return [...certain.map(place), ...heuristic.map((each) => `${place(each)}?`)];
}

describe('across the organisation', () => {
  test('projects', async () => {
    expect(await answer('list_projects', {})).toMatchInlineSnapshot(`"checkout: 3 repositories"`);
    expect(await answer('get_project', { name: 'checkout' })).toMatchInlineSnapshot(`
      "checkout: 3 repositories
      orders @ COMMIT on main, fresh
      payments @ COMMIT on main, fresh
        publishes python:payments
      storefront @ COMMIT on main, fresh"
    `);
    expect(await consumers('topic:orders.placed', { project: 'checkout' })).toEqual([]);
  });

  test('search_symbols tells namesakes apart', async () => {
    expect(await answer('search_symbols', { name: 'formatPrice' })).toMatchInlineSnapshot(`
      "Searched 7 repositories, all fresh
      "formatPrice": 2 definitions

      Definitions:
      commons//src/money.ts:30-32 Function formatPrice | export function formatPrice(cents: number): string
      notifications//src/emails.ts:15-17 Function formatPrice | function formatPrice(cents: number): string"
    `);
    expect(await answer('search_symbols', { name: 'createCharge' })).toMatchInlineSnapshot(`
      "Searched 7 repositories, all fresh
      "createCharge": 1 definition, 1 in another spelling

      Definitions:
      orders//src/clients/payments.ts:7-11 Function createCharge | export async function createCharge(orderId: string, amount: Money, cardToken: string): Promise<stri…

      The same words in another spelling:
      payments//payments/api/charges.py:12-15 Function create_charge | async def create_charge(body: ChargeRequest, session: Session = Depends(get_session))"
    `);
  });

  test.each([
    // Notifications has a function of this name too.
    [
      'formatPrice',
      'commons',
      ['storefront src/components/ProductCard.tsx:9', 'storefront src/components/ProductCard.tsx:1'],
    ],
    // The card gateway has this path too, and so has a stand-in in a test.
    ['POST /v1/charges', undefined, ['orders src/clients/payments.ts:9']],
    // So has the mailer.
    ['POST /v1/orders', undefined, ['storefront src/lib/orders.ts:13']],
    ['GET /v1/orders/{id}', undefined, ['notifications src/emails.ts:9', 'storefront src/lib/orders.ts:17']],
    ['POST /api/reservations', undefined, ['orders src/clients/inventory.ts:9']],
    ['GET /api/stock/{sku}', undefined, ['storefront src/lib/stock.ts:4']],
    // Four services have it, and nothing ties the call to one.
    ['GET /health', 'orders', ['reporting reports/uptime.py:8?']],
    ['topic:orders.cancelled', undefined, ['inventory inventory/worker.py:16']],
    ['topic:payments.failed', undefined, ['notifications src/subscriptions.ts:15']],
    ['table:order_lines', undefined, ['orders src/orders/repository.ts:16', 'reporting reports/revenue.py:18']],
    ['table:audit_entries', 'orders', ['orders src/orders/repository.ts:32']],
    ['table:audit_entries', 'payments', ['payments payments/ledger.py:34']],
  ])('find_consumers of %s (provider: %s)', async (target, repo, expected) => {
    expect(await consumers(target, { repo })).toEqual(expected);
  });

  test('get_api_surface leaves out routes in comments and tests', async () => {
    expect(await answer('get_api_surface', { repo: 'orders', only: 'routes' })).toMatchInlineSnapshot(`
      "orders @ COMMIT on main, fresh
      4 routes, 1 declared route not served, 3 HTTP calls, 3 topics, 3 tables, 6 config keys
      Served, but not in the OpenAPI file: 2.
      Left out: 1 in tests.

      Routes (Express):
      GET /health src/app.ts:7 -> createApp.GET /health [not in OpenAPI]
      POST /v1/orders/ src/orders/routes.ts:7 -> src/orders/controller.ts:7 create
      GET /v1/orders/{id} src/orders/routes.ts:8 -> src/orders/controller.ts:11 show
      POST /v1/orders/{id}/cancel src/orders/routes.ts:9 -> src/orders/controller.ts:17 cancel [not in OpenAPI]"
    `);
  });

  test('get_owner reads both dialects', async () => {
    expect(await answer('get_owner', { target: 'orders//src/clients/payments.ts' })).toMatchInlineSnapshot(`
      "orders @ COMMIT on main, fresh
      src/clients/payments.ts:1-15 File
      .github/CODEOWNERS, read as GitHub does (it has .github/CODEOWNERS)

      Owned by @larder/payments
        .github/CODEOWNERS:3 /src/clients/payments.ts -> @larder/payments

      Recent authors:
      Payments team <payments@larder.example>, 1 commit, last DATE
      Checkout team <checkout@larder.example>, 1 commit, last DATE"
    `);
    expect(await answer('get_owner', { target: 'inventory//migrations' })).toMatchInlineSnapshot(`
      "inventory @ COMMIT on main, fresh
      migrations/
      .gitlab/CODEOWNERS, read as GitLab does (it has .gitlab/CODEOWNERS)

      Owned by @larder/warehouse @larder/data: 1 file, such as migrations/0001_stock.sql
        .gitlab/CODEOWNERS:2 * -> @larder/warehouse (section Warehouse, default owners from line 1)
        .gitlab/CODEOWNERS:5 /migrations/ -> @larder/data (section Schema, default owners from line 4)

      Recent authors:
      Warehouse team <warehouse@larder.example>, 1 commit, last DATE"
    `);
  });

  test('list_deprecations', async () => {
    expect(await answer('list_deprecations', { project: 'checkout' })).toMatchInlineSnapshot(`
      "Searched 3 repositories of project checkout, all fresh
      1 deprecation in project checkout, 1 with resolved uses.

      payments//payments/ledger.py:37-39 Function log_action: 1 use
        Use audit instead
        replacement: payments/ledger.py:33-34 Function audit
        payments//payments/ledger.py:29 refund [exact]"
    `);
    expect(await answer('list_deprecations', { repo: 'commons' })).toMatchInlineSnapshot(`
      "Searched 7 repositories, all fresh
      1 deprecation in commons, 1 with resolved uses.

      src/money.ts:30-32 Function formatPrice: 1 use, 1 in other repositories
        Use {@link formatMoney}, which knows about currencies.
        replacement: src/money.ts:25-27 Function formatMoney
        storefront//src/components/ProductCard.tsx:9 ProductCard [exact]"
    `);
  });

  test('route_incident', async () => {
    expect(await answer('route_incident', { trace })).toMatchInlineSnapshot(`
      "Searched 7 repositories, all fresh

      Routed to payments.
      KeyError: 'paid'
      Frame: /srv/app/payments/ledger.py:15 capture
      Why this frame: it is the innermost indexed frame of the trace.

      payments//payments/ledger.py:15 Function capture
        Evidence: the path matches; it defines capture; the quoted line is there.
        Owner: @larder/payments
        .github/CODEOWNERS:1 * -> @larder/payments

      Recent authors:
      Payments team <payments@larder.example>, 2 commits, last DATE

      Recent commits:
      COMMIT DATE Payments team: Read the gateway's new paid field
      COMMIT DATE Payments team: Charge and refund cards

      Raised: KeyError: 'paid'
        /srv/app/payments/ledger.py:15 capture -> payments//payments/ledger.py:15 Function capture
        /srv/app/payments/api/charges.py:15 create_charge -> payments//payments/api/charges.py:15 Function create_charge
        /usr/local/lib/python3.12/site-packages/fastapi/routing.py:212 run_endpoint_function -> an outside package"
    `);
  });

  test('bootstrap_client', async () => {
    expect(await answer('bootstrap_client', { service: 'orders' })).toMatchInlineSnapshot(`
      "Searched 7 repositories, all fresh
      orders (Express): 4 endpoints and 2 published topics found
      Owners: orders @larder/checkout
      Declared in OpenAPI, but no code is seen to serve it (1): GET /v1/orders/{orderId}/invoice

      How callers find it:
      ORDERS_API_URL = https://orders.larder.example/v1 (in storefront)
      SHOP_BACKEND = http://orders.prod.svc.cluster.local (in notifications)
      orders.larder.example (a host that it declares)

      GET /v1/orders/{id} orders//src/orders/controller.ts:11 show
        response: Order
        OpenAPI: openapi.yaml:15
        caller: notifications//src/emails.ts:9 sendPaymentProblem | const response = await fetch(\`\${process.env.SHOP_BACKEND}/v1/orders/\${orderId}\`);
        caller: storefront//src/lib/orders.ts:17 getOrder | return orders.get<Order>(\`/orders/\${encodeURIComponent(id)}\`);

      POST /v1/orders/ orders//src/orders/controller.ts:7 create
        Places an order, and charges the card.
        request: PlaceOrderBody
        response: Order
        OpenAPI: openapi.yaml:9
        caller: storefront//src/lib/orders.ts:13 placeOrder | return orders.post<Order>('/orders', basket);

      GET /health orders//src/app.ts:7 createApp.GET /health

      POST /v1/orders/{id}/cancel orders//src/orders/controller.ts:17 cancel

      topic orders.cancelled orders//src/orders/service.ts:24 cancelOrder
        subscriber: inventory//inventory/worker.py:16 main | await nc.subscribe("orders.cancelled", queue="inventory", cb=on_cancelled)

      topic orders.placed orders//src/orders/service.ts:17 placeOrder
        subscriber: notifications//src/subscriptions.ts:11 receipts | for await (const message of nc.subscribe('orders.placed')) await sendReceipt(message.json<OrderPlaced>());

      Types:
      orders//src/orders/types.ts:15 Order
        export interface Order {
          id: string;
          email: string;
          total: Money;
          status: 'pending' | 'paid' | 'cancelled';
        }
      orders//src/orders/types.ts:9 PlaceOrderBody
        export interface PlaceOrderBody {
          email: string;
          cardToken: string;
          lines: OrderLine[];
        }
      orders//src/orders/types.ts:3 OrderLine
        export interface OrderLine {
          sku: string;
          quantity: number;
          unitPrice: Money;
        }"
    `);
  });

  test('start_integration_walk', async () => {
    expect(await answer('start_integration_walk', { from: 'orders', to: 'payments' })).toMatchInlineSnapshot(`
      "Searched 7 repositories, all fresh
      2 links from orders to payments, 1 back.

      1. orders -> payments: endpoint POST /v1/charges [the host payments in PAYMENTS_URL matches its repository's name]
        entry: orders//src/orders/routes.ts:7 serves endpoint POST /v1/orders/, through create -> placeOrder
        caller: orders//src/clients/payments.ts:9 createCharge | const { data } = await withRetry(() => http.post('/v1/charges', body));
        endpoint: payments//payments/api/charges.py:12 create_charge - Charge a card for an order.
        effect: payments//payments/ledger.py:16 capture writes table charges
        effect: payments//payments/ledger.py:19 capture publishes topic payments.captured
        effect: payments//payments/ledger.py:21 capture publishes topic payments.failed
        effect: payments//payments/gateway.py:11 charge_card calls endpoint POST //api.cardgateway.example/v1/charges, through capture

      2. orders -> payments: endpoint POST /v1/orders/{order_id}/refund [the host payments in PAYMENTS_URL matches its repository's name]
        entry: orders//src/orders/routes.ts:9 serves endpoint POST /v1/orders/{id}/cancel, through cancel -> cancelOrder
        caller: orders//src/clients/payments.ts:14 refundOrder | await http.post(\`/v1/orders/\${orderId}/refund\`);
        endpoint: payments//payments/api/refunds.py:11 refund_order - Give back all that was charged for an order.
        effect: payments//payments/ledger.py:26 refund reads table charges
        effect: payments//payments/gateway.py:19 refund_charge calls endpoint POST //api.cardgateway.example/v1/charges/{charge_id}/refunds, through refund
        effect: payments//payments/ledger.py:34 audit writes table audit_entries, through refund -> log_action

      3. payments -> orders: topic payments.captured [same NATS subject]
        entry: payments//payments/api/charges.py:12 create_charge serves endpoint POST /v1/charges
        caller: payments//payments/ledger.py:19 capture | await events.emit(events.CAPTURED, event)
        topic: orders//src/events/payments.ts:7 listenForPayments
        handler: orders//src/events/payments.ts:9 listenForPayments.callback
        effect: orders//src/orders/repository.ts:31 OrderRepository.setStatus writes table orders, through markPaid
        effect: orders//src/orders/repository.ts:32 OrderRepository.setStatus writes table audit_entries, through markPaid"
    `);
    expect(await answer('start_integration_walk', { from: 'storefront', to: 'payments' })).toMatchInlineSnapshot(`
      "Searched 7 repositories, all fresh
      No direct link between storefront and payments.
      HTTP calls, topics and tables count. For imports, see find_consumers.

      Through others, storefront -> orders -> payments (one need not set off the next):
      storefront//src/lib/orders.ts:13 placeOrder -> endpoint POST /v1/orders/ -> orders//src/orders/routes.ts:7
      orders//src/clients/payments.ts:9 createCharge -> endpoint POST /v1/charges -> payments//payments/api/charges.py:12 create_charge"
    `);
  });

  test('get_impact from a config key to a table', async () => {
    const input = { repo: 'inventory', target: 'config:RESERVATION_MINUTES', profile: 'config_to_sql' };
    expect(await answer('get_impact', input)).toMatchInlineSnapshot(`
      "inventory @ COMMIT on main, fresh
      Impact of the config key RESERVATION_MINUTES
      Within depth 6: 3 chains from a config key to a table, and 0 heuristic.
      Through keys: no further consumers found.
      Searched 7 repositories, all fresh

      From config to SQL (3):
      RESERVATION_MINUTES -> inventory/stock.py:5 HOLD_MINUTES -> inventory/stock.py:35 reserve writes table reservations
      RESERVATION_MINUTES -> inventory/stock.py:5 HOLD_MINUTES -> inventory/stock.py:33 reserve -> inventory/stock.py:26 available reads table reservations
      RESERVATION_MINUTES -> inventory/stock.py:5 HOLD_MINUTES -> inventory/stock.py:33 reserve -> inventory/stock.py:26 available reads table stock_levels"
    `);
  });
});

test('a restricted token gets the same rows without what is hidden from it', async () => {
  await api.call('save_team', { name: 'checkout' });
  await api.call('save_grant', { team: 'checkout', repo: 'orders', level: 'code' });
  await api.call('save_grant', { team: 'checkout', repo: 'payments', level: 'metadata' });
  await api.call('save_person', { name: 'till', join: ['checkout'] });
  const { secret: token } = await api.call('issue_token', { person: 'till' });
  const client = createClient({ url: stack.queryUrl, token });

  expect(await consumers('GET /v1/orders/{id}', {}, client)).toEqual([]);
  expect(await consumers('POST /v1/charges', {}, client)).toEqual(['orders src/clients/payments.ts:9']);
  expect(await answer('bootstrap_client', { service: 'payments', only: 'POST' }, client)).toMatchInlineSnapshot(`
    "Searched 2 repositories, all fresh
    payments (FastAPI): 2 endpoints and 0 published topics found
    Left out, since their names lack "POST": 4.
    Types need access at the level code.

    How callers find it:
    PAYMENTS_URL = http://payments:8000 (in orders)

    POST /v1/charges payments//payments/api/charges.py:12 create_charge
      caller: orders//src/clients/payments.ts:9 createCharge | const { data } = await withRetry(() => http.post('/v1/charges', body));

    POST /v1/orders/{order_id}/refund payments//payments/api/refunds.py:11 refund_order
      caller: orders//src/clients/payments.ts:14 refundOrder | await http.post(\`/v1/orders/\${orderId}/refund\`);"
  `);
  expect(await answer('start_integration_walk', { from: 'storefront', to: 'orders' }, client)).toMatchInlineSnapshot(`
    "Searched 2 repositories, all fresh
    No indexed repository or service is named "storefront".

    There are:
    orders
    payments"
  `);
  // An edge that provides nothing takes every key away, which would bring out every user.
  const { revision } = (await client.call('get_status', { repo: 'orders' })).repository;
  const edge = { keys: [], exports: [], former: { provided: [], lost: [], symbols: [], revision } };
  const reached = async (caller) =>
    (await caller.call('follow_change', { repo: 'orders', edge })).owners.map(({ repository }) => repository);
  expect([await reached(api), await reached(client)]).toEqual([
    ['inventory', 'notifications', 'reporting', 'storefront'],
    [],
  ]);

  const rows = {
    list_projects: {},
    get_project: { name: 'checkout' },
    search_symbols: { name: 'placeOrder' },
    get_api_surface: { repo: 'payments' },
    get_owner: { target: 'orders//src/app.ts' },
    list_deprecations: { project: 'checkout' },
    route_incident: { trace },
    get_impact: { repo: 'orders', target: 'placeOrder' },
    start_integration_walk: { from: 'orders', to: 'payments' },
  };
  for (const [name, input] of Object.entries(rows)) {
    const text = await client.text(name, input);
    expect(text, name).toMatch(/orders|payments|2 repositories/);
    expect(text, name).not.toMatch(/storefront|notifications|reporting|Use audit|Charge a card|events\.emit/);
  }
});

describe('a laptop with the platform', () => {
  /** All that goes to the platform passes through here. */
  const sent = [];
  const relay = createServer((incoming, outgoing) => {
    const { method, headers } = incoming;
    incoming.on('data', (chunk) => sent.push(String(chunk)));
    incoming.pipe(
      request(stack.queryUrl + incoming.url, { method, headers }, (reply) => {
        reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
      }),
    );
  });
  let product, mcp;
  beforeAll(async () => {
    product = remoteProductIn(roots.commons, stack, { CODEATLAS_REMOTE: `http://127.0.0.1:${await listen(relay)}` });
    mcp = await product.mcp('--toolsets', 'all');
  });

  function edit(repo, path, from, to) {
    const file = join(roots[repo], path);
    const text = readFileSync(file, 'utf8');
    writeFileSync(file, text.replace(from, to));
    onTestFinished(() => writeFileSync(file, text));
  }
  const crossings = (text) => /^Through keys \(\d+\):\n((?:.+\n?)+)/m.exec(text)?.[1].trim().split('\n');

  test('an uncommitted edit names the teams that it breaks, and no source leaves', async () => {
    edit('commons', 'src/money.ts', '(1 + rate)', '(1 + rate + hushLevy)');
    expect(steady(await ask(mcp, 'get_impact'))).toMatchInlineSnapshot(`
      "commons @ COMMIT on main, fresh
      Impact of the working tree's changes against HEAD (1 file)
      Within depth 3: no dependents found outside tests; 1 test file.
      Through keys: 4 consumers in notifications, orders, storefront; 8 dependents behind them.
      Owners: notifications @larder/engagement; orders @larder/checkout; storefront @larder/checkout @larder/web
      Searched 7 repositories, all fresh

      Starting from (1):
      src/money.ts:21-23 Function addVat

      Test files to run (1):
      src/money.test.ts:6 rounds VAT half up calls addVat [exact]

      Through keys (4):
      orders src/orders/pricing.ts:8 totalOf calls export addVat, which commons src/money.ts:21 defines
      notifications src/subscriptions.ts:11 receipts subscribes to topic orders.placed, which orders src/orders/service.ts:17 placeOrder publishes
      storefront src/lib/orders.ts:13 placeOrder calls endpoint POST /v1/orders/, which orders src/orders/routes.ts:7 (handler create) serves
      storefront src/components/BuyButton.tsx:8 BuyButton.buy calls endpoint POST /api/checkout, which storefront src/app/api/checkout/route.ts:3 POST serves

      Behind those keys (8):
      notifications src/subscriptions.ts:6 subscribe calls receipts -> topic orders.placed [inferred]
      notifications src/main.ts:8 calls subscribe -> receipts -> topic orders.placed [inferred]
      orders src/orders/service.ts:13 placeOrder calls totalOf -> export addVat [exact]
      orders test/pricing.test.ts:5 adds VAT to the whole basket calls totalOf -> export addVat [exact]
      orders src/orders/controller.ts:8 create calls placeOrder -> totalOf -> export addVat [exact]
      storefront src/app/api/checkout/route.ts:4 POST calls placeOrder -> endpoint POST /orders [inferred]
      storefront src/components/BuyButton.tsx:11 BuyButton references BuyButton.buy -> endpoint POST /api/checkout [exact]
      storefront src/components/ProductCard.tsx:10 ProductCard calls BuyButton -> BuyButton.buy -> endpoint POST /api/checkout [exact]"
    `);
    expect(await ask(mcp, 'get_source', { path: 'commons//src/money.ts::addVat' })).toContain('hushLevy');
    expect(await ask(mcp, 'get_source', { path: 'orders//src/db.ts' })).toContain('pg.Pool');
    expect(sent.join('')).toContain('npm:@larder/commons#addVat');
    expect(sent.join('')).not.toMatch(/hushLevy|net\.cents/);
  });

  test('so does a function that was just renamed', async () => {
    edit('commons', 'src/money.ts', 'function addVat', 'function withVat');
    const broken =
      'orders src/orders/pricing.ts:8 totalOf calls export addVat, which commons src/money.ts:21 no longer exports';
    expect(crossings(await ask(mcp, 'get_impact'))[0]).toBe(broken);
    expect(crossings(await product.output('impact', 'addVat'))[0]).toBe(broken);
    expect(steady(await ask(mcp, 'find_consumers', { target: 'addVat' }))).toMatchInlineSnapshot(`
      "Searched 7 repositories, all fresh
      commons//src/money.ts:21 Function addVat
      2 uses in 1 repository (orders 2)
      Owners: orders @larder/checkout
      The working tree no longer has it. Its place is that in the commit which the platform indexed.

      Consumers:
      orders//src/orders/pricing.ts:8 totalOf [call, exact] | return addVat(sumMoney(amounts, lines[0].unitPrice.currency), config.vatRate);
      orders//src/orders/pricing.ts:1 [import, exact] | import { addVat, sumMoney, type Money } from '@larder/commons';"
    `);
  });

  test("the working tree's own uses count in place of its copy's", async () => {
    await ask(mcp, 'switch_project', { path: roots.orders });
    edit('orders', 'src/clients/payments.ts', /^/, '\n\n');
    edit('orders', 'src/orders/repository.ts', 'INSERT INTO order_lines', 'INSERT INTO lines');
    expect(steady(await ask(mcp, 'find_consumers', { target: 'POST /v1/charges' }))).toMatchInlineSnapshot(`
      "Searched 7 repositories, all fresh
      payments//payments/api/charges.py:12 Endpoint POST /v1/charges
      1 use in 1 repository (orders 1)

      Consumers:
      orders//src/clients/payments.ts:11 createCharge [request, exact: the host payments in PAYMENTS_URL matches its repository's name] | const { data } = await withRetry(() => http.post('/v1/charges', body));"
    `);
    expect(await ask(mcp, 'find_consumers', { target: 'table:order_lines' })).toContain(
      '1 use in 1 repository (reporting 1)',
    );
  });

  test('a changed prefix breaks the callers of every route below it', async () => {
    edit('orders', 'src/app.ts', "'/v1/orders'", "'/v2/orders'");
    expect(crossings(await ask(mcp, 'get_impact'))).toMatchInlineSnapshot(`
      [
        "notifications src/emails.ts:9 sendPaymentProblem calls endpoint GET /v1/orders/{id}, which orders src/orders/routes.ts:8 (handler show) no longer serves",
        "storefront src/lib/orders.ts:13 placeOrder calls endpoint POST /v1/orders/, which orders src/orders/routes.ts:7 (handler create) no longer serves",
        "storefront src/lib/orders.ts:17 getOrder calls endpoint GET /v1/orders/{id}, which orders src/orders/routes.ts:8 (handler show) no longer serves",
        "storefront src/components/BuyButton.tsx:8 BuyButton.buy calls endpoint POST /api/checkout, which storefront src/app/api/checkout/route.ts:3 POST serves",
      ]
    `);
  });

  test('records come from the platform', async () => {
    expect(await ask(mcp, 'list_projects')).toContain('checkout: 3 repositories');
  });

  test('a checkout that the platform does not know still gets its half, and the users of its package', async () => {
    const folder = join(folderWith({}, 'forks'), 'fork');
    execFileSync('git', ['clone', '--quiet', '--origin', 'upstream', roots.commons, folder]);
    await ask(mcp, 'switch_project', { path: folder });
    expect(steady(await ask(mcp, 'get_impact', { target: 'sumMoney' }))).toMatchInlineSnapshot(`
      "fork @ COMMIT on main, fresh
      Impact of src/money.ts:15-18 Function sumMoney
      Within depth 3: no dependents found outside tests; 1 test file.
      Through keys: no further consumers found; 1 possible consumer (heuristic).
      Searched 8 repositories, all fresh
      The platform does not index this checkout. It knows who uses its packages, but could not tell for its endpoints, topics and tables.

      Test files to run (1):
      src/money.test.ts:10 refuses mixed currencies calls sumMoney [exact]

      Heuristic through keys, not followed (1):
      orders src/orders/pricing.ts:8 totalOf calls export sumMoney, which fork src/money.ts:15 defines (npm:@larder/commons is also published by commons (package.json))"
    `);
  });

  test('so does one whose platform is down', async () => {
    await ask(mcp, 'switch_project', { path: roots.orders });
    relay.close().closeAllConnections();
    await once(relay, 'close');
    const missing = 'Could not tell for other repositories, so this is the working tree alone. Cannot reach';
    const impact = await ask(mcp, 'get_impact', { target: 'placeOrder' });
    expect(impact).toContain(missing);
    expect(impact).toContain('src/orders/controller.ts:8 create calls placeOrder');
    expect(await ask(mcp, 'find_consumers', { target: 'table:orders' })).toContain(missing);
    expect(await ask(mcp, 'who_calls', { function: 'totalOf', repo: 'orders' })).toContain('src/orders/service.ts:13');
  });
});
