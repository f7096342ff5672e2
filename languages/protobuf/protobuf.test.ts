import { expect, test } from 'vitest';
import { linkFiles } from '../testing/link.ts';
import { extractProtobuf } from './outline.ts';

const CART = `syntax = "proto3";
package shop.v1;

// Holds what a user is about to buy.
service Cart {
  /* Adds one item.
   */
  rpc AddItem(Item) returns (stream Item) {
    option (google.api.http) = { post: "/v1/{id=items/*}" more { get: "}" } };
    option deprecated = true;
  }
  rpc Empty (Item)
    returns (Item);
}
message Item {
  reserved 4;
  map<string, int32> counts = 1 [deprecated = true];
  oneof price { int32 cents = 2; }
  enum Kind { BOOK = 0; }
}
`;

test('reads definitions with their lines, docs and deprecations', () => {
  const { symbols, problem } = extractProtobuf(CART);
  expect(problem).toBeUndefined();
  expect(symbols.map((each) => `${each.start}-${each.end} ${each.type} ${each.qualifiedName}`)).toEqual([
    '5-14 Interface Cart',
    '8-11 Method Cart.AddItem',
    '12-13 Method Cart.Empty',
    '15-20 Class Item',
    '17-17 Property Item.counts',
    '18-18 Property Item.cents',
    '19-19 Class Item.Kind',
    '19-19 Property Item.Kind.BOOK',
  ]);
  expect(symbols[0]!.doc).toBe('Holds what a user is about to buy.');
  expect(symbols[1]).toMatchObject({ doc: 'Adds one item.', signature: 'rpc AddItem(Item) returns (stream Item)' });
  expect(symbols.filter(({ marks }) => marks).map(({ name }) => name)).toEqual(['AddItem', 'counts']);
});

test.each([
  ['cents = 2', 'cents = two', 18],
  ['cents = 2', 'cents = 1', 18],
  ['rpc Empty', 'rpc AddItem', 12],
  ['"}"', '"}', 9],
  ['BOOK = 0; }\n}\n', 'BOOK = 0; }', 19],
])('a broken file names its line, and keeps what came before: %s', (good, bad, line) => {
  const { symbols, problem } = extractProtobuf(CART.replace(good, bad));
  expect(problem).toContain(`line ${line})`);
  expect(symbols[1]!.qualifiedName).toBe('Cart.AddItem');
});

test('an import leads to the nearest copy, or to the only one', async () => {
  const imports = ['money.proto', 'only.proto', 'twice.proto', 'google/protobuf/empty.proto'];
  const others = ['a/money', 'money', 'far/only', 'x/twice', 'y/twice'];
  const { edges, unresolved } = await linkFiles({
    'a/cart.proto': imports.map((each) => `import public "${each}";\n`).join(''),
    ...Object.fromEntries(others.map((each) => [`${each}.proto`, ''])),
  });
  expect(edges.map(({ to }) => to)).toEqual(['a/money.proto', 'far/only.proto', expect.stringContaining('protobuf:')]);
  expect(unresolved.map(({ name }) => name)).toEqual(['twice.proto']);
});
