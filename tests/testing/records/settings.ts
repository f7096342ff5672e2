import { join } from 'node:path';
import { vi } from 'vitest';
import { folderWith } from '../folders.ts';

/** Takes the place of the user's settings in this process. */
export function useOnly(settings = {}) {
  for (const name of Object.keys(process.env)) if (name.startsWith('CODEATLAS_')) vi.stubEnv(name, undefined);
  const config = join(folderWith({ 'config.yaml': '' }), 'config.yaml');
  const all = { CODEATLAS_CONFIG: config, CODEATLAS_OSV_URL: 'off', ...settings };
  for (const [name, value] of Object.entries(all)) vi.stubEnv(name, value);
}
