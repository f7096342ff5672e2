import { expect, test } from 'vitest';
import { indexedRepository } from './testing/indexed-repository.ts';
import { SHOP } from './testing/shop.ts';

const shop = indexedRepository(SHOP);

test('callers are told apart from values and from guesses', async () => {
  expect(await shop.text('who_calls', { function: 'formatPrice' })).toMatchInlineSnapshot(`
    "web/money.ts:2-4 Function formatPrice: 2 calls, 2 uses without a call, 1 unresolved site of the same name (heuristic)

    Calls:
    web/cart.ts:10 total [exact] | return formatPrice(cents + TAX_RATE);
    web/cart.ts:18 badge [exact, via alias showPrice] | return showPrice(1);

    Used without a call here (as a value, it may be called elsewhere):
    web/cart.ts:14 labels [exact] | return prices.map(formatPrice);
    web/money.ts:6 showPrice [exact] | export const showPrice = formatPrice;

    Heuristic (unresolved; the name matches, but it may mean something else):
    web/cart.ts:22 guess | return thing.formatPrice(2);"
  `);
});

test('a call of the base may run an override, but a super call does not', async () => {
  expect(await shop.text('who_calls', { function: 'CachedStore.save' })).toMatchInlineSnapshot(`
    "api/stores.py:24-25 Method CachedStore.save: 1 call
    A use "via base" names the base method, and runs this one only on an instance of this class.

    Calls:
    api/orders.py:5 place [inferred, via base Store.save] | return store.save(order)"
  `);
});

test('a constructor is called through its class, and through subclasses without their own', async () => {
  expect(await shop.text('who_calls', { function: 'Store.__init__' })).toMatchInlineSnapshot(`
    "api/stores.py:8-9 Method Store.__init__: 2 calls, 1 use without a call

    Calls:
    api/orders.py:9 open_disk [exact, via class DiskStore] | return DiskStore("disk")
    api/stores.py:22 CachedStore.__init__ [inferred] | super().__init__("cache")

    Used without a call here (as a value, it may be called elsewhere):
    api/orders.py:4 place [exact, via class Store] | def place(store: Store, order):"
  `);
});

test('"none" is said plainly only when nothing casts doubt', async () => {
  expect(await shop.text('who_calls', { function: 'open_cache' })).toMatchInlineSnapshot(
    `"api/orders.py:12-13 Function open_cache: no calls found"`,
  );
  expect(await shop.text('who_calls', { function: 'parsePrice' })).toMatchInlineSnapshot(`
    "web/money.ts:8-10 Function parsePrice: no resolved calls found

    Could not tell for 1 file:
    web/Price.astro (indexed as text only)"
  `);
});

test('references include imports through barrels, on the line of the name', async () => {
  expect(await shop.text('find_references', { target: 'TAX_RATE' })).toMatchInlineSnapshot(`
    "web/money.ts:12 Variable TAX_RATE: 1 reference, 1 import

    References:
    web/cart.ts:10 total [exact] | return formatPrice(cents + TAX_RATE);

    Imports:
    web/cart.ts:2 [exact] | TAX_RATE,"
  `);
});

test('references include every heir', async () => {
  expect(await shop.text('find_references', { target: 'Store' })).toMatchInlineSnapshot(`
    "api/stores.py:5-12 Class Store: 1 call, 2 subtypes, 1 reference, 2 imports

    Calls:
    api/stores.py:22 CachedStore.__init__ [inferred, via constructor Store.__init__] | super().__init__("cache")

    Extended by:
    api/stores.py:15 DiskStore [exact] | class DiskStore(Store):
    api/stores.py:20 CachedStore [exact, via DiskStore] | class CachedStore(DiskStore):

    References:
    api/orders.py:4 place [exact] | def place(store: Store, order):

    Imports:
    api/__init__.py:1 [exact] | from .stores import Store
    api/orders.py:1 [exact] | from api.stores import CachedStore, DiskStore, Store"
  `);
  expect(await shop.text('find_references', { target: 'Store.save' })).toMatchInlineSnapshot(`
    "api/stores.py:11-12 Method Store.save: 2 calls, 2 overrides

    Calls:
    api/orders.py:5 place [inferred] | return store.save(order)
    api/stores.py:17 DiskStore.save [inferred] | return super().save(order)

    Overridden by:
    api/stores.py:16 DiskStore.save [exact] | def save(self, order):
    api/stores.py:24 CachedStore.save [exact, via DiskStore.save] | def save(self, order):"
  `);
});

test('importers of a file, a folder and a package', async () => {
  expect(await shop.text('who_imports', { path: 'api.stores' })).toMatchInlineSnapshot(`
    "api/stores.py:1-25 File: 2 imports

    Imports:
    api/__init__.py:1 [exact] | from .stores import Store
    api/orders.py:1 [exact] | from api.stores import CachedStore, DiskStore, Store"
  `);
  expect(await shop.text('who_imports', { path: 'web/index.ts' })).toMatchInlineSnapshot(`
    "web/index.ts:1 File: 1 import

    Imports:
    web/cart.ts:1 from ./index [exact] | import {"
  `);
  expect(await shop.text('who_imports', { path: 'api' })).toMatchInlineSnapshot(`
    "api/: 1 import

    Imports:
    tests/test_orders.py:1 [exact] | from api.orders import place"
  `);
  expect(await shop.text('who_imports', { path: 'react' })).toMatchInlineSnapshot(`
    "npm:react Package: 1 import

    Imports:
    web/cart.ts:6 [exact] | import { useState } from 'react';"
  `);
});
