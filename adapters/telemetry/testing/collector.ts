import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** Takes OTLP over HTTP as JSON. `env` makes an SDK send to it. */
export async function startCollector() {
  const spans = [];
  const paths = new Set();
  const server = createServer(async (request, response) => {
    paths.add(request.url);
    for (const { resource, scopeSpans } of (await json(request)).resourceSpans ?? []) {
      const origin = valuesOf(resource.attributes);
      for (const span of scopeSpans.flatMap((scope) => scope.spans)) {
        spans.push({
          ...span,
          service: origin['service.name'],
          resource: origin,
          attributes: valuesOf(span.attributes),
        });
      }
    }
    response.setHeader('Content-Type', 'application/json').end('{}');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    spans,
    paths,
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${server.address().port}`,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      OTEL_BSP_SCHEDULE_DELAY: '100',
    },
    close: () => server.close().closeAllConnections(),
  };
}

function valuesOf(attributes) {
  return Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
}
