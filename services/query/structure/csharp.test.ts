import { expect, test } from 'vitest';
import { indexedRepository } from '../testing/indexed-repository.ts';

const repository = indexedRepository({
  'src/Shop/Carts/Cart.cs': 'public partial class Cart {}',
  'src/Shop/Carts/Cart.Totals.cs': 'public partial class Cart {}',
  'src/Shop/Tills/Till.cs': 'public class Till { Cart cart; }',
  'src/Shop.Examples.Web/Demo.cs': 'class Demo { Till till; }',
});

test('a partial class is named once, and a project of examples is no part of the product', async () => {
  const { parts, aside } = await repository.json('get_architecture', { part: 'src/' });
  const offers = parts.map((part) => part.offers).filter(({ length }) => length > 0);
  expect(offers.length).toBeGreaterThan(0);
  for (const named of offers) expect(named).toEqual([expect.stringMatching(/::Cart$/)]);
  expect(aside).toMatchObject([{ role: 'example', files: 1 }]);
});
