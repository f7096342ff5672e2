import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../repositories.mjs';

export function bundleInputs({ api, cli, neighbour, unique }) {
  const names = [];
  /** The second repository's bundle is one piece, and fits on a command line. */
  async function input() {
    const file = join(scratch(), 'kiosk.codeatlas');
    await cli('bundle', 'export', file, '--repo', neighbour);
    names.push(unique('imported'));
    return { data: readFileSync(file, 'base64'), name: names.at(-1) };
  }
  async function after() {
    for (const repo of names.splice(0)) await api('remove_repo', { repo });
  }
  return {
    export_bundle: () => ({}),
    import_bundle: { input, after, says: /^Imported / },
  };
}
