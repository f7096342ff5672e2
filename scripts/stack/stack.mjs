import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startNats } from './nats.mjs';
import { startNeo4j } from './neo4j.mjs';
import { keptReadToken } from './read-token.mjs';
import { ServiceProcess } from './service.mjs';

const SERVERS = { NATS: startNats, NEO4J: startNeo4j };
const SECRETS = { token: 'TOKEN', webhookSecret: 'WEBHOOK_SECRET' };
/** Each group needs the ones before it. */
const START_ORDER = [['parser', 'ingest', 'query', 'summarizer', 'sentinel'], ['mcp-gateway']];
const STOP_ORDER = [['mcp-gateway'], ['query', 'ingest', 'summarizer', 'sentinel'], ['parser']];

/**
 * Runs the built services on loopback, and resolves when all are ready. When that fails, nothing is left running.
 *
 * - `parsers`, `ingests`: how many replicas. The first is named `parser`, the second `parser-2`.
 * - `without`: services to leave out.
 * - `env`: more variables for every service.
 * - `ownServers`: starts NATS and Neo4j even if CODEATLAS_NATS_URL and CODEATLAS_NEO4J_URL, in `env` or in this
 *   process, name running ones. On those, a stack without a `directory` gets a namespace of its own.
 * - `directory`: keeps data, logs and secrets. By default, a temporary one that `stop` removes.
 * - `parts`: `{ port, metricsPort }` by process name, and more options for `NATS` and `NEO4J`. By default, ports are
 *   any free ones.
 */
export async function startStack(options = {}) {
  const { parsers = 1, ingests = 1, without = [], ownServers = false, parts = {}, signal } = options;
  const directory = options.directory ?? mkdtempSync(join(tmpdir(), 'codeatlas-stack-'));
  for (const folder of ['secrets', 'logs']) mkdirSync(join(directory, folder), { recursive: true, mode: 0o700 });
  const secretFile = (name) => join(directory, 'secrets', name.toLowerCase());
  const env = {
    CODEATLAS_CONFIG: join(directory, 'config.yaml'),
    // A stack is one person's, so it may fetch whatever that person may.
    CODEATLAS_ALLOWED_REMOTES: '*,file:///',
    ...(!options.directory && { CODEATLAS_NAMESPACE: `stack-${randomBytes(6).toString('hex')}` }),
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => isInherited(name, ownServers))),
    ...Object.fromEntries(Object.values(SECRETS).map((name) => [`CODEATLAS_${name}_FILE`, secretFile(name)])),
    ...options.env,
  };
  writeFileSync(join(directory, 'config.yaml'), '', { flag: 'a' });
  const secrets = Object.entries(SECRETS).map(([key, name]) => [key, keptSecret(secretFile(name))]);

  const servers = {};
  const processes = {};
  let stopping, readToken;

  async function startServer(name) {
    const password = keptSecret(secretFile(`${name}_PASSWORD`));
    const server = await SERVERS[name]({ directory: join(directory, name.toLowerCase()), password, ...parts[name] });
    servers[name] = server;
    env[`CODEATLAS_${name}_URL`] = server.url;
    env[`CODEATLAS_${name}_USER`] = server.user;
    env[`CODEATLAS_${name}_PASSWORD_FILE`] = secretFile(`${name}_PASSWORD`);
  }

  /** Starts one more process, and does not wait until it is ready. */
  function launch(service, moreEnv) {
    const number = Object.values(processes).filter((other) => other.service === service).length + 1;
    const name = number === 1 ? service : `${service}-${number}`;
    const own = { CODEATLAS_HOME: join(directory, name), CODEATLAS_QUERY_URL: processes.query?.url };
    const logFile = join(directory, 'logs', `${name}.log`);
    processes[name] = new ServiceProcess({
      name,
      service,
      env: { ...env, ...own, ...moreEnv },
      logFile,
      ...parts[name],
    });
    processes[name].launch();
    return processes[name];
  }

  async function stopAll() {
    for (const group of STOP_ORDER) {
      await Promise.all(Object.values(processes).map((each) => group.includes(each.service) && each.stop()));
    }
    // An orderly stop would only take time where the data is thrown away.
    await Promise.all(Object.values(servers).map((server) => (options.directory ? server.stop() : server.kill())));
    if (!options.directory) rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
  }
  const stop = () => (stopping ??= stopAll());

  try {
    const missing = Object.keys(SERVERS).filter((name) => !env[`CODEATLAS_${name}_URL`]);
    const failure = (await Promise.allSettled(missing.map(startServer))).find(({ status }) => status === 'rejected');
    if (failure) throw failure.reason;
    const replicas = { parser: parsers, ingest: ingests };
    for (const group of START_ORDER) {
      signal?.throwIfAborted();
      const wanted = group.filter((service) => !without.includes(service));
      const launched = wanted.flatMap((service) =>
        Array.from({ length: replicas[service] ?? 1 }, () => launch(service)),
      );
      await Promise.all(launched.map((each) => each.untilReady(signal)));
    }
    if (processes.query) {
      readToken = await keptReadToken(processes.query.url, keptSecret(secretFile('TOKEN')), secretFile('READ_TOKEN'));
    }
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    queryUrl: processes.query?.url,
    mcpUrl: processes['mcp-gateway'] && `${processes['mcp-gateway'].url}/mcp`,
    webhookUrl: processes.ingest && `${processes.ingest.url}/webhooks`,
    ...Object.fromEntries(secrets),
    /** An agent's, which reads every repository. */
    readToken,
    directory,
    env,
    processes,
    /** Only where the stack started them. */
    nats: servers.NATS,
    neo4j: servers.NEO4J,
    launch,
    stop,
  };
}

/** Of the user's own settings, only those that name the servers reach the services. */
function isInherited(name, ownServers) {
  return !name.startsWith('CODEATLAS_') || (!ownServers && /^CODEATLAS_(NATS|NEO4J)_/.test(name));
}

function keptSecret(path) {
  if (!existsSync(path)) writeFileSync(path, `${randomBytes(24).toString('hex')}\n`, { mode: 0o600 });
  return readFileSync(path, 'utf8').trim();
}
