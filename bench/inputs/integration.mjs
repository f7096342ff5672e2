import { basename } from 'node:path';

export function integrationInputs({ root }, { files }) {
  const name = basename(root);
  const fileAt = (n) => `${name}//${files[n % files.length]}`;
  return {
    bootstrap_client: () => ({ service: name }),
    start_integration_walk: (n) => ({ from: fileAt(n), to: fileAt(n + 1) }),
    follow_change: () => ({ packages: [`npm:${name}`] }),
  };
}
