import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { Database } from '../adapters/sqlite/database.ts';
import { KEPT_KINDS } from '../services/ingest/backups/kinds.ts';
import { folderWith } from './testing/folders.ts';
import { missingFrom } from './testing/records/every-kind.ts';
import { lackingIn, linesOf, SAMPLE_BACKUP, SAMPLES } from './testing/records/files.ts';
import { homeWith } from './testing/records/home.ts';
import { checkoutOf } from './testing/records/repositories.ts';
import { useOnly } from './testing/records/settings.ts';

beforeAll(() => useOnly());

function homeWithSampleRecords() {
  const home = folderWith({}, 'home');
  copyFileSync(join(SAMPLES, 'version-1.records.db'), join(home, 'records.db'));
  return home;
}

test('every kind of record is in a sample that is still read', async () => {
  const backups = readdirSync(SAMPLES).filter((name) => name.endsWith('.backup'));
  const sampled = backups.flatMap((name) => linesOf(join(SAMPLES, name))).map(({ record }) => record);
  expect(KEPT_KINDS.filter((kind) => !sampled.includes(kind))).toEqual([]);
  const { restore } = await homeWith();
  for (const name of backups) expect((await restore(join(SAMPLES, name), { check: true })).outcome).toBe('checked');
});

test('a backup of version 1 gives its answers, and its token is valid', async () => {
  const home = await homeWith([checkoutOf('till'), checkoutOf('post')]);
  expect((await home.restore(SAMPLE_BACKUP, { access: true })).conflicts).toEqual([]);
  expect(await missingFrom(home.ask)).toEqual([]);

  // The token has expired since.
  vi.setSystemTime(linesOf(SAMPLE_BACKUP)[0].created_at);
  onTestFinished(() => vi.useRealTimers());
  expect(await home.gate.identify(readFileSync(`${SAMPLE_BACKUP}.token`, 'utf8').trim())).toMatchObject({
    actor: { kind: 'agent', name: 'cashier' },
    access: { grants: [[{ repo: 'till', level: 'code' }]], denies: [{ repo: 'till', glob: 'src/pay/' }] },
  });
  expect((await home.ask('get_audit_log', { operation: 'issue_token' })).entries).toHaveLength(1);
});

test('a records.db of version 1 opens whole, and takes more', async () => {
  const home = await homeWith([], homeWithSampleRecords());
  expect(await lackingIn(home.store)).toEqual([]);
  await home.ask('index_repository', { path: checkoutOf('till') });
  await home.ask('add_annotation', { repo: 'till', target: 'refund', text: 'Written later' });
  expect((await home.ask('list_annotations', { repo: 'till' })).annotations).toHaveLength(2);
});

test('a record of a later format is neither read nor overwritten, and a backup keeps it', async () => {
  const folder = homeWithSampleRecords();
  const database = new Database(join(folder, 'records.db'));
  database.exec("UPDATE records SET format = 2 WHERE kind = 'project'");
  database.close();
  const home = await homeWith([], folder);
  const refusal = 'A record has format 2, and this Codeatlas knows 1. Upgrade Codeatlas.';
  await expect(home.ask('list_projects')).rejects.toThrow(refusal);
  await expect(home.restore(SAMPLE_BACKUP)).rejects.toThrow(refusal);
  expect(linesOf(await home.backUp())).toContainEqual(expect.objectContaining({ record: 'project', format: 2 }));
});
