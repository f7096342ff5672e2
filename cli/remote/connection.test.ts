import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../client/index.ts';
import { connectionTo } from './connection.ts';

const JSON_TYPE = { 'content-type': 'application/json' };

describe.each(['fetch', 'fetchWhole'] as const)('a client that uses %s', (way) => {
  async function ask(listener: RequestListener, signal?: AbortSignal) {
    const server = createServer(listener).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close().closeAllConnections());
    await once(server, 'listening');
    const connection = connectionTo(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, false);
    const client = createClient({ ...connection, token: 'secret', fetch: connection[way] });
    return client.call('query_codebase', { query: 'é日本' }, { signal });
  }

  test('sends its input and reads the answer', async () => {
    expect(await ask((request, response) => request.pipe(response.writeHead(200, JSON_TYPE)))).toEqual({
      query: 'é日本',
    });
  });

  test('passes a refusal on', async () => {
    const error = { code: 'forbidden', message: 'No.' };
    const asking = ask((_, response) => response.writeHead(403, JSON_TYPE).end(JSON.stringify({ error })));
    await expect(asking).rejects.toMatchObject(error);
  });

  test.each([204, 307, 502])('names the address that answers with a bare %i', async (status) => {
    const asking = ask((_, response) => response.writeHead(status, { location: '/elsewhere' }).end());
    await expect(asking).rejects.toThrow(`/v1/query_codebase answered with status ${status}`);
  });

  test('takes half an answer for an outage', async () => {
    const asking = ask((_, response) => response.writeHead(200, JSON_TYPE).write('{', () => response.destroy()));
    await expect(asking).rejects.toMatchObject({ code: 'unavailable' });
  });

  test('hangs up when its call is cancelled', async () => {
    const controller = new AbortController();
    let closed: Promise<unknown> | undefined;
    const asking = ask((_, response) => {
      closed = once(response, 'close');
      controller.abort(new Error('Enough.'));
    }, controller.signal);
    await expect(asking).rejects.toThrow('Enough.');
    await closed;
  });
});
