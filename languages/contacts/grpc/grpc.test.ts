import { expect, test } from 'vitest';
import { LinkedFiles, linkFiles } from '../../testing/link.ts';

const rpcsOf = ({ edges }) =>
  edges
    .filter(({ to }) => to.includes('/rpc '))
    .map(({ to, detail }) => `${to} ${detail}`)
    .sort();
const generated = (wireName) => `export class CartClient { getItem() { send('${wireName}'); } }`;

test('an update of generated code equals a fresh index', async () => {
  const caller = { 'main.ts': `import { CartClient } from './gen';\nnew CartClient().getItem();` };
  const linked = new LinkedFiles();
  await linked.update(caller);
  for (const [wireName, count] of [
    ['/shop.v1.Cart/GetItem', 2],
    ['/shop.v2.Cart/GetItem', 2],
    ['/items', 0],
  ] as const) {
    const files = { ...caller, 'gen.ts': generated(wireName) };
    await linked.update(files);
    expect(rpcsOf(linked)).toHaveLength(count);
    expect(rpcsOf(linked)).toEqual(rpcsOf(await linkFiles(files)));
  }
});

test('a client of tonic is found in a file that holds no URL', async () => {
  const linked = await linkFiles({
    'src/main.rs': `use pb::cart_client::CartClient;
async fn add(cart: &mut CartClient<Channel>) { cart.add_item(item).await; }
async fn get() { CartClient::new(channel).get_item(item).await; }`,
  });
  expect(rpcsOf(linked)).toEqual([expect.stringMatching(/Cart.add_item/), expect.stringMatching(/Cart.get_item/)]);
});
