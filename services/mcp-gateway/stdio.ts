import { finished } from 'node:stream/promises';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createMcpServer, type GatewayOptions } from './server.ts';

/** Serves one client, and resolves when it has gone. */
export async function serveMcpOnStdio(options: GatewayOptions): Promise<void> {
  const connection = serveStdio(() => createMcpServer(options, 'stdio'), {
    onerror: (error) => console.error(`codeatlas: ${error.message}`),
  });
  await finished(process.stdin, { writable: false });
  await connection.close();
}
