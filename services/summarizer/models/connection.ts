import { Agent, EnvHttpProxyAgent, fetch as fetchThrough } from 'undici';

/** The SDKs' own limit must never come first, and cannot be switched off. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** An agent that launches us may have set these for its own gateway, with that gateway's key in a header. */
const FOREIGN_VARIABLES = ['ANTHROPIC_CUSTOM_HEADERS', 'OPENAI_CUSTOM_HEADERS', 'ANTHROPIC_BEDROCK_BASE_URL'];

interface CommonOptions {
  fetch: typeof fetch;
  maxRetries: 0;
  timeout: number;
  logLevel: 'off';
}

/** The SDKs read the environment while a client is made, and have no option that keeps them from its headers. */
export function createClient<Client>(url: string | undefined, create: (common: CommonOptions) => Client): Client {
  const hidden = Object.entries(process.env).filter(([name]) => FOREIGN_VARIABLES.includes(name));
  for (const [name] of hidden) delete process.env[name];
  try {
    return create(commonOptions(url));
  } finally {
    Object.assign(process.env, Object.fromEntries(hidden));
  }
}

/** Retries and the time limit belong to the caller, so that the ledger sees each request. */
function commonOptions(url: string | undefined): CommonOptions {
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
