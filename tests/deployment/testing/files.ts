import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { folderWith, PROJECT } from '../../testing/folders.ts';
import { outputOf } from '../../testing/programs.ts';

export const SERVICES = ['ingest', 'mcp-gateway', 'parser', 'query', 'sentinel', 'summarizer'];

/** The deployment files in a folder of their own, without the checkout's secrets or settings. */
export function copyOfFiles() {
  const folder = folderWith({}, 'deployment');
  const filter = (path) => path !== join(PROJECT, 'k8s/secrets');
  for (const name of ['docker-compose.yml', 'k8s', 'observability']) {
    cpSync(join(PROJECT, name), join(folder, name), { recursive: true, filter });
  }
  return folder;
}

/** Gives a function that reads one. */
export function generateSecrets(folder) {
  execFileSync(process.execPath, [join(PROJECT, 'scripts/secrets.mjs'), folder]);
  return (name) => readFileSync(join(folder, name), 'utf8');
}

export async function composeModel(folder, settings = {}) {
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, ...settings } };
  return JSON.parse(await outputOf('docker-compose', ['config', '--format', 'json'], options));
}

export async function builtManifests(folder) {
  const text = await outputOf('kustomize', ['build', join(folder, 'k8s')]);
  const objects = parseAllDocuments(text).map((document) => document.toJS());
  return {
    text,
    ofKind: (...kinds) => objects.filter(({ kind }) => kinds.includes(kind)),
    named: (kind, name) => objects.find((object) => object.kind === kind && object.metadata.name === name),
  };
}
