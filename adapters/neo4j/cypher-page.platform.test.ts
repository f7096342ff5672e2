import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SHOP } from '../../services/query/testing/shop.ts';
import { checkoutWith } from '../git/testing/folders.ts';
import { servicesOn } from './testing/deployment.ts';
import { cypher, openForTest } from './testing/server.ts';

test('each query in docs/cypher.md gives the right rows', async () => {
  const repo = `shop-${randomUUID()}`;
  const cycle = { 'web/a.ts': "import './b';\n", 'web/b.ts': "import './a';\n" };
  const call = await servicesOn(await openForTest(), checkoutWith({ ...SHOP, ...cycle }, repo));
  await call('index_repository');
  await call('index_repository', { force: true });

  const page = readFileSync(new URL('../../docs/cypher.md', import.meta.url), 'utf8');
  const answers: Record<string, string[]> = {};
  for (const section of page.split('\n### ')) {
    const query = /```cypher\n([^`]+)```/.exec(section)?.[1];
    if (!query) continue;
    const { rows } = await cypher(query, { repo, name: 'formatPrice', class: 'Store', path: 'web/money.ts' });
    answers[section.split('\n')[0]!] = rows.map((row) => row.join(' '));
  }
  expect(answers).toMatchInlineSnapshot(`
    {
      "Files that import each other": [
        "web/a.ts web/b.ts",
      ],
      "Functions with no known use": [
        "api/orders.py::open_cache",
        "api/orders.py::render",
        "web/cart.ts::badge",
        "web/cart.ts::guess",
        "web/cart.ts::labels",
        "web/money.ts::parsePrice",
      ],
      "The most called functions": [
        "api/orders.py::place 2",
        "api/stores.py::Store.save 2",
        "api/orders.py::open_disk 1",
        "api/stores.py::DiskStore.save 1",
        "api/stores.py::Store.__init__ 1",
        "web/cart.ts::total 1",
        "web/money.ts::formatPrice 1",
        "web/page.ts::render 1",
      ],
      "The outline of a file": [
        "formatPrice 2",
        "showPrice 6",
        "parsePrice 8",
        "TAX_RATE 12",
      ],
      "The packages that a repository uses": [
        "npm:react 1",
        "python:os 1",
      ],
      "The subclasses of a class": [
        "api/stores.py::DiskStore 1",
        "api/stores.py::CachedStore 2",
      ],
      "The tests that reach a function": [
        "web/page.test.ts renders the total. Really",
      ],
      "What a repository is made of": [
        "File 14",
        "Function 13",
        "Method 5",
        "Directory 4",
        "Class 3",
        "Variable 2",
        "Property 1",
      ],
      "What overrides the methods of a class": [
        "save api/stores.py::CachedStore.save",
        "save api/stores.py::DiskStore.save",
      ],
      "Where a name is defined": [
        "web/money.ts 2 Function",
      ],
      "Who calls a function": [
        "web/cart.ts::total 10 exact",
      ],
      "Who imports a file, directly or not": [
        "web/cart.ts",
        "web/index.ts",
        "web/page.test.ts",
        "web/page.ts",
      ],
    }
  `);
});
