import { execFile, spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, existsSync, openSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import envPaths from 'env-paths';
import neo4j from 'neo4j-driver';
import { freePort } from './free-port.mjs';

const VERSION = '5.26.30';
const JARS = join(envPaths('codeatlas', { suffix: '' }).cache, `neo4j-${VERSION}`);
export const JAVA_OPTIONS = [
  ...['java.nio', 'java.io', 'sun.nio.ch'].map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
  '-Xms512m',
  '-Xmx1g',
  '-XX:+UseParallelGC',
  // On a few cores, the optimising compiler costs a short-lived server more than it saves.
  '-XX:TieredStopAtLevel=1',
  // That flag also shrinks the room for compiled code to 48 MB, which Cypher's planner alone nearly fills.
  '-XX:ReservedCodeCacheSize=240m',
  '-XX:+ExitOnOutOfMemoryError',
  '-cp',
  join(JARS, '*'),
];
/** For a server that lives for minutes and holds little. */
const FOR_TESTS = {
  javaOptions: ['-XX:+UnlockDiagnosticVMOptions', '-XX:-BytecodeVerificationRemote'],
  settings: {
    // Any test changes the statistics of so small a database, and each query would be planned anew every ten seconds.
    'dbms.cypher.min_replan_interval': '1h',
    'internal.dbms.dump_diagnostics': false,
  },
};
const START_TIMEOUT_MS = 180_000;
const STOP_TIMEOUT_MS = 30_000;
// Maven is a batch file on Windows, which only a shell runs.
const MAVEN_OPTIONS = { shell: process.platform === 'win32' };
/** Its input closes when this process ends, however that happens. */
const WATCHDOG = `process.stdin.resume().on('close', () => process.kill(Number(process.argv[1]), 'SIGKILL'))`;

const run = promisify(execFile);

/**
 * Runs Neo4j Community on loopback, with its data in `directory`. A directory keeps its first password. `settings`
 * are further lines of neo4j.conf. `restart` also works after `stop` or `kill`, and keeps the data and the port.
 */
export async function startNeo4j({ directory, port, password, settings = {}, isForTests = false }) {
  const reason = neo4jUnavailable();
  if (reason) throw new Error(reason);
  await fetchJars();
  const home = resolve(directory);
  port ??= await freePort();
  const tuning = isForTests ? FOR_TESTS : { javaOptions: [], settings: {} };
  await configure(home, port, { ...tuning.settings, ...settings });
  password = await settlePassword(home, password);

  const url = `bolt://127.0.0.1:${port}`;
  let server;
  async function start() {
    server = await launch(home, tuning.javaOptions);
    if (isForTests) await loadPlanner(url, password);
  }

  await start();
  return {
    url,
    user: 'neo4j',
    password,
    get pid() {
      return server.pid;
    },
    stop: () => end(server, 'SIGTERM'),
    kill: () => end(server, 'SIGKILL'),
    async restart() {
      await end(server, 'SIGTERM');
      await start();
    },
  };
}

/** Why Neo4j cannot be started here and how to mend that, or nothing. */
export function neo4jUnavailable() {
  const java = /version "(\d+)/.exec(spawnSync('java', ['-version'], { encoding: 'utf8' }).stderr ?? '');
  if (!java || Number(java[1]) < 17) {
    return 'Neo4j needs Java 17 or later on the PATH. Install it (Debian: apt install openjdk-17-jre-headless; macOS: brew install openjdk@17).';
  }
  if (!existsSync(JARS) && spawnSync('mvn', ['--version'], MAVEN_OPTIONS).status !== 0) {
    return 'Neo4j is fetched once with Maven, which is not on the PATH. Install it (Debian: apt install maven; macOS: brew install maven).';
  }
  return undefined;
}

async function fetchJars() {
  if (existsSync(JARS)) return;
  await mkdir(dirname(JARS), { recursive: true });
  const work = await mkdtemp(`${JARS}-fetching-`);
  try {
    await writeFile(join(work, 'pom.xml'), await readFile(fileURLToPath(new URL('neo4j-pom.xml', import.meta.url))));
    const goal = ['dependency:copy-dependencies', '-DincludeScope=runtime', '-DoutputDirectory=jars'];
    await run('mvn', ['--batch-mode', '--quiet', `-Dneo4j.version=${VERSION}`, ...goal], {
      ...MAVEN_OPTIONS,
      cwd: work,
    });
    await rename(join(work, 'jars'), JARS);
  } catch (error) {
    // Another process may have been quicker.
    if (existsSync(JARS)) return;
    throw new Error(`Maven could not fetch Neo4j ${VERSION}: ${error.stdout || error.message}`, { cause: error });
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}

async function configure(home, port, settings) {
  const all = {
    'server.default_listen_address': '127.0.0.1',
    'server.bolt.enabled': true,
    'server.bolt.listen_address': `127.0.0.1:${port}`,
    'server.bolt.advertised_address': `127.0.0.1:${port}`,
    'server.http.enabled': false,
    'server.https.enabled': false,
    // Without it, LOAD CSV reads any file.
    'server.directories.import': 'import',
    'server.memory.pagecache.size': '512m',
    'dbms.security.auth_enabled': true,
    'dbms.usage_report.enabled': false,
    'client.allow_telemetry': false,
    'db.tx_log.preallocate': false,
    'db.tx_log.rotation.retention_policy': 'keep_none',
    ...settings,
  };
  await mkdir(join(home, 'conf'), { recursive: true, mode: 0o700 });
  const lines = Object.entries(all).map(([name, value]) => `${name}=${value}\n`);
  await writeFile(join(home, 'conf', 'neo4j.conf'), lines.join(''));
}

async function settlePassword(home, wanted) {
  const file = join(home, 'conf', 'password');
  if (existsSync(file)) {
    const kept = await readFile(file, 'utf8');
    if (wanted !== undefined && wanted !== kept) throw new Error(`The Neo4j in ${home} has another password.`);
    return kept;
  }
  const password = wanted ?? randomBytes(18).toString('hex');
  // An argument file keeps the password out of the process list.
  const argumentFile = join(home, 'conf', 'arguments');
  await writeFile(argumentFile, `org.neo4j.cli.AdminTool dbms set-initial-password -- ${JSON.stringify(password)}`, {
    mode: 0o600,
  });
  try {
    const env = { ...process.env, NEO4J_HOME: home, NEO4J_CONF: join(home, 'conf') };
    await run('java', [...JAVA_OPTIONS, `@${argumentFile}`], { env });
  } finally {
    await rm(argumentFile);
  }
  await writeFile(file, password, { mode: 0o600 });
  return password;
}

async function launch(home, javaOptions) {
  const logFile = join(home, 'console.log');
  const log = openSync(logFile, 'w');
  const main = ['org.neo4j.server.CommunityEntryPoint', '--home-dir', home, '--config-dir', join(home, 'conf')];
  // In a group of its own, it outlives Ctrl-C long enough for its clients to stop first.
  const apart = { detached: true, windowsHide: true };
  const server = spawn('java', [...JAVA_OPTIONS, ...javaOptions, ...main, '--console-mode'], {
    ...apart,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  await once(server, 'spawn');
  const watchdog = spawn(process.execPath, ['-e', WATCHDOG, String(server.pid)], {
    ...apart,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  server.once('exit', () => watchdog.kill());

  for (const deadline = Date.now() + START_TIMEOUT_MS; ; await sleep(100)) {
    const output = await readFile(logFile, 'utf8');
    if (/ Started\.$/m.test(output)) return server;
    if (isRunning(server) && Date.now() < deadline) continue;
    await end(server, 'SIGKILL');
    const cause = output.match(/^Caused by: .*/gm)?.at(-1) ?? output.trim().split('\n').at(-1);
    throw new Error(`Neo4j did not start (see ${logFile}). ${cause}`);
  }
}

/** On a busy machine, a new server's first query can take longer than the product waits for one. */
async function loadPlanner(url, password) {
  const driver = neo4j.driver(url, neo4j.auth.basic('neo4j', password), { telemetryDisabled: true });
  const query = `EXPLAIN UNWIND $keys AS key MERGE (a:Any {key: key}) SET a.count = 1
    WITH a CALL (a) { MATCH (a)-[edge]->(b) WHERE b.key STARTS WITH a.key DELETE edge }
    OPTIONAL MATCH (a)<--(c) RETURN a.key, count(c) ORDER BY a.key`;
  await driver.executeQuery(query, { keys: [''] }).finally(() => driver.close());
}

async function end(server, signal) {
  if (!isRunning(server)) return;
  const exited = once(server, 'exit');
  server.kill(signal);
  const timer = setTimeout(() => server.kill('SIGKILL'), STOP_TIMEOUT_MS);
  await exited;
  clearTimeout(timer);
}

function isRunning(child) {
  return child.exitCode === null && child.signalCode === null;
}
