import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadPythonExtractor } from './extract.ts';
import { STUBS } from './stubs/index.ts';

const extractor = await loadPythonExtractor();
const extract = (text) => extractor(text, 'main.py');

const SAMPLE = `"""A shop."""
__all__ = ["Cart", "page"]
LIMIT = 3
"""The most items."""
Items = list[str]

@final
class Cart(Base, metaclass=Meta):
    """Holds items.

    One per user.
    """
    size: int = 0

    def __init__(
        self, items: "list[str]",
    ) -> None:  # Not part of the signature: this.
        self._items, self.size = [*items], 1
        # Nor of the range.

    @property
    def total(self): ...
    @total.setter
    def total(self, value): ...

@app.get("/cart")
async def page(*values, **options):
    local = {key: value for key, value in options if (found := key)}
    def inner(): ...
    match local:
        case {"a": Cart(size=1) as cart, **rest} | [cart, *rest] if cart: ...
    try:
        with open(f"{local}") as file: ...
    except (A, B) as error: ...

double = lambda x: x * 2

@mock.patch("shop.page")
def test_page(): ...
class CartTests(TestCase):
    def test_total(self): ...
`;

test('lists symbols with their ranges, roles and visibility', () => {
  const { symbols, doc, problem } = extract(SAMPLE);
  const rows = symbols.map(({ type, qualifiedName, start, end, role, exported }) =>
    [type, qualifiedName, `${start}-${end}`, role, exported && 'exported'].filter(Boolean).join(' '),
  );
  expect(rows).toEqual([
    'Variable LIMIT 3-3',
    'Type Items 5-5',
    'Class Cart 7-24 exported',
    'Property Cart.size 13-13 exported',
    'Method Cart.__init__ 15-18 constructor exported',
    'Property Cart._items 18-18',
    'Property Cart.total 21-24 exported',
    'Function page 26-34 route exported',
    'Function page.inner 29-29',
    'Function double 36-36',
    'Function test_page 38-39 test',
    'Class CartTests 40-41',
    'Method CartTests.test_total 41-41 test',
  ]);
  expect({ doc, problem }).toEqual({ doc: 'A shop.', problem: undefined });
  expect(symbols[0]).toMatchObject({ signature: 'LIMIT = 3', doc: 'The most items.' });
  expect(symbols[2]).toMatchObject({
    signature: 'class Cart(Base, metaclass=Meta)',
    doc: 'Holds items.\n\nOne per user.',
  });
  expect(symbols[4].signature).toBe('def __init__( self, items: "list[str]", ) -> None');
});

test('a syntax error is reported with its line, and costs only its surroundings', () => {
  const { symbols, problem } = extract(
    'def before(): ...\nprint(1 +\n@wrap\ndef after():\n  """\ndef quoted(): ...\n"""',
  );
  expect(problem).toBe('syntax error at line 2');
  expect(symbols.map(({ name, start }) => `${name} ${start}`)).toEqual(['before 1', 'after 3']);
});

test.each([
  ['brackets', `x = ${'['.repeat(5000)}${']'.repeat(5000)}`],
  ['a chain', `x = a${'.b()'.repeat(5000)}`],
  ['lambdas', `x = ${'lambda: '.repeat(2000)}1`],
])('%s nested too deep cost only their statement', (_, line) => {
  const { symbols, problem } = extract(`${line}\ndef after(): ...`);
  expect(problem).toBe('nested more than 500 levels deep at line 1');
  expect(symbols.map((symbol) => symbol.name)).toEqual(['x', 'after']);
});

test('source with any piece cut out still gives symbols with proper ranges', () => {
  const cut = fc.tuple(fc.nat(SAMPLE.length), fc.nat(30));
  fc.assert(
    fc.property(fc.array(cut, { minLength: 1, maxLength: 4 }), (cuts) => {
      const text = cuts.reduce((rest, [at, length]) => rest.slice(0, at) + rest.slice(at + length), SAMPLE);
      return extract(text).symbols.every(({ name, start, end }) => name !== '' && start >= 1 && end >= start);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a variable at run time does not take over the symbol of its declaration', () => {
  const { symbols } = extract('if TYPE_CHECKING:\n    Cache = dict[str, int]\nelse:\n    Cache = dict');
  expect(symbols).toMatchObject([{ name: 'Cache', type: 'Type', start: 2 }]);
});

test.each(Object.keys(STUBS))('the stub %s is valid Python', (fileName) => {
  expect(extract(STUBS[fileName]).problem).toBeUndefined();
});

test('a long run of comment lines keeps the lines after it, and lines in strings stay text', () => {
  const comments = `    # it's "old" code\n`.repeat(20_000);
  const { symbols, problem } = extract(
    `def f():\n    """Doc.\n    # one\n    # two"""\n${comments}    return 1\ndef g(: pass\n`,
  );
  expect(symbols[0]).toMatchObject({ name: 'f', start: 1, end: 20_005, doc: expect.stringContaining('# one') });
  expect(problem).toBe('syntax error at line 20006');
});
