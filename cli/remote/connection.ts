import { baseUrlOf } from '../../client/base-url.ts';
import type { ClientOptions } from '../../client/index.ts';

/** Longer than the query service's own deadline, so that its explanation arrives. */
const SILENCE_MILLISECONDS = 35_000;
const CONNECT_MILLISECONDS = 5000;

/** How to reach a platform. Many commands are answered in the checkout, so nothing is loaded until the first request. */
export function connectionTo(given: string, allowPlainHttp: boolean): Required<Omit<ClientOptions, 'token'>> {
  const url = baseUrlOf(given, allowPlainHttp);
  let sending: Promise<typeof fetch> | undefined;
  return { url, allowPlainHttp, fetch: async (address, init) => (await (sending ??= fetchFor(url)))(address, init) };
}

/** Node's own `fetch` ignores HTTPS_PROXY and NO_PROXY. */
async function fetchFor(url: string): Promise<typeof fetch> {
  const { Agent, EnvHttpProxyAgent, fetch: fetchThrough } = await import('undici');
  const options = {
    headersTimeout: SILENCE_MILLISECONDS,
    bodyTimeout: SILENCE_MILLISECONDS,
    connectTimeout: CONNECT_MILLISECONDS,
  };
  // A proxy could read the token in plain HTTP.
  const dispatcher = url.startsWith('https:') ? new EnvHttpProxyAgent(options) : new Agent(options);
  return (address, init) => fetchThrough(address as string, { ...(init as object), dispatcher }) as Promise<never>;
}
