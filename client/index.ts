import type { ErrorBody } from '../contracts/error-body.ts';
import { CodeatlasError, messageOf } from '../contracts/errors.ts';
import type { operationTypes } from './operation-types.ts';

export { CodeatlasError, type ErrorCode } from '../contracts/errors.ts';

export type OperationName = keyof typeof operationTypes;
export type Input<Name extends OperationName> = (typeof operationTypes)[Name]['input'];
export type Output<Name extends OperationName> = (typeof operationTypes)[Name]['output'];

export interface Client {
  /** The answer as data. */
  call<Name extends OperationName>(name: Name, input: Input<Name>, options?: CallOptions): Promise<Output<Name>>;
  /** The answer as the text that agents and the CLI show. */
  text<Name extends OperationName>(name: Name, input: Input<Name>, options?: CallOptions): Promise<string>;
}

export interface CallOptions {
  signal?: AbortSignal;
}

/**
 * A client for the HTTP API of `codeatlas serve all`. Refusals and an unreachable server are `CodeatlasError`s.
 *
 * @example
 * const atlas = createClient({ url: 'http://127.0.0.1:7420', token });
 * const { hits } = await atlas.call('query_codebase', { query: 'where are retries scheduled' });
 */
export function createClient({ url, token }: { url: string | URL; token: string }): Client {
  const base = String(url).replace(/\/$/, '');

  async function post(name: string, input: unknown, accept: string, options?: CallOptions): Promise<Response> {
    const response = await fetch(`${base}/v1/${encodeURIComponent(name)}`, {
      method: 'POST',
      headers: { accept, authorization: `Bearer ${token.trim()}`, 'content-type': 'application/json' },
      body: JSON.stringify(input),
      signal: options?.signal,
    }).catch((error: Error) => {
      options?.signal?.throwIfAborted();
      const message = `Cannot reach ${base}: ${messageOf(error.cause ?? error)}`;
      throw new CodeatlasError('unavailable', message, { cause: error });
    });
    if (!response.ok) throw await failureOf(response);
    return response;
  }

  return {
    call: async (name, input, options) => (await post(name, input, 'application/json', options)).json() as never,
    text: async (name, input, options) => (await post(name, input, 'text/plain', options)).text(),
  };
}

async function failureOf(response: Response): Promise<Error> {
  // A proxy on the way answers in its own form.
  const body = (await response.json().catch(() => undefined)) as Partial<ErrorBody> | undefined;
  if (!body?.error?.code)
    return new CodeatlasError('unavailable', `${response.url} answered with status ${response.status}`);
  const { code, message } = body.error;
  return code === 'internal' ? new Error(message) : new CodeatlasError(code, message);
}
