import type { Dispatcher } from 'undici';
import { baseUrlOf } from '../../client/base-url.ts';
import type { ClientOptions } from '../../client/index.ts';

/** Longer than the query service's own deadline, so that its explanation arrives. */
const SILENCE_MILLISECONDS = 35_000;
const CONNECT_MILLISECONDS = 5000;

export interface Connection extends Required<Omit<ClientOptions, 'token'>> {
  /** A `fetch` that takes less processor time. It waits for the whole body, follows no redirect, and gives only the content type. */
  fetchWhole: typeof fetch;
}

/** How to reach a platform. Many commands are answered in the checkout, so nothing is loaded until the first request. */
export function connectionTo(given: string, allowPlainHttp: boolean): Connection {
  const url = baseUrlOf(given, allowPlainHttp);
  let loading: Promise<[typeof import('undici'), Dispatcher]> | undefined;
  const load = (): NonNullable<typeof loading> => (loading ??= Promise.all([import('undici'), dispatcherFor(url)]));
  return {
    url,
    allowPlainHttp,
    async fetch(address, init) {
      const [undici, dispatcher] = await load();
      return undici.fetch(address as string, { ...(init as object), dispatcher }) as Promise<never>;
    },
    async fetchWhole(address, init) {
      const [undici, dispatcher] = await load();
      const { statusCode, headers, body } = await undici.request(address as string, {
        ...(init as object),
        dispatcher,
      });
      // Some statuses allow no body, not even an empty one.
      const text = (await body.text()) || null;
      return new Response(text, { status: statusCode, headers: { 'content-type': String(headers['content-type']) } });
    },
  };
}

/** Node's own `fetch` ignores HTTPS_PROXY and NO_PROXY. */
async function dispatcherFor(url: string): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await import('undici');
  const options = {
    headersTimeout: SILENCE_MILLISECONDS,
    bodyTimeout: SILENCE_MILLISECONDS,
    connectTimeout: CONNECT_MILLISECONDS,
  };
  // A proxy could read the token in plain HTTP.
  return url.startsWith('https:') ? new EnvHttpProxyAgent(options) : new Agent(options);
}
