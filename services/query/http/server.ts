import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import express, { type Express } from 'express';
import { CodeatlasError, messageOf } from '../../../contracts/errors.ts';
import type { CallOperation, Session } from '../../../contracts/operation.ts';
import { operationNamed, OPERATIONS } from '../../../contracts/operations/registry.ts';
import { BODY_LIMIT_BYTES, sendError } from './errors.ts';
import { requireOwnOrigin, requireToken } from './guards.ts';
import { openApiDocument } from './openapi.ts';

export interface HttpOptions {
  call: CallOperation;
  session: Session;
  version: string;
  host: string;
  port: number;
  token: string;
  /** More handlers by path, behind the same guards. Each reads its own body. */
  routes: Record<string, (request: IncomingMessage, response: ServerResponse) => Promise<void>>;
}

export async function startHttpServer(options: HttpOptions): Promise<{ url: string; close(): Promise<void> }> {
  const hostname = isIPv6(options.host) ? `[${options.host}]` : options.host;
  const server = createApp(options, hostname).listen(options.port, options.host);
  try {
    await once(server, 'listening');
  } catch (error) {
    throw new CodeatlasError('unavailable', `${messageOf(error)}; choose another address with --port or --host`);
  }
  return {
    url: `http://${hostname}:${(server.address() as AddressInfo).port}`,
    close: () => new Promise((resolve) => server.close(() => resolve())),
  };
}

function createApp({ call, session, version, token, routes }: HttpOptions, hostname: string): Express {
  const app = express().disable('x-powered-by').disable('etag');
  app.use((_request, response, next) => {
    response.set({ 'Cache-Control': 'no-store', 'X-Content-Type-Options': 'nosniff' });
    next();
  });
  app.use(requireOwnOrigin(hostname));

  let document: object | undefined;
  app.get('/openapi.json', (_request, response) => response.json((document ??= openApiDocument(version))));
  app.get('/healthz', (_request, response) => response.json({ status: 'ok' }));

  app.use(requireToken(token));
  for (const [path, handler] of Object.entries(routes)) app.all(path, handler);

  // Any content type is read as JSON: `curl -d` sends another, and ignoring its body would answer another question.
  const readBody = express.json({ limit: BODY_LIMIT_BYTES, type: () => true });
  for (const operation of OPERATIONS.map(({ name }) => operationNamed(name))) {
    app.post(`/v1/${operation.name}`, readBody, async (request, response) => {
      const output = await call(operation.name, request.body ?? {}, session);
      if (request.accepts('json', 'text') === 'text') response.type('text').send(operation.render(output));
      else response.json(output);
    });
  }

  app.use(({ method, path }) => {
    throw new CodeatlasError(
      'not_found',
      `No route ${method} ${path}; operations are POST /v1/<name>, see /openapi.json`,
    );
  });
  return app.use(sendError);
}
