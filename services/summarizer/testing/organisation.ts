import { afterAll, beforeAll, vi } from 'vitest';
import { folderWith } from '../../../tests/testing/folders.ts';
import { indexedOrganisation } from '../../query/organisation/testing/organisation.ts';
import { startModelServer } from './model-server.ts';

/** Indexed folders behind the real services, whose provider is `model`. */
export async function withModel(repositories, env = {}) {
  const model = await startModelServer();
  const config = `${folderWith({ 'config.yaml': '' })}/config.yaml`;
  beforeAll(() => {
    for (const name of Object.keys(process.env)) if (name.startsWith('CODEATLAS_')) vi.stubEnv(name, undefined);
    for (const [name, value] of Object.entries({
      ...model.env(),
      CODEATLAS_MODEL_TIMEOUT_SECONDS: '20',
      CODEATLAS_CONFIG: config,
      ...env,
    }))
      vi.stubEnv(name, value);
  });
  afterAll(async () => {
    await model.close();
    vi.unstubAllEnvs();
  });
  return { ...indexedOrganisation(repositories), model };
}

/** The number of the first piece of a prompt whose first line holds this text. */
export function numberOf({ material }, text) {
  return Number(/^\[(\d+)\]/.exec(material.split('\n').find((line) => line[0] === '[' && line.includes(text)))[1]);
}
