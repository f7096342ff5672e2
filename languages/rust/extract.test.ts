import { expect, test } from 'vitest';
import { loadRustExtractor } from './extract.ts';

const extract = await loadRustExtractor();

const SOURCE = `//! The shop.

/// A cart. /* not a comment's start
#[derive(Debug)]
pub struct Cart<'a> { pub items: &'a str, total: u8 }

impl Cart<'_> {
    /** Adds up. */
    #[deprecated(since = "1.0", note = "use \`sum\`")]
    pub(crate) fn total(&self) -> char { let _ = r#"fn no() {"#; '}' }
}
/* a /* nested */ fn no() {} */
// @memory:feature:Checkout
#[inline]
pub enum State { Open, Paid(u8) }

#[cfg(test)]
mod tests {
    #[tokio::test]
    async fn pays() {}
}
`;

test('symbols have their lines, signatures, docs and marks', async () => {
  const { symbols, doc, problem } = await extract(SOURCE, 'lib.rs');
  expect([doc, problem]).toEqual(['The shop.', undefined]);
  expect(
    symbols.map(
      (each) => `${each.type} ${each.qualifiedName} ${each.start}-${each.end} ${each.exported}: ${each.signature}`,
    ),
  ).toEqual([
    "Class Cart 4-5 true: pub struct Cart<'a>",
    "Property Cart.items 5-5 true: pub items: &'a str",
    'Property Cart.total~2 5-5 false: total: u8',
    'Method Cart.total 9-10 false: pub(crate) fn total(&self) -> char',
    'Class State 14-15 true: pub enum State',
    'Property State.Open 15-15 true: Open',
    'Property State.Paid 15-15 true: Paid(u8)',
    'Function pays 19-20 false: async fn pays()',
  ]);
  expect(symbols[3]).toMatchObject({ doc: 'Adds up.', marks: { deprecated: 'use `sum`' } });
  expect(symbols[4].marks.anchors).toMatchObject([{ text: 'Checkout' }]);
  expect(symbols.at(-1).role).toBe('test');
});

test('what is only built for tests is marked as such', async () => {
  const { symbols } = await extract(
    `fn real() {}
    #[cfg(any(test, unix))] fn shared() {}
    #[cfg(not(test))] fn live() {}
    #[cfg(all(unix, test))] struct Fake { field: u8 }
    #[cfg(test)] impl Cart { fn sample() {} }
    #[cfg(test)] mod tests { fn setup() {} #[test] fn adds() { fn inner() {} } }`,
    'lib.rs',
  );
  const named = (wanted) => symbols.filter(({ role }) => role === wanted).map(({ name }) => name);
  expect(named(undefined)).toEqual(['real', 'shared', 'live']);
  expect(named('test_support').sort()).toEqual(['Fake', 'field', 'inner', 'sample', 'setup']);
});

test('words that the grammar takes for keywords are no errors', async () => {
  const source =
    'unsafe extern "C" { safe fn abs(); }\nfn a(raw: u8) { b(&raw); str![""]; format!("{crate}", crate = 1); }';
  const { symbols, problem } = await extract(source, 'lib.rs');
  expect([symbols.map(({ name }) => name), problem]).toEqual([['abs', 'a'], undefined]);
});

test('every cut of a file gives what can be read', async () => {
  for (let end = 0; end < SOURCE.length; end += 3) await extract(SOURCE.slice(0, end), 'lib.rs');
  const deep = await extract(`type A = ${'B<'.repeat(300)}A${'>'.repeat(300)};`, 'lib.rs');
  expect(deep.problem).toContain('nested more than');
  const { symbols, problem } = await extract('fn a() {}\nfn b( {\n/* open', 'lib.rs');
  expect([symbols[0].name, problem]).toEqual(['a', 'syntax error at line 3']);
});
