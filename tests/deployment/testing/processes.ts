import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { folderWith, PROJECT, writeFiles } from '../../testing/folders.ts';
import { freePort, outputOf, startProgram } from '../../testing/programs.ts';
import { SERVICES } from './files.ts';

const DOCKERFILE = readFileSync(join(PROJECT, 'Dockerfile'), 'utf8');
const IMAGE_ENV = Object.fromEntries([...DOCKERFILE.matchAll(/^ENV (\w+)=(\S+)/gm)].map((match) => match.slice(1)));
const IMAGE_BIN = join(PROJECT, /--symbolic \/app\/(\S+)/.exec(DOCKERFILE)[1]);

/** Runs containers as processes, beside `neo4j`, until their own probes pass. Only addresses and mounted paths are changed. */
export async function runAsProcesses(containers, neo4j) {
  const ports = new Map([['neo4j:7687', new URL(neo4j.url).port]]);
  const choosePorts = async (addresses) => {
    for (const address of addresses) ports.set(address, await freePort());
  };
  const portOf = (name, port) => ports.get(`${name}:${port}`);
  const urlOf = (name, port) => `http://127.0.0.1:${portOf(name, port)}`;

  /** Lays a container's mounts out in a folder, and gives a function that points a value there. */
  function mapperFor(name) {
    const { files, folders } = containers[name];
    const root = folderWith({}, name);
    writeFiles(root, files);
    for (const folder of folders) mkdirSync(join(root, folder), { recursive: true });
    return (value) =>
      value.startsWith('/') && value !== '/dev/null'
        ? join(root, value)
        : value.replace(
            /\/\/([\w.]+):(4222|7420|7687|8222|9464)\b/,
            (_, host, port) =>
              `//${host === 'query' ? host : '127.0.0.1'}:${portOf(host === '127.0.0.1' ? name : host, port)}`,
          );
  }

  async function start(name, program, argsWith, envWith = () => ({})) {
    const mapped = mapperFor(name);
    // Debian keeps nats-server in a folder that only root has on the PATH.
    const env = { PATH: `${process.env.PATH}:/usr/sbin`, ...envWith(mapped) };
    const started = startProgram(program, argsWith(mapped), { env, cwd: '/' });
    const answers = async (port, path) => expect((await fetch(`${urlOf(name, port)}${path}`)).status).toBe(200);
    // A probe that starts Node at each try would take the time that the service needs to start.
    if (SERVICES.includes(name)) await started.until(() => answers(9464, '/readyz'));
    for (const { command, port, path } of containers[name].probes) {
      await started.until(async () => {
        if (command) await outputOf(command[0], command.slice(1).map(mapped), { env });
        else await answers(port, path);
      });
    }
    return started;
  }

  const startService = (name) =>
    start(
      name,
      process.execPath,
      () => ['--require', join(import.meta.dirname, 'hosts.cjs'), IMAGE_BIN, ...containers[name].args],
      (mapped) => ({
        ...Object.fromEntries(
          Object.entries({ ...IMAGE_ENV, ...containers[name].env }).map(([key, value]) => [key, mapped(value)]),
        ),
        HOME: mapped('/home/node'),
        CODEATLAS_HOST: '127.0.0.1',
        CODEATLAS_PORT: portOf(name, 7420),
        CODEATLAS_METRICS_PORT: portOf(name, 9464),
      }),
    );

  await choosePorts(['nats:4222', 'nats:8222']);
  const [natsProgram, ...natsArgs] = containers.nats.args;
  const natsAddress = [
    '--addr',
    '127.0.0.1',
    '--port',
    `${portOf('nats', 4222)}`,
    '--http_port',
    `${portOf('nats', 8222)}`,
  ];
  await start('nats', natsProgram, (mapped) => [...natsArgs.map(mapped), ...natsAddress]);
  await choosePorts(SERVICES.flatMap((name) => [`${name}:7420`, `${name}:9464`]));
  const services = await Promise.all(SERVICES.map(startService));
  return { urlOf, portOf, stop: () => Promise.all(services.map(({ stop }) => stop())) };
}

/** Reads the variables as the image does. Neo4j refuses to start with a setting that it does not know. */
export function neo4jOptions({ env: { NEO4J_AUTH_FILE, ...variables }, files }) {
  const settingOf = (name) => name.replace('NEO4J_', '').replaceAll('_', '.').replaceAll('..', '_');
  return {
    password: /^neo4j\/([^/]+)$/.exec(files[NEO4J_AUTH_FILE])[1],
    settings: Object.fromEntries(Object.entries(variables).map(([name, value]) => [settingOf(name), value])),
  };
}
