import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../testing/folders.ts';
import { lacks } from '../testing/programs.ts';
import { composeModel, copyOfFiles, generateSecrets, SERVICES } from './testing/files.ts';

test('secrets differ from each other and between deployments, and a second run keeps them', () => {
  const [first, second] = [folderWith(), folderWith()];
  const valuesIn = (folder) => {
    const read = generateSecrets(folder);
    return readdirSync(folder)
      .filter((name) => name !== 'git-credentials' && !name.endsWith('-api-key'))
      .map(read);
  };
  const values = valuesIn(first);
  expect(new Set([...values, ...valuesIn(second)]).size).toBe(14);
  expect(valuesIn(first)).toEqual(values);
  if (process.platform !== 'win32') expect(statSync(first).mode & 0o077).toBe(0);
});

test("a password of the operator's own reaches its server's file", () => {
  const folder = folderWith({ 'neo4j-password': 'my own password\r\n', 'nats-password': 'with "quotes"\n' });
  const read = generateSecrets(folder);
  expect(read('neo4j-auth')).toBe('neo4j/my own password');
  expect(read('nats-auth.conf')).toContain('password: "with \\"quotes\\""');
});

describe.skipIf(lacks(['docker-compose'], 'The check of docker-compose.yml'))('docker-compose.yml', () => {
  test('is valid, and everything that it mounts exists', async () => {
    const folder = copyOfFiles();
    generateSecrets(join(folder, 'secrets'));
    const { services, secrets } = await composeModel(folder);
    expect(Object.keys(services).sort()).toEqual([...SERVICES, 'grafana', 'nats', 'neo4j', 'prometheus'].sort());
    const bound = Object.values(services).flatMap(({ volumes = [] }) => volumes.filter(({ type }) => type === 'bind'));
    const paths = [...bound.map(({ source }) => source), ...Object.values(secrets).map(({ file }) => file)];
    expect(paths.filter((path) => !existsSync(path))).toEqual([]);
    expect(Object.keys(services).filter((name) => !services[name].healthcheck)).toEqual([]);
  });

  test('has a parser that can be scaled', async () => {
    const { parser } = (await composeModel(copyOfFiles())).services;
    expect([parser.ports, parser.volumes, parser.container_name]).toEqual([undefined, undefined, undefined]);
  });

  test('publishes only on loopback, and when asked only the services that check their callers', async () => {
    const folder = copyOfFiles();
    const exposed = async () =>
      Object.entries((await composeModel(folder)).services)
        .filter(([, { ports = [] }]) => ports.some(({ host_ip }) => host_ip !== '127.0.0.1'))
        .map(([name]) => name);
    expect(await exposed()).toEqual([]);
    writeFileSync(join(folder, '.env'), 'PUBLISH_ADDRESS=0.0.0.0\n');
    expect(await exposed()).toEqual(['ingest', 'mcp-gateway', 'query']);
  });
});
