import { onTestFinished } from 'vitest';
import type { Store } from '../../../contracts/store.ts';
import { startIngest } from '../../../services/ingest/service.ts';
import { startParser } from '../../../services/parser/service.ts';
import { createQuery } from '../../../services/query/service.ts';
import { folderWith } from '../../git/testing/folders.ts';
import { createInProcessBus } from '../../in-process/bus.ts';

/** The real services on any store, called from inside `folder`. */
export async function servicesOn(store: Store, folder: string) {
  const bus = createInProcessBus();
  const remotes = { mirrors: folderWith(), allowed: [], pollSeconds: 0, jobs: 1, works: false, allowsFolders: true };
  const parts = [await startIngest({ bus, store, watch: 'off', remotes }), await startParser({ bus }), bus];
  onTestFinished(async () => {
    for (const part of parts) await part.close();
  });
  const call = createQuery({ bus, store });
  return (name: string, input: object = {}) => call(name, input, { folder });
}
