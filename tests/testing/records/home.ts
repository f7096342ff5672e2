import { join } from 'node:path';
import { afterAll } from 'vitest';
import { sendBackup, writeBackup } from '../../../cli/backups/backups.ts';
import { startLocalDeployment } from '../../../cli/local-deployment.ts';
import { answeredCredential } from '../../../cli/question.ts';
import { createGate } from '../../../services/query/access/gate.ts';
import { PASSING_KINDS } from '../../../services/ingest/backups/kinds.ts';
import { folderWith } from '../folders.ts';

export const OPERATOR_TOKEN = 'the-operator-token';
export const PERSON = { actor: { kind: 'person', name: 'owner' }, credential: answeredCredential('admin') };

const opened = [];
afterAll(async () => {
  for (const part of opened) await part.close();
});

/** The real services on a home, with these folders indexed. */
export async function homeWith(folders = [], home = folderWith({}, 'home')) {
  const deployment = await startLocalDeployment({ home, watch: 'off' });
  const { store, call } = deployment;
  const gate = createGate({ store, call, operatorTokens: [OPERATOR_TOKEN] });
  opened.push(gate, deployment);
  const ask = (name, input = {}, session = PERSON) => call(name, input, session);
  for (const path of folders) await ask('index_repository', { path });
  return {
    home,
    store,
    gate,
    ask,
    backUp: async () => (await writeBackup(ask, join(folderWith(), 'records.backup'), false)).file,
    restore: (file, wish) => sendBackup(ask, file, wish),
    /** By kind and id. */
    records: async () =>
      Object.fromEntries(
        (await store.records.snapshot(PASSING_KINDS)).map(({ kind, id, value }) => [`${kind} ${id}`, value]),
      ),
  };
}
