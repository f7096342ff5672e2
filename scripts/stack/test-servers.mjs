// The global set-up of the tests named *.platform.test.ts. They find both servers in CODEATLAS_NATS_URL and
// CODEATLAS_NEO4J_URL, each with _USER and _PASSWORD. A server that these already name is used as it is.
import { readdirSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { natsUnavailable, startNats } from './nats.mjs';
import { neo4jUnavailable, startNeo4j } from './neo4j.mjs';

const ROOT = join(import.meta.dirname, '../..');
const SERVERS = [
  { name: 'NATS', start: startNats, unavailable: natsUnavailable },
  { name: 'NEO4J', start: (options) => startNeo4j({ ...options, isForTests: true }), unavailable: neo4jUnavailable },
];

export default async function startTestServers() {
  const directory = await mkdtemp(join(tmpdir(), 'codeatlas-servers-'));
  const started = [];
  const stop = async () => {
    // Their data is thrown away, so an orderly stop would only take time.
    await Promise.all(started.map((server) => server.kill()));
    await rm(directory, { recursive: true, force: true });
  };
  const results = await Promise.allSettled(
    serversToStart().map(async ({ name, start }) => {
      const server = await start({ directory: join(directory, name) });
      started.push(server);
      process.env[`CODEATLAS_${name}_URL`] = server.url;
      process.env[`CODEATLAS_${name}_USER`] = server.user;
      process.env[`CODEATLAS_${name}_PASSWORD`] = server.password;
    }),
  );
  const failure = results.find(({ status }) => status === 'rejected');
  if (!failure) return stop;
  await stop();
  throw failure.reason;
}

/** Where they cannot, the run ends by naming the suites that it left out, and in CI it fails. */
export function canRunPlatformTests() {
  const missing = serversToStart().flatMap(({ unavailable }) => unavailable() ?? []);
  if (!missing.length) return true;
  const suites = suitesIn(ROOT).map((path) => `  ${relative(ROOT, path)}`);
  const advice =
    'Or name running servers in CODEATLAS_NATS_URL and CODEATLAS_NEO4J_URL, each with _USER and _PASSWORD.';
  process.once('exit', () => {
    console.error(
      ['These suites did NOT run, because they need real servers:', ...suites, ...missing, advice].join('\n'),
    );
    if (process.env.CI) process.exitCode = 1;
  });
  return false;
}

function suitesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return /^(\.|node_modules$)/.test(entry.name) ? [] : suitesIn(path);
    return entry.name.endsWith('.platform.test.ts') ? [path] : [];
  });
}

function serversToStart() {
  return SERVERS.filter(({ name }) => !process.env[`CODEATLAS_${name}_URL`]);
}
