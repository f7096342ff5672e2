import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { connectNatsBus } from './bus.ts';

test.each([
  ['Authorization Violation', 'unauthorized'],
  ['Authentication Timeout', 'unavailable'],
])('a server that answers a login with %s is %s', async (answer, code) => {
  const server = createServer((socket) => {
    socket.write('INFO {"auth_required":true,"max_payload":1024,"version":"2.11.0"}\r\n');
    socket.on('error', () => {}).once('data', () => socket.end(`-ERR '${answer}'\r\n`));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `nats://127.0.0.1:${server.address().port}`;
  await expect(connectNatsBus({ url, user: 'codeatlas', password: 'right' })).rejects.toMatchObject({ code });
});
