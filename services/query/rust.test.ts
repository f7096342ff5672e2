import { expect, test } from 'vitest';
import { indexedRepository } from './testing/indexed-repository.ts';

const repository = indexedRepository({
  'Cargo.toml': '[package]\nname = "shop"\n',
  'src/lib.rs': 'mod cart; mod till;\npub fn total() {}',
  'src/cart.rs': `#[cfg(test)]
mod tests {
    fn filled() { crate::total() }
    #[test]
    fn adds() { filled() }
}`,
  'src/till.rs': 'pub fn ring() { crate::total() }',
});

test('inline tests and their helpers come after the product', async () => {
  const callers = ['src/till.rs::ring', 'src/cart.rs::filled'];
  const { uses } = await repository.json('who_calls', { function: 'total' });
  expect(uses.map(({ from }) => from)).toEqual(callers);
  const { hits } = await repository.json('query_codebase', { query: 'total' });
  expect(hits[0].callers.map(({ id }) => id)).toEqual(callers);
});

test('impact takes the helper of an inline test for no part of the product', async () => {
  const { affected, tests } = await repository.json('get_impact', { target: 'total' });
  expect(affected.map(({ id }) => id)).toEqual(['src/till.rs::ring']);
  expect(tests.map(({ path }) => path)).toEqual(['src/cart.rs']);
});

test('a symbol is found by its path as Rust writes it', async () => {
  for (const name of ['till::ring', 'crate::till::ring']) {
    expect((await repository.json('who_calls', { function: name })).target.id).toBe('src/till.rs::ring');
  }
});
