import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lackingIn, SAMPLES, unpacked } from '../../tests/testing/records/files.ts';
import { digest } from './keys.ts';
import { cypher, emptyNamespace, openForTest } from './testing/server.ts';

test('the records and the list of repositories of schema version 1 open whole', async () => {
  const options = emptyNamespace();
  const store = await openForTest(options);
  await store.ping();
  // The properties of the nodes, by label. Their keys lack the namespace.
  const nodes = JSON.parse(unpacked(join(SAMPLES, 'version-1.neo4j.json.gz')));
  const namespace = digest(options.namespace!);
  for (const [label, all] of Object.entries(nodes)) {
    const rows = all.map((row) => ({
      ...row,
      key: namespace + row.key,
      nameKey: row.nameKey && namespace + row.nameKey,
    }));
    await cypher(`UNWIND $rows AS row CREATE (n:${label}) SET n = row`, { rows });
  }
  expect(await lackingIn(store)).toEqual([]);
  expect(await store.records.snapshot([])).toHaveLength(nodes.Record.length);
  expect(await store.repositories()).toMatchObject([{ name: 'kiosk', isRemote: true }]);
});
