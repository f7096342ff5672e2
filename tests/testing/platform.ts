import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { eventually } from './eventually.ts';
import { connect, productIn } from './product.ts';

export const STARTING = 240_000;

export { eventually };

/** The command in `folder`, set up to talk to a stack. */
export function remoteProductIn(folder, stack, env = {}) {
  return productIn(folder, { env: { CODEATLAS_REMOTE: stack.queryUrl, CODEATLAS_TOKEN: stack.token, ...env } });
}

export function mcpOverHttp(url, token, headers = {}) {
  const requestInit = { headers: { authorization: `Bearer ${token}`, ...headers } };
  return connect(new StreamableHTTPClientTransport(new URL(`${url}?toolsets=all`), { requestInit }));
}

/** Fails unless the job ends well. */
export async function finished(api, { id }) {
  const job = await eventually(async () => {
    const { job } = await api.call('get_job', { id });
    if (!job.ended_at) throw new Error(`The job has not ended: ${JSON.stringify(job)}`);
    return job;
  });
  if (job.state !== 'done') throw new Error(`The job ended badly: ${JSON.stringify(job)}`);
  return job;
}
