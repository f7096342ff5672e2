import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startLocalDeployment } from '../../../cli/local-deployment.ts';

const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'codeatlas-features-')));
const folder = join(scratch, 'shop');
const access = { grants: [[{ repo: '*', level: 'code' }]], denies: [{ repo: '*', glob: 'vault/' }] };
let deployment;

const asOwner = (name, input = {}) =>
  deployment.call(name, input, { folder, actor: { kind: 'person', name: 'owner' } });
const asGuest = (name, input = {}) => deployment.call(name, { repo: 'shop', ...input }, { access });

beforeAll(async () => {
  for (const name of ['vault', 'cart', 'tax']) {
    mkdirSync(join(folder, name), { recursive: true });
    writeFileSync(join(folder, name, `${name}.ts`), `export function ${name}(): void {}\n`);
  }
  deployment = await startLocalDeployment({ home: join(scratch, 'home'), watch: 'off' });
});
afterAll(async () => {
  await deployment?.close();
  rmSync(scratch, { recursive: true, force: true });
});

test('a caller who sees a part neither learns of the rest nor destroys it by saving', async () => {
  const groups = [{ name: 'Payments', members: ['vault/vault.ts', 'tax/tax.ts'], description: 'Opens the vault' }];
  await asOwner('save_features', { revision: 'r0', groups });
  await asOwner('get_architecture');

  const seen = await asGuest('get_project_graph');
  expect(seen.revision).toBe('r0');
  expect(JSON.stringify([seen, await asGuest('get_architecture')])).not.toMatch(/vault|payments/i);
  await expect(asGuest('save_features', { revision: 'r0', remove: ['feature:payments'] })).rejects.toThrow(
    'Nothing is saved',
  );

  const own = await asGuest('save_features', { revision: 'r0', groups: [{ name: 'Payments', members: ['cart/'] }] });
  expect(own.saved).toMatchObject([{ id: 'feature:payments', files: 1, source: 'agent' }]);
  expect((await asOwner('get_feature_trace', { feature: 'Payments' })).members).toHaveLength(3);
  await asGuest('save_features', { revision: own.revision, remove: ['feature:payments'] });
  const { feature } = await asOwner('get_feature_trace', { feature: 'Payments' });
  expect(feature).toMatchObject({ files: 2, source: 'person', description: { text: 'Opens the vault' } });
});
