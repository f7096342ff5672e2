import { expect, test } from 'vitest';
import { linkFiles } from '../testing/link.ts';
import { loadJavaExtractor } from './extract.ts';

const extract = async (text) => (await loadJavaExtractor())(text, 'A.java');

const SOURCE = `/* A licence. */
package shop;

import java.util.List;

/** Holds {@code items}. */
@Entity
public class Cart<T> extends Base {
  private int size = 0;
  public Cart() {}
  /** @deprecated Use {@link #add}. */
  public void put(T item) {}
  @Deprecated void add(int n) {}
  // @memory:summary: never negative
  void add(T item) {}
  public int size() { return size; }
  public interface Listener { void changed(); }
  @Test void counts() {}
  record Line(String name) {}
}
`;

test('gives ids, ranges, signatures, docs and roles', async () => {
  const { symbols, problem } = await extract(SOURCE);
  expect(problem).toBeUndefined();
  expect(
    symbols.map((s) => [s.qualifiedName, s.type, `${s.start}-${s.end}`, s.signature, s.exported, s.role].join(' | ')),
  ).toEqual([
    'Cart | Class | 7-20 | public class Cart<T> extends Base | true | ',
    'Cart.size~2 | Property | 9-9 | private int size = 0 | false | ',
    'Cart.Cart | Method | 10-10 | public Cart() | true | constructor',
    'Cart.put | Method | 12-12 | public void put(T item) | true | ',
    'Cart.add | Method | 13-15 | void add(int n) | false | ',
    'Cart.size | Method | 16-16 | public int size() | true | ',
    'Cart.Listener | Interface | 17-17 | public interface Listener | true | ',
    'Cart.Listener.changed | Method | 17-17 | void changed() | true | ',
    'Cart.counts | Method | 18-18 | void counts() | false | test',
    'Cart.Line | Class | 19-19 | record Line(String name) | false | ',
    'Cart.Line.name | Property | 19-19 | String name | false | ',
  ]);
  expect(symbols[0]!.doc).toBe('Holds items.');
});

test('marks what is deprecated in all its overloads, and reads anchors', async () => {
  const marked = (await extract(SOURCE)).symbols.filter(({ marks }) => marks);
  expect(marked.map(({ name, marks }) => [name, marks!.deprecated, marks!.anchors?.length])).toEqual([
    ['put', 'Use add.', undefined],
    ['add', undefined, 1],
  ]);
});

test("takes a package's doc from package-info.java", async () => {
  const { doc } = await extract('/** Billing. */\n@NullMarked\npackage shop;\nimport org.jspecify.NullMarked;\n');
  expect(doc).toBe('Billing.');
});

test('names the line of a syntax error, and keeps the rest', async () => {
  const { symbols, problem } = await extract(
    'package a;\nimport b.C;\nclass A {\n void f() { int x = ; }\n void g() {}\n}',
  );
  expect(problem).toBe('syntax error at line 4');
  expect(symbols.map(({ qualifiedName }) => qualifiedName)).toEqual(['A', 'A.f', 'A.g']);
});

test('reads every beginning of a file', async () => {
  const source = `${SOURCE}enum E { A(1) { void f() { try (var r = x::y) { for (int[] i : new int[2][]) z(i -> (T) a.b[0] + 1); } } } }`;
  for (let end = 0; end < source.length; end += 11) expect((await extract(source.slice(0, end))).facts).toBeDefined();
});

test('imports lead to files and packages, and uses of a library to its exports', async () => {
  const linked = await linkFiles({
    'a/A.java': 'package shop.a; public class A {}',
    'B.java': `package shop.b;
      import java.util.List; import shop.a.A; import com.acme.Mailer; import shop.Shared;
      class B { void go(Mailer mailer) { mailer.send(); Shared.run(); } }`,
  });
  expect(linked.edgesOfType('IMPORTS')).toEqual([
    'B.java -> /package/java:com.acme',
    'B.java -> /package/java:java.util',
    'B.java -> /package/java:shop',
    'B.java -> a/A.java',
    'B.java -> a/A.java::A',
  ]);
  expect(linked.edgesOfType('CONSUMES')).toEqual(
    expect.arrayContaining([
      'B.java::B.go -> /Export/java:com.acme#Mailer(new).send',
      'B.java::B.go -> /Export/java:shop#Shared.run',
    ]),
  );
});

test('a file without a package may start with many annotations', async () => {
  const { symbols } = await extract(`${'@Keep\n  '.repeat(60)}class Cart {}`);
  expect(symbols.map(({ name }) => name)).toEqual(['Cart']);
});
