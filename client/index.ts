import type { ErrorBody } from '../contracts/error-body.ts';
import { CodeatlasError, messageOf } from '../contracts/errors.ts';
import { EVENT_STREAM } from '../contracts/live-events.ts';
import { baseUrlOf } from './base-url.ts';
import type { eventType, operationTypes } from './operation-types.ts';

export { CodeatlasError, type ErrorCode } from '../contracts/errors.ts';

export type LiveEvent = typeof eventType;
export type OperationName = keyof typeof operationTypes;
export type Input<Name extends OperationName> = (typeof operationTypes)[Name]['input'];
export type Output<Name extends OperationName> = (typeof operationTypes)[Name]['output'];

export interface Client {
  /** The answer as data. */
  call<Name extends OperationName>(name: Name, input: Input<Name>, options?: CallOptions): Promise<Output<Name>>;
  /** The answer as the text that agents and the CLI show. */
  text<Name extends OperationName>(name: Name, input: Input<Name>, options?: CallOptions): Promise<string>;
  /** Changes, progress and agents' tool calls from now on. It ends when the server does, and replays nothing. */
  events(options?: CallOptions): AsyncGenerator<LiveEvent, void>;
  /** What decides which operations the token may call. */
  rights(
    options?: CallOptions,
  ): Promise<{ scope: 'read' | 'write' | 'admin'; kind: 'person' | 'agent'; is_restricted: boolean }>;
}

export interface ClientOptions {
  url: string | URL;
  token: string;
  /** Lets the token go over plain HTTP to an address other than loopback. */
  allowPlainHttp?: boolean;
  /** Stands in for the global one, to go through a proxy for example. */
  fetch?: typeof fetch;
}

export interface CallOptions {
  signal?: AbortSignal;
}

/**
 * A client for the HTTP API of `codeatlas serve all` or a platform. Refusals and an unreachable server are `CodeatlasError`s.
 *
 * @example
 * const atlas = createClient({ url: 'http://127.0.0.1:7420', token });
 * const { hits } = await atlas.call('query_codebase', { query: 'where are retries scheduled' });
 */
export function createClient({ url, token, allowPlainHttp = false, fetch: send = fetch }: ClientOptions): Client {
  const base = baseUrlOf(url, allowPlainHttp);

  const unreachable =
    (options?: CallOptions) =>
    (error: Error): never => {
      options?.signal?.throwIfAborted();
      const message = `Cannot reach ${base}: ${messageOf(error.cause ?? error)}`;
      throw new CodeatlasError('unavailable', message, { cause: error });
    };

  async function request(name: string, input: unknown, accept: string, options?: CallOptions): Promise<Response> {
    const address = `${base}/v1/${encodeURIComponent(name)}`;
    const response = await send(address, {
      method: input === undefined ? 'GET' : 'POST',
      headers: { accept, authorization: `Bearer ${token.trim()}`, 'content-type': 'application/json' },
      body: JSON.stringify(input),
      redirect: 'manual',
      signal: options?.signal,
    }).catch(unreachable(options));
    // A sign-in page on the way is a success too.
    if (!response.ok || !response.headers.get('content-type')?.startsWith(accept))
      throw await failureOf(address, response);
    return response;
  }

  /** Gives the whole body, because a server can also go away in the middle of it. */
  async function ask(name: string, input: unknown, accept: string, options?: CallOptions): Promise<string> {
    return (await request(name, input, accept, options)).text().catch(unreachable(options));
  }

  async function* events(options?: CallOptions): AsyncGenerator<LiveEvent, void> {
    const { body } = await request('events', undefined, EVENT_STREAM, options);
    const reader = body!.pipeThrough(new TextDecoderStream()).getReader();
    try {
      for (let unfinished = ''; ;) {
        const { done, value } = await reader.read().catch(unreachable(options));
        if (done) return;
        const messages = (unfinished + value).split('\n\n');
        unfinished = messages.pop()!;
        for (const message of messages) yield JSON.parse(message.slice('data:'.length));
      }
    } finally {
      await reader.cancel().catch(() => {});
    }
  }

  return {
    call: async (name, input, options) => JSON.parse(await ask(name, input ?? {}, 'application/json', options)),
    text: (name, input, options) => ask(name, input ?? {}, 'text/plain', options),
    events,
    rights: async (options) => JSON.parse(await ask('access', undefined, 'application/json', options)),
  };
}

async function failureOf(address: string, response: Response): Promise<Error> {
  // A proxy on the way answers in its own form.
  const body = (await response.json().catch(() => undefined)) as Partial<ErrorBody> | undefined;
  if (!body?.error?.code)
    return new CodeatlasError(
      'unavailable',
      `${address} answered with status ${response.status}, and not as Codeatlas does`,
    );
  const { code, message } = body.error;
  return code === 'internal' || code === 'cancelled' ? new Error(message) : new CodeatlasError(code, message);
}
