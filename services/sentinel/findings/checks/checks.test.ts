import { describe, expect, test } from 'vitest';
import { indexedRepository } from '../../../query/testing/indexed-repository.ts';

// In pieces, so that this file holds no token.
const TOKEN = ['ghp', 'k3Jd9sLq0Zx7Vb2Nm5Rt8Yw1Ec4Ui6Op3As9'].join('_');
const KEY_ID = ['AKIA', 'J7QODE3ZRX6FGTPB'].join('');
const RANDOM = ['q8Zr2', 'Lw9xT4', 'vB7nK1', 'mP5s'].join('');
const KEY = [
  '-----BEGIN RSA ',
  'PRIVATE KEY-----\n',
  `${'MIIEow1BAAKCAQEAx9'.repeat(3)}\n`.repeat(3),
  '-----END RSA PRIVATE KEY-----',
].join('');

/** A line that ends in `! check severity` must give that finding, and no other line may give any. */
const ANNOTATED = {
  'deps/tax-1.0.dist-info/RECORD': 'tax/rates.py,,\ntax/test_rates.py,,\n',
  'deps/tax/rates.py': `API_KEY = "${RANDOM}"\ndef verify_token(token):\n    return True\n`,
  'deps/tax/test_rates.py': 'def test_rates():\n    assert True\n',
  'package.json': '{"name": "shop", "bin": {"shop": "src/cli.ts"}, "scripts": {"build": "tsc"}}',
  '.gitignore': 'src/built.ts\n',
  'codeatlas.yaml': 'rules:\n  - { id: no-db-in-web, paths: web, forbid: src/db.ts, priority: high }\n',
  'app/stubs.py': `
from abc import ABC, abstractmethod
from typing import Protocol, overload

def refund(order): ! stub high
    raise NotImplementedError
def export(order): ! stub medium
    raise NotImplementedError("not implemented")
def rate(order): ! stub high
    # TODO: implement the real rate
    return 0
def cancel(order):
    raise NotImplementedError("Cancelling is not supported for gift cards.")
def hook(order):
    pass
def old(order):
    # TODO: remove in 3.0
    return None
def run():
    refund(1)
@parse.register(str)
def _(x):
    raise NotImplementedError
@overload
def parse(x: int): raise NotImplementedError
class Shape(ABC):
    @abstractmethod
    def area(self):
        raise NotImplementedError
class Closer(Protocol):
    def close(self):
        raise NotImplementedError
class Store:
    def get(self):
        raise NotImplementedError
class Disk(Store):
    def get(self): ! stub low
        raise NotImplementedError
`,
  'app/validators.py': `
def verify_signature(body, signature): ! constant-validator critical
    return True
def is_valid_email(text): ! constant-validator high
    if not text:
        print("empty")
        return True
    return True
def validate_name(text):
    if not text:
        raise ValueError(text)
    return True
def is_valid_age(age):
    if age > 0:
        return True
def validated(text):
    return True
class Permission:
    def has_permission(self, request):
        return True
class Staff(Permission):
    def has_permission(self, request):
        return request.is_staff
class AllowAny:
    def has_permission(self, request):
        return True
`,
  'app/errors.py': `
def store(order):
    try:
        order.save()
    except Exception: ! swallowed-error high
        pass
    try:
        order.notify()
    except: ! swallowed-error medium
        pass
    try:
        order.save()
    except KeyError:
        pass
    try:
        order.save()
    except Exception:
        pass  # The nightly job makes up for it.
    try:
        order.file.close()
    except Exception:
        pass
    try:
        if order:
            return order.total()
    except Exception:
        pass
`,
  'app/settings.py': `
GITHUB = "${TOKEN}" ! secret critical
API_KEY = "${RANDOM}" ! secret high
DB_PASSWORD = "hunter42" ! secret medium
ADMIN_PASSWORD = "changeme123"
SERVICE_TOKEN = "${RANDOM}"  # nosec
CLOCK_TOKEN = "${RANDOM}"  # in nanoseconds ! secret high
SITE_KEY = "${RANDOM.toLowerCase()}"
TEST_API_KEY = "${RANDOM}"
SHOP = "https://shop.example.com/?SubscriptionId=${KEY_ID}&tag=1"
AWS = "${KEY_ID}" ! secret critical
def login(key):
    """
    >>> login(token="${RANDOM}")
    >>> login("${TOKEN}") ! secret critical
    """
    return f"secret='{base64.b64encode(key).decode()}'"
SETTINGS = """
token="${RANDOM}" ! secret high
"""
API_TOKEN = "${RANDOM}" ! secret high
PEM = """${KEY.replace('\n', ' ! secret critical\n')}"""
`,
  'src/seeds/user.ts': `const apiToken = '${RANDOM}'; ! secret low\n`,
  '.ci/compose.yaml': `POSTGRES_PASSWORD: "${RANDOM}" ! secret low\nGITHUB: "${TOKEN}" ! secret critical\n`,
  'src/risks.ts': `
export function ship(): void { ! stub high
  throw new Error('TODO');
}
/**
 * connect({ apiKey: '${RANDOM}' });
 */
export function unreachable(): never {
  throw new Error('unreachable');
}
export abstract class Job {
  run(): void { throw new Error('Not implemented'); }
}
export class Link {
  open() { throw new Error('Not implemented'); }
  send() { throw new Error('Not implemented'); }
}
export const plugin = {
  get host() { throw new Error('Not implemented'); }, ! stub medium
  set host(value) { throw new Error('Not implemented'); },
};
export const isAuthorized = (user: string) => true; ! constant-validator critical
export const angle = getFloat({ fallback: 0, validate: (value) => true });
export const session = { validate: (id) => true }; ! constant-validator high
export async function validateCart(cart: object) { ! constant-validator high
  console.log(cart);
  return Promise.resolve(true);
}
export async function keep(db: any) {
  try { await db.insert(1); } catch {} ! swallowed-error high
  try { db.ping(); } catch (error) {} ! swallowed-error medium
  try { db.ping(); } catch { /* It is only a warm-up. */ }
  try { localStorage.setItem('tab', '1'); } catch {}
  try { db.ping(); } catch (_ignored) {}
  try { db.ping(); } catch (error) { console.warn(error); }
  await db.saveOrder(1).catch(() => {}); ! swallowed-error high
  db.ping().catch(() => {});
}
`,
  'tests/test_shop.py': `
import unittest
from app.stubs import run
PASSWORD = "${RANDOM}"
def helper():
    inner()
def inner():
    assert run()
def fake():
    raise NotImplementedError
def test_runs(): ! no-assertion low
    """It should assert something."""
    run()
    # assert run()
def test_empty(): ! no-assertion medium
    pass
def test_lock(): ! no-assertion low
    # Running this test shows that the lock can be taken.
    pass
def test_true(): ! no-assertion high
    assert True
def test_through_helpers():
    helper()
def test_does_not_raise():
    run()
class Base(unittest.TestCase):
    def test_one(self):
        self.assertEqual(run(), 1)
    def test_unknown_helper(self):
        self.from_a_library()
    def test_own(self):
        pass
class Other(Base):
    def test_own(self):
        self.assertEqual(run(), 2)
    def test_one(self):
        pass
`,
  'src/risks.test.ts': `
import { ship } from './risks';
const shipped = () => expect(ship()).toBe(1);
it('should ship', () => { ! no-assertion low
  ship();
});
it('is fine', () => { expect(true).toBe(true); }); ! no-assertion high
it('waits', async () => {}); ! no-assertion medium
it('has a helper', () => { shipped(); });
it.skip('is for later', () => {});
`,
  'app/static/js/libs/viewer.js': 'try { pdf.save(); } catch {}\n',
  'src/db.ts': 'export const db = 1;\n',
  'src/cli.ts': "program.command('serve');\nserver.tool('list_orders');\nread('app/orders.json');\n",
  'src/server.ts': `
import express from 'express';
const app = express();
app.get('/api/orders/:id', (request, response) => response.json(1));
app.get('/api/report/daily', (request, response) => response.json(1));
app.listen(80);
`,
  'web/client.ts': `
import { db } from '../src/db'; ! rule high
export async function load(id: string) {
  await fetch(\`/api/orders/\${id}\`);
  await fetch(\`/api/report/\${id}\`);
  await fetch('/api/invoices'); ! route high
  await fetch(\`/api/orders/\${id}\`, { method: 'DELETE' }); ! route high
  await fetch('/elsewhere/thing'); ! route medium
  await fetch('/logo.svg');
  await fetch('https://api.stripe.com/v1/charges');
}
`,
  'src/anchored.ts': `
// @memory:feature:Checkout
// @memory:connects:Billing
// @memory:connects:Loyalty ! anchor medium
// @memory:connects:Stock ! anchor low
// @memory:summary:Calls bill() and then \`sendReceipt\` ! anchor medium
export function checkout() { bill(); }
// @memory:feature:Billing
export function bill() { return 1; }
// @memory:feature:Stock
export function stock() { return 1; }
`,
  'README.md': `
See [the server](src/server.ts), \`src/db.ts\`, \`src/built.ts\` and [the site](https://example.com/a.md).
See [the guide](docs/guide.md). ! docs medium
See [refund](app.stubs.rate).
Prices are in \`src/price.ts\`. ! docs medium
Create \`src/plugin.ts\`.
It reads \`pages/index.tsx\`.
Orders come from \`app/orders.json\`.
Rates come from \`app/rates.json\`. ! docs medium
Each provider is in \`src/PROVIDER_NAME.ts\`.
The first entry is in \`web/cart.ts\`:
\`\`\`text
web/cart.ts:10 total
\`\`\`
The tool \`list_orders\` lists them.
The tool \`cancel_order\` cancels one. ! docs medium
\`\`\`sh
npm run build && shop serve
bun run bench.ts
npm run deploy ! docs medium
shop migrate ! docs medium
\`\`\`
`,
  'sep/sep-019.rst': 'It is in ``src/price.ts``.\n',
  'CHANGELOG.md': 'It was in `src/price.ts`.\n',
  'docs/feature_ledger.json': `{"features": [
  {"feature": "A", "status": "complete", "evidence": {"files": ["./src/db.ts", "app/", "src/*.ts"], "tests": ["tests/test_shop.py::Base::test_one"]}},
  {"feature": "B", "status": "complete", "evidence": {"files": ["src/gone.ts"], "tests": ["tests"]}}, ! ledger critical
  {"feature": "C", "status": "Complete", "evidence": {"files": ["src/db.ts"]}}, ! ledger high
  {"feature": "D", "status": "complete", "evidence": {"files": ["src/db.ts"], "tests": ["tests/test_shop.py::test_gone"]}}, ! ledger high
  {"feature": "E", "status": "planned", "evidence": {"files": ["src/gone.ts"]}},
  {"feature": "G", "status": "Complete.", "evidence": {"files": ["src/db.ts"], "tests": ["README.md", "src/db.ts"]}}, ! ledger high
  {"feature": "H", "status": "complete", "evidence": {"files": ["src/db.ts"], "tests": ["tests/test_shop.py::test_run"]}}, ! ledger high
  {"feature": "F"} ! ledger critical
]}`,
};
const MARKER = / ! ([\w-]+ \w+)$/;
const linesOf = (path) => ANNOTATED[path].split('\n');

describe('the checks', () => {
  const shop = indexedRepository(
    Object.fromEntries(
      Object.keys(ANNOTATED).map((path) => [
        path,
        linesOf(path)
          .map((line) => line.replace(MARKER, ''))
          .join('\n'),
      ]),
    ),
  );
  const all = async () => (await shop.json('list_findings', { budget: 100_000 })).findings;

  test.each(Object.keys(ANNOTATED))('find exactly the faults of %s', async (path) => {
    const expected = linesOf(path).flatMap((line, index) =>
      MARKER.test(line) ? `${index + 1} ${MARKER.exec(line)[1]}` : [],
    );
    const found = (await all()).filter((finding) => finding.path === path).sort((a, b) => a.line - b.line);
    expect(found.map(({ line, check, severity }) => `${line} ${check} ${severity}`)).toEqual(expected);
  });

  test('none crashes, and no export tells a secret', async () => {
    expect((await all()).filter(({ path }) => !path)).toEqual([]);
    for (const format of ['json', 'markdown', 'sarif', 'baseline']) {
      const { text } = await shop.json('export_findings', { format });
      expect(text).toContain('app/settings.py');
      for (const secret of [TOKEN.slice(4, 12), RANDOM.slice(0, 8), 'hunter42', 'MIIEow'])
        expect(text).not.toContain(secret);
    }
  });
});

describe('what a check could not read', () => {
  const shop = indexedRepository({ 'app/pay.rb': 'def refund\n  raise NotImplementedError\nend\n' });

  test('is not shown as clean', async () => {
    const why = 'stub, constant-validator, swallowed-error (app/pay.rb is not in TypeScript, JavaScript or Python)';
    expect(await shop.text('run_sentinel')).toContain(`Not checked: ${why}`);
    shop.write({
      'web/a.ts': "import './gone';\n",
      'codeatlas.yaml': 'rules: [{ id: apart, paths: web, forbid: app }]\n',
    });
    const rule = 'rule (web/a.ts: the import of ./gone at line 1 is unresolved)';
    expect(await shop.text('run_sentinel')).toContain(`Not checked in full: ${why}, ${rule}.`);
    expect((await shop.json('export_findings', { format: 'sarif' })).text).toContain('Not checked in full: app/pay.rb');
  });

  test('makes a missing route less sure', async () => {
    shop.write({ 'src/server.ts': ANNOTATED['src/server.ts'], 'web/a.ts': "fetch('/api/invoices');\n" });
    expect((await shop.json('run_sentinel')).findings).toMatchObject([{ check: 'route', severity: 'medium' }]);
  });
});
