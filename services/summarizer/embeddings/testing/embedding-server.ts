import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const TOPICS = [/tax|levy/gi, /mail|letter/gi, /stock|inventory/gi, /vault|treasure/gi];

/** A toy model: one dimension for each topic, which has two words. */
export function vectorOf(text) {
  return [...TOPICS.map((topic) => text.match(topic)?.length ?? 0), 0.5];
}

/**
 * OpenAI's `/v1/embeddings` on loopback. Each request is kept in `requests`, as `{ headers, model, input }`. Set
 * `respond(request)` to give `{ status, message, headers }`, a `{ raw }` body, or a promise that never settles.
 */
export async function startEmbeddingServer() {
  const http = createServer(async (incoming, response) => {
    const request = { headers: incoming.headers, ...(await json(incoming)) };
    server.requests.push(request);
    const isValid = incoming.url === '/v1/embeddings' && request.model && request.input.every(Boolean);
    const {
      status = 200,
      message,
      headers,
      raw,
    } = isValid ? ((await server.respond?.(request)) ?? {}) : { status: 404 };
    // Only the index tells which text a vector is of.
    const data = request.input
      .map((text, index) => ({ object: 'embedding', index, embedding: vectorOf(text) }))
      .reverse();
    const usage = { prompt_tokens: data.length, total_tokens: data.length };
    const body = status === 200 ? { object: 'list', data, model: request.model, usage } : { error: { message } };
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(raw ?? JSON.stringify(body));
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${http.address().port}/v1`;
  const server = {
    requests: [],
    respond: undefined,
    url,
    env: { CODEATLAS_EMBEDDING_PROVIDER: 'openai', CODEATLAS_EMBEDDING_URL: url, CODEATLAS_EMBEDDING_MODEL: 'toy' },
    reset: () => void Object.assign(server, { requests: [], respond: undefined }),
    close: () => new Promise((resolve) => http.close(resolve).closeAllConnections()),
  };
  return server;
}
