import { once } from 'node:events';
import { statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, expect, test } from 'vitest';
import * as z from 'zod';
import { createClient } from '../client/index.ts';
import { OPERATIONS } from '../contracts/operations/registry.ts';
import { repositoryWith, SHOP } from './testing/folders.ts';
import { productIn } from './testing/product.ts';

const shop = repositoryWith(SHOP);
const product = productIn(shop);
let server;
beforeAll(async () => {
  server = await product.serve();
});

/** Unlike fetch, this can set Host. */
async function send(path, { method = 'POST', body, ...given } = {}) {
  const headers = JSON.parse(JSON.stringify({ authorization: `Bearer ${server.token}`, ...given }));
  const [response] = await once(request(server.url + path, { method, headers }).end(body), 'response');
  return { status: response.statusCode, body: JSON.parse(await text(response)) };
}

test.each(['/v1/list_repos', '/mcp'])('%s refuses a wrong token, Host or Origin', async (path) => {
  const statusWith = async (headers) => (await send(path, headers)).status;
  expect(await statusWith({ authorization: undefined })).toBe(401);
  expect(await statusWith({ authorization: `Bearer ${server.token}x` })).toBe(401);
  expect(await statusWith({ authorization: server.token })).toBe(401);
  expect(await statusWith({ host: 'localhost.example.com' })).toBe(403);
  expect(await statusWith({ origin: 'https://example.com' })).toBe(403);
  expect(await statusWith({ origin: 'null' })).toBe(403);
});

test('its own names and origin pass', async () => {
  for (const host of ['localhost', '127.0.0.1', '[::1]'].map((name) => `${name}:${new URL(server.url).port}`)) {
    expect((await send('/v1/list_repos', { host, origin: `http://${host}` })).status).toBe(200);
  }
});

test('it binds loopback, and keeps a private token that it never prints', async () => {
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(server.seen.stdout).not.toContain(server.token);
  if (process.platform !== 'win32')
    expect(statSync(join(product.env.CODEATLAS_HOME, 'token')).mode & 0o777).toBe(0o600);
  expect((await product.serve()).token).toBe(server.token);
});

test.each([
  ['/v1/who_calls', '{"function":', 400, 'invalid_input', 'not a JSON object'],
  ['/v1/who_calls', '{"function":3}', 400, 'invalid_input', 'function'],
  ['/v1/who_calls', '{"function":"a","typo":1}', 400, 'invalid_input', 'typo'],
  ['/v1/who_calls', '{"function":"a","repo":"nowhere"}', 404, 'not_found', 'nowhere'],
  ['/v1/nothing', '{}', 404, 'not_found', '/v1/nothing'],
])('%s with %s is a %i', async (path, body, status, code, cause) => {
  expect(await send(path, { body })).toEqual({
    status,
    body: { error: { code, message: expect.stringContaining(cause) } },
  });
});

test('a body past the limit is refused', async () => {
  const body = JSON.stringify({ function: 'a'.repeat(9_000_000) });
  expect(await send('/v1/who_calls', { body })).toMatchObject({
    status: 413,
    body: { error: { code: 'limit_exceeded' } },
  });
});

test('health and OpenAPI need no token, and OpenAPI describes real answers', async () => {
  const open = { method: 'GET', authorization: undefined };
  expect(await send('/healthz', open)).toEqual({ status: 200, body: { status: 'ok' } });
  const { paths } = (await send('/openapi.json', open)).body;
  expect(Object.keys(paths)).toEqual(OPERATIONS.map(({ name }) => `/v1/${name}`));
  // A reference inside a schema would point into the document, where it finds nothing.
  expect(JSON.stringify(paths)).not.toMatch(/"\$ref":"#(?!\/components\/)/);

  const schema = z.fromJSONSchema(paths['/v1/who_calls'].post.responses[200].content['application/json'].schema);
  const { body } = await send('/v1/who_calls', { body: '{"function":"addTax"}' });
  expect([schema.safeParse(body).success, schema.safeParse({}).success]).toEqual([true, false]);
});

test('a port in use is one line', async () => {
  expect(await product.run('serve', 'all', '--port', new URL(server.url).port)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^codeatlas: .*already in use.*--port.*\n$/),
  });
});

test('the client keeps error codes, and says so when the server has stopped', async () => {
  const { url, token, child, ended } = await productIn(shop, { env: { CODEATLAS_TOKEN: 'given-by-the-user' } }).serve();
  const client = createClient({ url, token });
  await expect(createClient({ url, token: 'wrong' }).call('list_repos', {})).rejects.toMatchObject({
    code: 'unauthorized',
  });
  await expect(client.call('who_calls', {})).rejects.toMatchObject({ code: 'invalid_input' });
  child.kill('SIGTERM');
  const { status } = await ended;
  if (process.platform !== 'win32') expect(status).toBe(0);
  await expect(client.call('list_repos', {})).rejects.toMatchObject({ code: 'unavailable' });
});
