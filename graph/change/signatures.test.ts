import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseFile } from '../../services/parser/parse-file.ts';
import { FileText } from './file-text.ts';
import { signatureOf } from './signatures.ts';

const pick = fc.constantFrom;

/** `types` and `values` hold the signs that part or close parameters elsewhere. `#` stands for a parameter's name. */
const LANGUAGES = {
  'a.ts': {
    heads: [
      'function total(…) {}',
      'export async function total<T extends (a: 1) => void>(…): Promise<[T, T]> {}',
      'const total = <T,>(…) => {};',
      'class A {\n  @cached(1, 2)\n  private total(…) {}\n}',
    ],
    plain: ['#: %', '/* a, b) */ #: %'],
    types: [
      'number',
      'Map<string, [A, B]>',
      '(a: A, b?: B) => C',
      '{ a: 1, b?: 2 }',
      'A extends B ? 1 : 2',
      '() => void',
    ],
    values: [
      '1',
      '"a, b)"',
      'f(1, 2)',
      '(a, b) => a',
      'a > b',
      'a < b',
      '1 << 2',
      'a >= b',
      'new Map<A, B>()',
      '/[,)]/',
    ],
    rest: '...rest: A[]',
    comment: '//',
  },
  'a.py': {
    heads: ['def total(…): pass', '@cached(1, 2)\nasync def total[T: (int, str)](…) -> tuple[T, T]: pass'],
    plain: ['#: %'],
    types: ['int', 'dict[str, list[A]]', 'Callable[[A, B], C]', 'A | None'],
    values: ['1', '"a, b)"', "'#'", 'f(1, b=2)', 'lambda a, b: a', 'a < b', 'a == b', '{1: 2, 3: 4}'],
    rest: '*rest',
    comment: '#',
  },
  'A.java': {
    heads: ['class A {\n void total(…) {}\n}', 'class A {\n @Get(a = ")") <T extends B<T>> Map<T, T> total(…) {}\n}'],
    plain: ['% #', 'final % #', '@Named(a = "x, y", b = 2) % #', '/* a, b) */ % #'],
    types: ['int', 'Map<String, List<A>>', 'int[]', 'List<? extends A>'],
    rest: 'String... rest',
    comment: '//',
  },
  'A.cs': {
    heads: ['class A {\n void total(…) {}\n}', 'class A {\n [Get(")")] (int, int) total<T>(…) where T : new() {}\n}'],
    plain: ['% #', 'in % #', '[From(Name = "x, y")] % #'],
    types: ['int', 'Dictionary<string, List<A>>', 'int[,]', '(int a, int b)', 'A?'],
    values: ['1', '"a, b)"', "','", 'default', '1 << 2', '8 >> 2'],
    rest: 'params int[] rest',
    comment: '//',
  },
  'a.go': {
    heads: ['package a\nfunc total(…) {}', 'package a\nfunc (c *Cart[K, V]) total(…) (a, b int) {}'],
    plain: ['# %', '# /* a, b) */ %'],
    types: ['int', 'map[string][]A', 'func(a, b int) (c, d int)', 'struct{ a, b int }', 'Pair[A, B]', 'chan int'],
    rest: 'rest ...int',
    comment: '//',
  },
  'a.rs': {
    heads: ['fn total(…) {}', "pub(crate) async fn total<'a, F: Fn(A, B) -> C>(…) -> (A, B) {}"],
    plain: ['#: %', 'mut #: %', '/* a, b) */ #: %'],
    types: ['u8', "&'a HashMap<K, Vec<V>>", '(A, B)', '[u8; 2]', 'a::B', 'impl Iterator<Item = A>'],
    comment: '//',
  },
};

test.each(Object.entries(LANGUAGES))('any head in %s gives back its parameters', (path, language) => {
  const { heads, plain, types, values, rest, comment } = language;
  const parameter = (value) => fc.record({ form: pick(...plain), type: pick(...types), value });
  const cases = fc.record({
    head: pick(...heads),
    required: fc.array(parameter(pick('')), { maxLength: 2 }),
    optional: fc.array(parameter(pick(...(values ?? ['']))), { maxLength: 2 }),
    hasRest: pick(false, rest !== undefined),
    comma: pick(', ', ',', ',\n    ', `, ${comment} it's (a, b\n    `),
  });
  const property = fc.asyncProperty(cases, async ({ head, required, optional, hasRest, comma }) => {
    const all = [...required, ...optional].map((each, at) => ({ ...each, name: `p${at}` }));
    const written = all.map(
      ({ form, type, value, name }) => form.replace('#', name).replace('%', type) + (value && ` = ${value}`),
    );
    const text = `${head.replace('…', () => [...written, ...(hasRest ? [rest] : [])].join(comma))}\n`;
    const { symbols, problem } = await parseFile({ path, bytes: Buffer.from(text) });
    expect(problem).toBeUndefined();
    const node = { ...symbols.find(({ name }) => name === 'total'), path };
    expect(signatureOf(node, new FileText(path, text)), `${text}${node.signature}`).toMatchObject({
      hasRest,
      isAsync: head.includes('async'),
      parameters: all.map(({ name, type, value }) => ({ name, type: type.replace(/\s/g, ''), isOptional: !!value })),
    });
  });
  return fc.assert(property, { seed: 5, numRuns: 80 });
});
