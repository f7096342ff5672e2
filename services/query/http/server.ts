import { once } from 'node:events';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { CodeatlasError, messageOf } from '../../../contracts/errors.ts';
import { EVENT_STREAM } from '../../../contracts/live-events.ts';

/** A load balancer must be the one to close an idle connection, or its next request fails. They wait up to 600 s. */
const KEEP_ALIVE_MILLISECONDS = 620_000;
/** How long a caller may take to send a request. */
const REQUEST_MILLISECONDS = 75_000;

/** Closing takes no new connection, and waits for the answers that are under way. Event streams are cut. */
export async function startHttpServer(
  { host, port }: { host: string; port: number },
  listener: RequestListener,
): Promise<{ url: string; close(): Promise<void> }> {
  const underWay = new Set<ServerResponse>();
  const timeouts = {
    keepAliveTimeout: KEEP_ALIVE_MILLISECONDS,
    headersTimeout: REQUEST_MILLISECONDS,
    requestTimeout: REQUEST_MILLISECONDS,
  };
  const server = createServer(timeouts, (request, response) => {
    underWay.add(response);
    response.once('close', () => {
      underWay.delete(response);
      // Connections that have not begun a request would hold the server open.
      if (!server.listening && !underWay.size) server.closeAllConnections();
    });
    listener(request, response);
  }).listen(port, host);
  try {
    await once(server, 'listening');
  } catch (error) {
    throw new CodeatlasError('unavailable', `${messageOf(error)}; choose another address with --port or --host`);
  }
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close();
      for (const response of underWay) {
        if (!response.headersSent) response.setHeader('Connection', 'close');
        else if (isEndless(response)) response.destroy();
      }
      if (!underWay.size) server.closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** MCP streams its answer to a POST in the same format, and that must be finished. */
function isEndless(response: ServerResponse): boolean {
  return response.req.method === 'GET' && String(response.getHeader('Content-Type')).startsWith(EVENT_STREAM);
}
