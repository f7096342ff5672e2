import { afterEach, expect, test, vi } from 'vitest';
import { folderWith } from '../tests/testing/folders.ts';
import { readSettings, REMOTE_SETTINGS } from './settings.ts';

const TOKEN = 'sixteen-or-more-characters';

afterEach(() => vi.unstubAllEnvs());

function withConfig(text) {
  vi.stubEnv('CODEATLAS_CONFIG', `${folderWith({ 'config.yaml': text })}/config.yaml`);
}

test("the config file's token goes only to the platform that the file names", async () => {
  const tokenFor = async (remote) => (await readSettings(REMOTE_SETTINGS, { remote })).token;
  withConfig(`remote: https://one.example\ntoken: ${TOKEN}\n`);
  expect(await tokenFor(undefined)).toEqual([TOKEN]);
  expect(await tokenFor('https://ONE.example/')).toEqual([TOKEN]);
  expect(await tokenFor('https://other.example')).toEqual([]);

  withConfig(`token: ${TOKEN}\n`);
  expect(await tokenFor('https://other.example')).toEqual([TOKEN]);
});

test("the config file's API key goes only to the endpoint that the file names", async () => {
  const key = async () => (await readSettings(['modelUrl', 'modelApiKey'], {})).modelApiKey;
  withConfig(`model_url: https://one.example/v1\nmodel_api_key: ${TOKEN}\n`);
  expect(await key()).toBe(TOKEN);
  vi.stubEnv('CODEATLAS_MODEL_URL', 'https://other.example/v1');
  expect(await key()).toBeUndefined();
});
