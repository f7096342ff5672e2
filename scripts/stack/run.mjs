// `npm run stack`: sets the checkout up, and runs the whole platform on loopback until Ctrl-C.
import { join } from 'node:path';

const DIRECTORY = join(import.meta.dirname, '../../.stack');
const PORTS = {
  NATS: { port: 4222 },
  NEO4J: { port: 7687 },
  query: { port: 7420, metricsPort: 9464 },
  'mcp-gateway': { port: 7421, metricsPort: 9465 },
  ingest: { port: 7422, metricsPort: 9466 },
  parser: { metricsPort: 9467 },
  summarizer: { metricsPort: 9468 },
  sentinel: { metricsPort: 9469 },
};
const PASSED_ON = /^CODEATLAS_(ALLOWED_REMOTES|GIT_CREDENTIALS(_FILE)?|POLL_SECONDS|INDEX_JOBS|PARSE_JOBS)$/;

console.log('Setting up.');
await import('../setup.mjs');
const { startStack } = await import('./stack.mjs');
const { BIN } = await import('./service.mjs');

const interruption = new AbortController();
const { signal } = interruption;
const interrupted = new Promise((resolve) => signal.addEventListener('abort', () => resolve()));
// npm passes Ctrl-C on, so it comes twice.
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interruption.abort());
void interrupted.then(() => console.log('\nStopping.'));

try {
  console.log('Starting NATS, Neo4j and the services. The first start also fetches Neo4j.');
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)));
  const stack = await startStack({ directory: DIRECTORY, parts: PORTS, env, signal });
  console.log(greeting(stack));
  const deaths = Object.values(stack.processes).map(async ({ name, ended, logFile }) => {
    return `${name} ended with ${await ended} (see ${logFile}).`;
  });
  const failure = await Promise.race([interrupted, ...deaths]);
  await stack.stop();
  if (failure) throw new Error(failure);
} catch (error) {
  if (!signal.aborted) {
    console.error(`The stack has stopped: ${error.message}`);
    process.exitCode = 1;
  }
}

function greeting({ queryUrl, mcpUrl, webhookUrl, env }) {
  return `
The platform is up.
  API       ${queryUrl} (see /openapi.json)
  MCP       ${mcpUrl}
  Webhooks  ${webhookUrl}/github and /gitlab
  Neo4j     ${env.CODEATLAS_NEO4J_URL}
  NATS      ${env.CODEATLAS_NATS_URL}
  Metrics   /metrics on ports 9464 to 9469
  Files     ${DIRECTORY} (secrets, logs and data)

Try this in another terminal:
  export CODEATLAS_REMOTE=${queryUrl} CODEATLAS_TOKEN_FILE='${env.CODEATLAS_TOKEN_FILE}'
  alias codeatlas="node '${BIN}'"
  codeatlas add <URL or folder of a git repository> --wait
  codeatlas query <words> --repo <its name>

Ctrl-C stops it, and keeps the data.`;
}
