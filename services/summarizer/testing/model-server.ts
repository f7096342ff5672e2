import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const USAGE = { input: 100, output: 20 };

/**
 * A model on loopback, in the wire formats of Anthropic, Bedrock and OpenAI. Each request is kept in `requests`, as
 * `{ format, path, headers, body, system, material, schema }`. Set `respond(request)` to choose its answer:
 *
 * - nothing, for a plausible reply to any schema, which changes with the material;
 * - `{ reply }`, a value to send as JSON, or `{ text }`; either with `stop: 'truncated' | 'refused'` or `usage: null`;
 * - `{ status, message, headers }`, an error;
 * - `{ raw }`, a body as it is, or `{ drop: true }` to cut the connection;
 * - a promise of one of these, which may never settle.
 */
export async function startModelServer() {
  const http = createServer(async (incoming, response) => {
    const request = requestOf(incoming, await json(incoming));
    server.requests.push(request);
    const answer = complaintAbout(request) ?? (await server.respond?.(request)) ?? {};
    if (answer.drop) return void response.destroy();
    response.writeHead(answer.status ?? 200, { 'content-type': 'application/json', ...answer.headers });
    response.end(answer.raw ?? JSON.stringify(answer.status ? errorOf(request, answer) : successOf(request, answer)));
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${http.address().port}`;
  const server = {
    requests: [],
    respond: undefined,
    /** The variables that point Codeatlas at this server. With a key, Bedrock looks for no other credentials. */
    env: (provider = 'anthropic') => ({
      CODEATLAS_PROVIDER: provider,
      CODEATLAS_MODEL_URL: provider === 'openai' ? `${url}/v1` : url,
      CODEATLAS_MODEL_API_KEY: 'test-key-1234',
      ...(provider === 'openai' && { CODEATLAS_MODEL: 'local-model' }),
    }),
    reset: () => void Object.assign(server, { requests: [], respond: undefined }),
    close: () => new Promise((resolve) => http.close(resolve).closeAllConnections()),
  };
  return server;
}

/** Fills a schema. A file's reply also covers the symbols that its prompt lists. */
export function plausibleReply({ schema, material }) {
  const word = createHash('sha256').update(material).digest('hex').slice(0, 6);
  const fill = (part, name) => {
    if (part.enum) return part.enum[0];
    if (part.anyOf) return fill(part.anyOf[0], name);
    if (part.type === 'array') return [fill(part.items, name)];
    if (part.type !== 'object') return { string: `The ${name} ${word}.`, boolean: false }[part.type] ?? 1;
    const whole = Object.fromEntries(Object.entries(part.properties).map(([key, each]) => [key, fill(each, key)]));
    // A concept or a claim about facts is kept only if it has words of the piece that it cites, which is the first.
    const cited = whole.evidence && (whole.title || whole.section) && /^\[1\] (.*)/m.exec(material)?.[1];
    return cited ? { ...whole, text: `${cited.match(/\b[a-z]+\b/gi).join(' ')}.` } : whole;
  };
  const names = /^Symbols: (.*)/m.exec(material)?.[1].split(', ');
  return { ...fill(schema), ...(names && { symbols: names.map((name) => ({ name, summary: `What ${name} does.` })) }) };
}

/** `File: src/a.ts`, `Feature: Checkout` and so on. */
export function subjectOf({ material }) {
  return material.split('\n', 1)[0];
}

function requestOf({ url: path, headers }, body) {
  const format = { '/v1/messages': 'anthropic', '/v1/chat/completions': 'openai' }[path] ?? 'bedrock';
  const textOf = (role) => body.messages.find((message) => message.role === role)?.content;
  return {
    format,
    path,
    headers,
    body,
    system: body.system ?? textOf('system'),
    material: /^<(.+)>\n([^]*)\n<\/\1>/.exec(textOf('user'))[2],
    schema: body.output_config?.format.schema ?? body.response_format?.json_schema.schema,
  };
}

/** What the real services refuse. */
function complaintAbout({ format, path, headers, body, schema }) {
  if (format === 'bedrock' && !/^\/model\/[^/]+\/invoke$/.test(path)) return { status: 404, message: 'No such route.' };
  if (!headers.authorization) return { status: 401, message: 'No key.' };
  const problem = [
    format === 'anthropic' && !(headers['anthropic-version'] && body.model) && 'a version and a model are required',
    format === 'bedrock' && (!body.anthropic_version || body.model) && 'the body takes a version, and no model',
    format !== 'openai' && !body.max_tokens && 'max_tokens is required',
    format !== 'openai' && /"(maxLength|maxItems|minimum)":/.test(JSON.stringify(schema)) && 'sizes are not supported',
    !isStrict(schema, format === 'openai') && 'objects must be closed, with their fields required',
  ].find(Boolean);
  return problem && { status: 400, message: problem };
}

function isStrict(part, needsAllFields) {
  if (typeof part !== 'object' || part === null) return true;
  const isLoose =
    part.type === 'object' &&
    (part.additionalProperties !== false ||
      (needsAllFields && part.required?.length !== Object.keys(part.properties).length));
  return !isLoose && Object.values(part).every((each) => isStrict(each, needsAllFields));
}

function successOf(request, { reply, stop, usage = USAGE, text = JSON.stringify(reply ?? plausibleReply(request)) }) {
  if (request.format !== 'openai') {
    return {
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      model: request.body.model,
      content: stop === 'refused' ? [] : [{ type: 'text', text }],
      stop_reason: { truncated: 'max_tokens', refused: 'refusal' }[stop] ?? 'end_turn',
      stop_sequence: null,
      usage: usage && { input_tokens: usage.input, output_tokens: usage.output },
    };
  }
  const said = stop === 'refused' ? { content: null, refusal: 'No.' } : { content: text, refusal: null };
  return {
    id: 'chatcmpl-1',
    object: 'chat.completion',
    created: 0,
    model: request.body.model,
    choices: [
      { index: 0, message: { role: 'assistant', ...said }, finish_reason: stop === 'truncated' ? 'length' : 'stop' },
    ],
    usage: usage && {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
    },
  };
}

function errorOf({ format }, { status, message = 'It failed.' }) {
  const type =
    { 400: 'invalid_request_error', 401: 'authentication_error', 429: 'rate_limit_error' }[status] ?? 'api_error';
  return {
    anthropic: { type: 'error', error: { type, message } },
    bedrock: { message },
    openai: { error: { message, type, param: null, code: null } },
  }[format];
}
