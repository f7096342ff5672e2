import { onTestFinished, test } from 'vitest';
import { folderWith } from '../adapters/git/testing/folders.ts';
import { openSqliteStore } from '../adapters/sqlite/store.ts';
import { checkUpdates } from './testing/updates.ts';

test('on SQLite, an updated graph equals a fresh index', async () => {
  const store = await openSqliteStore(folderWith());
  onTestFinished(() => store.close());
  await checkUpdates(store, 80);
});
