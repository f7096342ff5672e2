import { finished } from 'node:stream/promises';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { LARGEST_REQUEST_BYTES } from '../../contracts/limits.ts';
import { createMcpServer, type GatewayOptions } from './server.ts';

/** The SDK hangs up on a longer message. Below it, an input that is too large gets an answer that says so. */
const LONGEST_MESSAGE_BYTES = 8 * LARGEST_REQUEST_BYTES;

/** Serves one client, and resolves when it has gone. */
export async function serveMcpOnStdio(options: GatewayOptions): Promise<void> {
  const connection = serveStdio(() => createMcpServer(options, 'stdio'), {
    transport: new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: LONGEST_MESSAGE_BYTES }),
    onerror: (error) => console.error(`codeatlas: ${error.message}`),
  });
  await finished(process.stdin, { writable: false });
  await connection.close();
}
