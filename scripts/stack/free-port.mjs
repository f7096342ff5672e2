import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

/** Systems hand out ports above these by themselves, so one of those may be gone before its server has started. */
const PORTS = [10_000, 30_000];
const tried = new Set();

/** A loopback port for a server that cannot choose its own. */
export async function freePort() {
  const port = randomInt(...PORTS);
  if (tried.has(port)) return freePort();
  tried.add(port);
  const probe = createServer().listen(port, '127.0.0.1');
  try {
    await once(probe, 'listening');
  } catch (error) {
    if (['EADDRINUSE', 'EACCES'].includes(error.code)) return freePort();
    throw error;
  }
  await once(probe.close(), 'close');
  return port;
}
