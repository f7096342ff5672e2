import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import express, { type Express } from 'express';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Log } from '../../../contracts/log.ts';
import { mayCall, type Caller, type CallOperation, type Session } from '../../../contracts/operation.ts';
import { operationNamed, OPERATIONS } from '../../../contracts/operations/registry.ts';
import { BODY_LIMIT_BYTES, Forbidden, sendErrors } from './errors.ts';
import { requireOwnOrigin, requireToken, type ScopeOf } from './guards.ts';
import { openApiDocument } from './openapi.ts';

export interface AppOptions {
  /** The address that the server listens on. */
  host: string;
  publicHosts: string[];
  scopeOf: ScopeOf;
  log?: Log;
  /** Serves the operations. */
  api?: Api;
  /** More handlers by path, behind the same guards. Each reads its own body. */
  routes?: Record<string, (request: IncomingMessage, response: ServerResponse, caller: Caller) => Promise<void>>;
}

interface Api {
  call: CallOperation;
  session: Session;
  version: string;
}

export function createApp({ host, publicHosts, scopeOf, log, api, routes = {} }: AppOptions): RequestListener {
  const app = express().disable('x-powered-by').disable('etag');
  app.use((_request, response, next) => {
    response.set({ 'Cache-Control': 'no-store', 'X-Content-Type-Options': 'nosniff' });
    next();
  });
  app.use(requireOwnOrigin(host, publicHosts));

  let document: object | undefined;
  if (api) app.get('/openapi.json', (_request, response) => response.json((document ??= openApiDocument(api.version))));
  app.get('/healthz', (_request, response) => response.json({ status: 'ok' }));

  app.use(requireToken(scopeOf));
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

function addOperations(app: Express, { call, session }: Api): void {
  app.get('/v1/access', (_request, response) => response.json({ scope: response.locals.caller.scope }));

  // Any content type is read as JSON: `curl -d` sends another, and ignoring its body would answer another question.
  const readBody = express.json({ limit: BODY_LIMIT_BYTES, type: () => true });
  for (const operation of OPERATIONS.map(({ name }) => operationNamed(name))) {
    app.post(`/v1/${operation.name}`, readBody, async (request, response) => {
      if (!mayCall(response.locals.caller.scope, operation)) {
        throw new Forbidden(`${operation.name} needs the operator's token, and this one may only read`);
      }
      const output = await call(operation.name, request.body ?? {}, session);
      if (request.accepts('json', 'text') === 'text') response.type('text').send(operation.render(output));
      else response.json(output);
    });
  }
}
