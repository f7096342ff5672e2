import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { folderWith } from '../../../tests/testing/folders.ts';

/** Until the test ends, settings come from these variables alone, whatever the user has set up. */
export function useSettings(env) {
  vi.unstubAllEnvs();
  for (const name of Object.keys(process.env)) {
    if (/^(CODEATLAS|ANTHROPIC|OPENAI|AWS)_/.test(name)) vi.stubEnv(name, undefined);
  }
  const all = { CODEATLAS_CONFIG: join(folderWith({ 'config.yaml': '' }), 'config.yaml'), ...env };
  for (const [name, value] of Object.entries(all)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}
