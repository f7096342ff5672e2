import { expect, test } from 'vitest';
import { indexedOrganisation } from '../../organisation/testing/organisation.ts';

const organisation = indexedOrganisation({
  mono: {
    'services/users/package.json': { name: '@acme/users' },
    'services/users/main.ts': `import Fastify from 'fastify';
import { z } from 'zod';
const Rename = z.object({ name: z.string() });
interface Address { city: string }
interface User { address: Address }
interface Cache { size: number }
const app = Fastify();
app.put('/users/:id', async (request): Promise<User> => {
  const cache: Cache = { size: 1 };
  return Rename.parse(request.body);
});`,
    'services/web/package.json': { name: '@acme/web' },
    'services/web/api.ts': `interface Api { put(path: string): Promise<Response> }
function createApi(base: string): Api {
  return { put: (path) => fetch(base + path, { method: 'PUT' }) };
}
const users = createApi(process.env.USERS_URL);
export const rename = (id: string) => users.put(\`/users/\${id}\`);
class Billing {
  constructor(private base: string) {}
  pay() { return fetch(\`\${this.base}/pay\`, { method: 'POST' }); }
}
export const billing = new Billing('http://billing');
class Twice {
  constructor(private base: string) {}
  pay() { return fetch(\`\${this.base}/pay\`, { method: 'POST' }); }
}
export const [one, other] = [new Twice('http://billing'), new Twice('https://bank.example')];`,
  },
  billing: {
    'main.py': `import nats
from fastapi import Depends, FastAPI
from pydantic import BaseModel
from acme_events import PAID, Subjects, computed
app = FastAPI()
class Payment(BaseModel):
    cents: int
class Ledger: pass
@app.post("/pay")
async def pay(payment: Payment, ledger: Ledger = Depends(Ledger)):
    nc = await nats.connect()
    await nc.publish(PAID, b"")
    await nc.publish(Subjects.REFUNDED, b"")
    await nc.publish(computed, b"")
`,
    'alembic/versions/one.py': 'from alembic import op\ndef upgrade():\n    op.create_table("payments")\n',
  },
  events: {
    'pyproject.toml': '[project]\nname = "acme-events"\n',
    'acme_events/__init__.py': `PAID: str = "billing.paid"
computed = "billing.paid" + suffix()
class Subjects:
    REFUNDED = "billing.refunded"  # by hand
`,
  },
  audit: {
    'main.py': `import nats
from acme_events import computed
async def main():
    nc = await nats.connect()
    await nc.subscribe("billing.*")
    await nc.subscribe(computed)
`,
  },
  quiet: { 'main.py': 'import requests\ndef ping():\n    requests.get(lookup())\n' },
});

const walk = (from, to, more) => organisation.json('start_integration_walk', { from, to, ...more });
const linksOf = ({ tours }) =>
  tours.map(
    ({ name, certain, steps }) => `${name} ${steps.find(({ role }) => role === 'caller').line}${certain ? '' : '?'}`,
  );

test('services of one repository go by package, folder or path, and a factory is followed', async () => {
  for (const [from, to] of [
    ['mono//services/web', '@acme/users'],
    ['mono//services/web/', 'Users'],
  ]) {
    expect(linksOf(await walk(from, to))).toEqual(['PUT /users/{id} 6']);
  }
  expect((await walk('users', 'mono//services/web')).totals).toEqual({ forward: 0, backward: 1, heuristic: 0 });
  await expect(walk('mono', 'users')).rejects.toThrow('mono and mono//services/users overlap');
  expect((await walk('biling', 'users')).miss.candidates[0]).toBe('billing');
});

test("a class's only instance tells where its calls go", async () => {
  expect(linksOf(await walk('mono', 'billing'))).toEqual(['POST /pay 9', 'POST /pay 14?']);
});

test("a topic that a package's constant names is known by its value, where that is a plain text", async () => {
  expect(linksOf(await walk('billing', 'audit'))).toEqual(['billing.paid 12', 'billing.refunded 13']);
  const { crossings } = await organisation.json('get_impact', { repo: 'billing', target: 'pay' });
  expect(crossings.filter(({ type }) => type === 'Topic').map(({ name }) => name)).toEqual([
    'billing.paid',
    'billing.refunded',
  ]);
});

test('a folder named alembic does not hide the package', async () => {
  expect(await organisation.text('get_api_surface', { repo: 'billing' })).toContain('defines payments alembic/');
});

test('tours are paged, and keep their numbers', async () => {
  expect(await organisation.text('start_integration_walk', { from: 'billing', to: 'audit', offset: 1 })).toMatch(
    /\n2\. billing -> audit: topic billing\.refunded.*Shown 2-2 of 2/s,
  );
});

test('no link, a link through a third, and not knowing are three answers', async () => {
  const text = (from, to) => organisation.text('start_integration_walk', { from, to });
  expect(await text('events', 'mono')).toContain('No direct link between events and mono, nor one through other');
  expect(await text('audit', 'mono')).toContain('Through others, mono -> billing -> audit');
  expect(await text('quiet', 'mono')).toMatch(/Could not tell for sure.*URL is unknown \(1\): quiet\/\/main\.py:3/s);
});

test('a kit has what a handler takes and gives, and not what it merely uses', async () => {
  const shapes = async (service) => {
    const { offers, types } = await organisation.json('bootstrap_client', { service });
    const names = (ids) => ids.map((id) => id.split('::')[1]);
    return [names(offers[0].request), names(offers[0].response), names(types.map(({ id }) => id))];
  };
  expect(await shapes('users')).toEqual([['Rename'], ['User'], ['Rename', 'User', 'Address']]);
  expect(await shapes('billing')).toEqual([['Payment'], [], ['Payment']]);
});
