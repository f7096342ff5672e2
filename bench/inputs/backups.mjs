import { readFileSync } from 'node:fs';

/** It has every kind of record, is one piece, and fits on a command line. */
const SAMPLE = new URL('../../tests/samples/removals.backup', import.meta.url);

export function backupInputs() {
  const data = () => readFileSync(SAMPLE, 'base64');
  return {
    export_backup: () => ({}),
    'import_backup checking': { input: () => ({ data: data(), check: true }), says: /is sound/ },
    import_backup: {
      input: () => ({ data: data() }),
      says: /^Restored /,
      untimedThrough: { sqlite: 'Only a person who answers at a terminal restores on this machine.' },
    },
  };
}
