import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, open, readdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const ANY_PORT = -1;
const START_TIMEOUT_MS = 30_000;
/** Ends the server when its own input closes, which happens however this process ends. */
const WATCHDOG = `process.stdin.resume().on('close', () => process.kill(Number(process.argv[1])))`;

/**
 * Runs nats-server with JetStream on loopback, with its data in `directory`. `tls` is `{ certFile, keyFile }`, and with
 * a `caFile` clients need a certificate too. `restart` also works after `stop` or `kill`, and keeps the ports.
 */
export async function startNats({
  directory,
  port = ANY_PORT,
  user = 'codeatlas',
  password = randomBytes(18).toString('hex'),
  tls,
}) {
  const program = findProgram();
  if (!program) throw new Error(natsUnavailable());
  const home = resolve(directory);
  await mkdir(home, { recursive: true, mode: 0o700 });
  const config = {
    host: '127.0.0.1',
    port,
    http_port: ANY_PORT,
    jetstream: { store_dir: home },
    authorization: { user, password, timeout: 10 },
    tls: tls && { cert_file: tls.certFile, key_file: tls.keyFile, ca_file: tls.caFile, verify: Boolean(tls.caFile) },
  };
  let server = await launch(program, home, config);
  const { ports } = server;
  config.port = Number(new URL(ports.nats[0]).port);
  config.http_port = Number(new URL(ports.monitoring[0]).port);
  return {
    url: `${tls ? 'tls' : 'nats'}://127.0.0.1:${config.port}`,
    user,
    password,
    monitorUrl: `http://127.0.0.1:${config.http_port}`,
    get pid() {
      return server.pid;
    },
    stop: () => server.end('SIGINT'),
    kill: () => server.end('SIGKILL'),
    async restart() {
      await server.end('SIGINT');
      server = await launch(program, home, config);
    },
  };
}

/** Why NATS cannot be started here and how to mend that, or nothing. */
export function natsUnavailable() {
  if (findProgram()) return undefined;
  return 'nats-server is not on the PATH. Install it (Debian: apt install nats-server; macOS: brew install nats-server).';
}

/** Debian puts it in a folder that only root has on the PATH. */
function findProgram() {
  return ['nats-server', '/usr/sbin/nats-server'].find((program) => spawnSync(program, ['--version']).status === 0);
}

async function launch(program, home, config) {
  const configFile = join(home, 'nats.conf');
  const logFile = join(home, 'nats.log');
  // A file keeps the password out of the process list.
  await writeFile(configFile, JSON.stringify({ ...config, ports_file_dir: home }, null, 2), { mode: 0o600 });
  const log = await open(logFile, 'w');
  // Detached, it misses the Ctrl-C that its clients need time to handle.
  const options = { detached: true, windowsHide: true };
  const child = spawn(program, ['--config', configFile], { ...options, stdio: ['ignore', log.fd, log.fd] });
  const watchdog = spawn(process.execPath, ['-e', WATCHDOG, `${child.pid}`], { ...options, stdio: ['pipe'] });
  let hasEnded = false;
  const ended = once(child, 'exit').then(() => {
    hasEnded = true;
    watchdog.kill();
  });
  await log.close();
  const end = (signal) => (child.kill(signal), ended);

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!hasEnded && Date.now() < deadline) {
    // The server writes this file once it listens.
    const portsFile = (await readdir(home)).find((name) => name.endsWith(`_${child.pid}.ports`));
    const ports = portsFile && (await readFile(join(home, portsFile), 'utf8'));
    if (ports) return { pid: child.pid, ports: JSON.parse(ports), end };
    await sleep(20);
  }
  await end('SIGKILL');
  const lastLine = (await readFile(logFile, 'utf8')).trim().split('\n').at(-1);
  throw new Error(`NATS did not start (see ${logFile}). ${lastLine}`);
}
