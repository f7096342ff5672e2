import { expect, test } from 'vitest';
import { indexedRepository } from './testing/indexed-repository.ts';
import { SHOP } from './testing/shop.ts';

const shop = indexedRepository(SHOP);

test('callers are told apart from values and from guesses', async () => {
  expect(await shop.text('who_calls', { function: 'formatPrice' })).toMatchInlineSnapshot();
});

test('a call of the base may run an override, but a super call does not', async () => {
  expect(await shop.text('who_calls', { function: 'CachedStore.save' })).toMatchInlineSnapshot();
});

test('a constructor is called through its class, and through subclasses without their own', async () => {
  expect(await shop.text('who_calls', { function: 'Store.__init__' })).toMatchInlineSnapshot();
});

test('"none" is said plainly only when nothing casts doubt', async () => {
  expect(await shop.text('who_calls', { function: 'open_cache' })).toMatchInlineSnapshot();
  expect(await shop.text('who_calls', { function: 'parsePrice' })).toMatchInlineSnapshot();
});

test('references include imports through barrels, on the line of the name', async () => {
  expect(await shop.text('find_references', { target: 'TAX_RATE' })).toMatchInlineSnapshot();
});

test('references include every heir', async () => {
  expect(await shop.text('find_references', { target: 'Store' })).toMatchInlineSnapshot();
  expect(await shop.text('find_references', { target: 'Store.save' })).toMatchInlineSnapshot();
});

test('importers of a file, a folder and a package', async () => {
  expect(await shop.text('who_imports', { path: 'api.stores' })).toMatchInlineSnapshot();
  expect(await shop.text('who_imports', { path: 'web/index.ts' })).toMatchInlineSnapshot();
  expect(await shop.text('who_imports', { path: 'api' })).toMatchInlineSnapshot();
  expect(await shop.text('who_imports', { path: 'react' })).toMatchInlineSnapshot();
});
