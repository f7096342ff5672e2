import { Agent, EnvHttpProxyAgent, fetch as fetchThrough } from 'undici';

/** The SDKs' own limit must never come first, and cannot be switched off. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** What every SDK is given. Retries and the time limit belong to the caller, so that the ledger sees each request. */
export function clientOptions(url: string | undefined): {
  fetch: typeof fetch;
  maxRetries: 0;
  timeout: number;
  logLevel: 'off';
} {
  const limits = { headersTimeout: 0, bodyTimeout: 0 };
  // Node's own `fetch` ignores HTTPS_PROXY. A proxy could read plain HTTP, which is for a server nearby.
  const dispatcher = url?.startsWith('http:') ? new Agent(limits) : new EnvHttpProxyAgent(limits);
  return {
    // A redirect would carry code and key to a host that nobody named.
    fetch: (address, init) =>
      fetchThrough(address as string, { ...(init as object), dispatcher, redirect: 'manual' }) as Promise<never>,
    maxRetries: 0,
    timeout: NO_TIMEOUT,
    // Logs would go to standard output, which may be carrying MCP.
    logLevel: 'off',
  };
}
