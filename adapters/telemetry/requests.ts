import type { IncomingMessage, ServerResponse } from 'node:http';
import { metrics, propagation, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';

/** A caller chooses the path, so only these are recorded. The operation under `/v1` has a span and series of its own. */
const ROUTES = ['/v1', '/mcp', '/webhooks/github', '/webhooks/gitlab'];
/** Alerts watch these, and Prometheus sees no increase in a series that first appears above zero. */
const WATCHED_STATUSES = [401, 500, 503];

/** Gives each request a span, under the caller's trace if it sends one, and counts requests, refused ones too. */
export function observeRequests<Request extends IncomingMessage, Response extends ServerResponse, Result>(
  handler: (request: Request, response: Response) => Result,
): (request: Request, response: Response) => Result {
  const requests = metrics
    .getMeter('codeatlas.http')
    .createCounter('codeatlas.http.requests', { description: 'HTTP requests that were answered.' });
  for (const route of ROUTES) for (const status of WATCHED_STATUSES) requests.add(0, { route, status });

  return (request, response) => {
    const path = `${request.url?.split('?')[0]}/`;
    const route = ROUTES.find((known) => path.startsWith(`${known}/`)) ?? 'other';
    const options = {
      kind: SpanKind.SERVER,
      attributes: { 'http.request.method': request.method, 'http.route': route },
    };
    const parent = propagation.extract(ROOT_CONTEXT, request.headers);
    return trace.getTracer('codeatlas').startActiveSpan(`${request.method} ${route}`, options, parent, (span) => {
      response.once('close', () => {
        if (response.headersSent) {
          const status = response.statusCode;
          requests.add(1, { route, status });
          span.setAttribute('http.response.status_code', status);
          if (status >= 500) span.setStatus({ code: SpanStatusCode.ERROR });
        }
        span.end();
      });
      return handler(request, response);
    });
  };
}
