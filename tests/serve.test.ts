import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createClient } from '../client/index.ts';
import { folderWith, PROJECT } from './testing/folders.ts';
import { listen } from './testing/network.ts';
import { productIn } from './testing/product.ts';

const TOKEN = 'never-shown-operator-token';
const folder = folderWith({ empty: '\n', short: 'never-shown\n' });
// Every address leads here, and no refused start may come this far.
let connections = 0;
const port = await listen(createServer().on('connection', () => connections++));
const at = (text) => text.replace(':PORT', `:${port}`);
const COMPLETE = {
  CODEATLAS_PORT: '0',
  CODEATLAS_METRICS_PORT: '0',
  CODEATLAS_TOKEN: TOKEN,
  CODEATLAS_NATS_URL: 'nats://127.0.0.1:PORT',
  CODEATLAS_NATS_TOKEN: 'never-shown',
  CODEATLAS_NEO4J_URL: 'bolt://127.0.0.1:PORT',
  CODEATLAS_NEO4J_PASSWORD: 'never-shown',
};

test.each([
  ['serve parser', { NATS_URL: '' }, 'Set CODEATLAS_NATS_URL or --nats-url'],
  ['serve parser', { NATS_TOKEN: '' }, 'NATS needs credentials'],
  ['serve parser --parse-jobs 0', {}, '--parse-jobs: expected a whole number from 1'],
  ['serve parser --nats-password never-shown', {}, "unknown option '--nats-password'"],
  ['serve parser --nats-password=never-shown', {}, "unknown option '--nats-password'"],
  ['serve ingest', { NEO4J_PASSWORD: '' }, 'Set CODEATLAS_NEO4J_PASSWORD or CODEATLAS_NEO4J_PASSWORD_FILE'],
  ['serve ingest', { WEBHOOK_SECRET_FILE: 'never-shown' }, 'CODEATLAS_WEBHOOK_SECRET_FILE: ENOENT'],
  ['serve ingest', { WEBHOOK_SECRET_FILE: 'empty' }, 'the file is empty'],
  ['serve sentinel', { NEO4J_CA_FILE: 'absent.pem' }, 'CODEATLAS_NEO4J_CA_FILE: ENOENT'],
  ['serve query', { TOKEN: '' }, 'Set CODEATLAS_TOKEN'],
  ['serve query', { TOKEN_FILE: 'short' }, 'set this or CODEATLAS_TOKEN, not both'],
  ['serve query --token-file short', {}, '--token-file: expected at least 16'],
  ['serve query', { OIDC_ISSUER: 'http://127.0.0.1:PORT' }, 'Set CODEATLAS_OIDC_AUDIENCE'],
  ['serve query', { OIDC_ISSUER: 'http://0.0.0.0:PORT', OIDC_AUDIENCE: 'atlas' }, 'expected an https URL'],
  ['serve query', { NATS_URL: 'nats://me:never-shown@127.0.0.1:PORT' }, 'holds credentials'],
  ['serve mcp-gateway', { QUERY_URL: 'http://0.0.0.0:PORT' }, 'CODEATLAS_ALLOW_PLAIN_HTTP'],
  ['repos --remote http://0.0.0.0:PORT', {}, 'unencrypted'],
  ['repos --remote https://me:never-shown@0.0.0.0:PORT', {}, 'must look like'],
  ['mcp --remote http://127.0.0.1:PORT', { TOKEN: '' }, 'Set CODEATLAS_TOKEN'],
])('%s with %j is one line that names the cause, and no secret', async (words, changes, cause) => {
  const changed = Object.entries(changes).map(([name, value]) => [`CODEATLAS_${name}`, value]);
  const env = Object.fromEntries([...Object.entries(COMPLETE), ...changed].map(([name, value]) => [name, at(value)]));
  const { status, stdout, stderr } = await productIn(folder, { env }).run(...at(words).split(' '));
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(/^codeatlas: .+\n$/) });
  expect(stderr).toContain(cause);
  expect(stdout + stderr).not.toContain('never-shown');
  expect(connections).toBe(0);
});

test('tokens come from a file as people save it, and a public name passes the guards', async () => {
  const tokens = ['the-new-operator-token', 'the-old-operator-token'];
  const file = join(folderWith({ tokens: `\uFEFF${tokens.join('\r\n')}\r\n\r\n` }), 'tokens');
  const env = {
    CODEATLAS_TOKEN: TOKEN,
    CODEATLAS_PUBLIC_HOSTS: 'Atlas.example',
  };
  const { url } = await productIn(folder, { env }).serve('--token-file', file);
  const scopeOf = (token) =>
    createClient({ url, token })
      .rights()
      .then(
        ({ scope }) => scope,
        ({ code }) => code,
      );
  const scopes = await Promise.all([...tokens, TOKEN].map(scopeOf));
  expect(scopes).toEqual(['admin', 'admin', 'unauthorized']);

  const statusWith = async (headers) =>
    (await once(request(`${url}/healthz`, { headers }).end(), 'response'))[0].statusCode;
  expect(await statusWith({ host: 'atlas.example', origin: 'https://atlas.example' })).toBe(200);
  expect(await statusWith({ host: 'atlas.example', origin: 'https://other.example' })).toBe(403);
  expect(await statusWith({ host: 'other.example' })).toBe(403);
});

test('the client follows no redirect, and takes no web page for an answer', async () => {
  const server = createServer(({ url }, response) =>
    response.writeHead(url.startsWith('/moved') ? 307 : 200, { location: '/', 'content-type': 'text/html' }).end('<p>'),
  );
  const origin = `http://127.0.0.1:${await listen(server)}`;
  for (const [path, status] of Object.entries({ '/moved': 307, '/': 200 })) {
    await expect(createClient({ url: origin + path, token: TOKEN }).text('list_repos', {})).rejects.toThrow(
      `status ${status}`,
    );
  }
  expect(() => createClient({ url: at('http://0.0.0.0:PORT'), token: TOKEN, allowPlainHttp: true })).not.toThrow();
});

test('the program of one-shot commands holds no code of servers', () => {
  const [program, server] = ['program', 'server-program'].map((name) =>
    readFileSync(join(PROJECT, `dist/${name}.cjs`), 'utf8'),
  );
  for (const sign of ['neo4j-driver', '@nats-io', '@opentelemetry/core', 'express'].map(
    (name) => `node_modules/${name}/`,
  )) {
    expect([program.includes(sign), server.includes(sign)], sign).toEqual([false, true]);
  }
});
