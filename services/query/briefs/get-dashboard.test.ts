import { expect, onTestFinished, test } from 'vitest';
import { startLocalDeployment } from '../../../cli/local-deployment.ts';
import { folderWith } from '../../../tests/testing/folders.ts';

test('an imported graph is listed as imported, beside the repository that is shown', async () => {
  const { call, store, close } = await startLocalDeployment({ home: folderWith({}), watch: 'off' });
  onTestFinished(close);
  const indexedAt = '2026-03-04T00:00:00.000Z';
  const imported = { indexedAt, hasSource: true, origin: 'far' };
  await store.saveRepository({ id: 'copy', name: 'copy', root: 'copy', identity: 'far', isRemote: true, imported });
  await store.write('copy', (writer) => writer.commit({ number: 1, indexedAt, indexerVersion: '1' }));

  const { repositories } = await call('get_dashboard', {}, { folder: folderWith({ 'a.py': 'a = 1\n' }, 'shop') });
  expect(repositories.find(({ name }) => name === 'copy')).toMatchObject({
    state: 'stale',
    stale_reason: 'imported from a bundle, as indexed on 2026-03-04',
  });
});
