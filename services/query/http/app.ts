import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import express, { type Express, type Router } from 'express';
import { Cancellation } from '../../../contracts/cancellation.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { LARGEST_REQUEST_BYTES } from '../../../contracts/limits.ts';
import type { Log } from '../../../contracts/log.ts';
import { ACTOR_HEADER, type Caller, type CallOperation, type Session } from '../../../contracts/operation.ts';
import { operationNamed, OPERATIONS } from '../../../contracts/operations/registry.ts';
import { sendErrors } from './errors.ts';
import { eventStream, type Live } from './event-stream.ts';
import { requireOwnOrigin, requireToken, type RightsOf } from './guards.ts';
import { openApiDocument } from './openapi.ts';
import { protectedResource } from './protected-resource.ts';

export interface AppOptions {
  /** The address that the server listens on. */
  host: string;
  publicHosts: string[];
  rightsOf: RightsOf;
  /** Where clients can sign in. */
  oidcIssuer?: string;
  log?: Log;
  /** Serves the operations. */
  api?: Api;
  /** What is served without a token. */
  open?: Router[];
  /** More handlers by path, behind the same guards. Each reads its own body. */
  routes?: Record<string, (request: IncomingMessage, response: ServerResponse, caller: Caller) => Promise<void>>;
}

interface Api {
  /** It judges the session's token. */
  call: CallOperation;
  session: Session;
  live: Live;
  version: string;
}

export function createApp({
  host,
  publicHosts,
  rightsOf,
  oidcIssuer,
  log,
  api,
  open,
  routes = {},
}: AppOptions): RequestListener {
  const app = express().disable('x-powered-by').disable('etag');
  app.use((_request, response, next) => {
    response.set({ 'Cache-Control': 'no-store', 'X-Content-Type-Options': 'nosniff' });
    next();
  });
  app.use(requireOwnOrigin(host, publicHosts));

  let document: object | undefined;
  if (api) app.get('/openapi.json', (_request, response) => response.json((document ??= openApiDocument(api.version))));
  app.get('/healthz', (_request, response) => response.json({ status: 'ok' }));

  if (oidcIssuer) app.use(protectedResource(oidcIssuer, publicHosts, Object.keys(routes)));
  if (open) app.use(open);
  app.use(requireToken(rightsOf));
  for (const [path, handler] of Object.entries(routes)) {
    app.all(path, (request, response) => handler(request, response, response.locals.caller));
  }
  if (api) addOperations(app, api);

  const known = api ? 'operations are POST /v1/<name>, see /openapi.json' : `this serves ${Object.keys(routes).join()}`;
  app.use(({ method, path }) => {
    throw new CodeatlasError('not_found', `No route ${method} ${path}; ${known}`);
  });
  return app.use(sendErrors(log));
}

function addOperations(app: Express, { call, session, live }: Api): void {
  app.get('/v1/access', (_request, response) => response.json(response.locals.caller.rights));
  app.get('/v1/events', eventStream(live));

  // Any content type is read as JSON: `curl -d` sends another, and ignoring its body would answer another question.
  const readBody = express.json({ limit: LARGEST_REQUEST_BYTES, type: () => true });
  for (const operation of OPERATIONS.map(({ name }) => operationNamed(name))) {
    app.post(`/v1/${operation.name}`, readBody, async (request, response) => {
      const { token } = response.locals.caller;
      const actor = request.get(ACTOR_HEADER) === 'agent' ? ({ kind: 'agent', name: 'http' } as const) : undefined;
      const { signal, cancel } = new Cancellation();
      response.once('close', () => response.writableEnded || cancel());
      const output = await call(operation.name, request.body ?? {}, { ...session, token, actor, signal });
      if (request.accepts('json', 'text') === 'text') response.type('text').send(operation.render(output));
      else response.json(output);
    });
  }
}
