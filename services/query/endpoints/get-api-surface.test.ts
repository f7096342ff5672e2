import { expect, it } from 'vitest';
import { indexedRepository } from '../testing/indexed-repository.ts';

const repository = indexedRepository({
  'src/app.ts': [
    "import express from 'express';",
    "import { list } from './list';",
    'const app = express(), old = express.Router();',
    "app.get('/api/orders', list);",
    "app.post('/api/secret', () => fetch(`${process.env.STOCK_URL}/take`).then(() => fetch(next)));",
    "old.get('/old', list);",
  ].join('\n'),
  'src/list.ts': 'export function list() {}',
  'src/app.test.ts': "fetch('/api/orders');",
  'openapi.yaml':
    '\uFEFFopenapi: 3.1.0\r\nservers:\r\n  - url: /api\r\npaths:\r\n  /orders:\r\n    get: {}\r\n    delete: {}\r\n',
  'codeatlas.yaml': 'services:\n  .: [orders]\n',
});

it('shows routes, how they differ from the OpenAPI file, and what the service uses', async () => {
  expect(await repository.text('get_api_surface', {})).toMatchInlineSnapshot(`
    "2 routes, 1 declared route not served, 1 unmounted route, 1 HTTP call, 1 config key
    Served, but not in the OpenAPI file: 1.
    Could not tell the URL of 1 more HTTP call.
    Left out: 1 in tests.

    Routes (Express):
    GET /api/orders src/app.ts:4 -> src/list.ts:1 list
    POST /api/secret src/app.ts:5 -> POST /api/secret [not in OpenAPI]

    Declared in OpenAPI, but no code is seen to serve it:
    DELETE /api/orders openapi.yaml:7

    On a router that no application is seen to mount (paths lack its prefix):
    GET /old src/app.ts:6 -> src/list.ts:1 list

    HTTP calls:
    GET {STOCK_URL}/take src/app.ts:5 POST /api/secret

    Config keys:
    reads STOCK_URL src/app.ts:5 POST /api/secret"
  `);
});

it('gives one list, or one folder', async () => {
  const { entries } = await repository.json('get_api_surface', { only: 'unserved' });
  expect(entries.map(({ name }) => name)).toEqual(['DELETE /api/orders']);
  expect(await repository.text('get_api_surface', { path: 'src/list.ts' })).toBe('no served routes found');
});

it('names a broken OpenAPI file', async () => {
  repository.write({ 'openapi.yaml': 'openapi: 3.1.0\npaths:\n  /a:\n    get: {\n' });
  expect(await repository.text('get_api_surface', {})).toMatch(
    /openapi\.yaml \(partly parsed: its routes could not be read/,
  );
  repository.reset();
});

it('exports a node for each key', async () => {
  const { rows } = await repository.json('export_graph', { budget: 1e6 });
  const to = '/Endpoint/GET {STOCK_URL}/take';
  expect(rows).toContainEqual({
    kind: 'node',
    id: to,
    type: 'Endpoint',
    name: 'GET {STOCK_URL}/take',
    path: '',
    start: 0,
    end: 0,
  });
  expect(rows).toContainEqual({
    kind: 'edge',
    type: 'CONSUMES',
    from: 'src/app.ts::POST /api/secret',
    to,
    lines: [5],
    evidence: 'exact',
  });
});
