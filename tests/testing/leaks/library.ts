import { MARK } from './planted.ts';

/** Published, enabled and waiting assets, each hidden in another way. */
export async function plantAssets(operate, asPerson) {
  const text = `About the ${MARK} ledger`;
  const fields = { id: MARK, description: text, body: text };
  const publish = (repo, { id, hash }) => asPerson('publish_asset', { repo, id, hash, enable: true });
  for (const repo of ['kiosk', 'hush-vault']) {
    await publish(repo, (await operate('propose_asset', { ...fields, repo })).asset);
  }
  await publish('shop', (await operate('get_asset', { repo: 'shop', asset: MARK })).asset);
  await operate('propose_asset', { ...fields, repo: 'shop' });
  await operate('register_asset', { repo: 'shop', file: 'hushed' });
  await operate('propose_asset', { ...fields, scope: 'shared' });
}
