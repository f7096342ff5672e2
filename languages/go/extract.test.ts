import { expect, test } from 'vitest';
import { loadGoExtractor } from './extract.ts';
import { traces } from './traces.ts';

const extract = async (text) => (await loadGoExtractor())(text, 'a.go');

test('definitions have their ids, parents, signatures, docs and marks', async () => {
  const { symbols, doc } = await extract(`// Package shop sells.
package shop

// Cart holds items.
//
// Deprecated: use Bag
// instead.
//
//go:generate stringer
type Cart struct {
	Total int
}

func (c *Cart) Add(n int) error { return nil }

// @memory:feature:Checkout
func (b Bag[T]) size() {}

func TestAdd(t *testing.T) {
	t.Run("an empty cart", func(t *testing.T) {})
}
func Testing() {}`);
  expect(doc).toBe('Package shop sells.');
  expect(
    symbols.map((each) => [each.qualifiedName, each.type, each.parent, each.signature, each.exported, each.role]),
  ).toEqual([
    ['Cart', 'Class', undefined, 'type Cart struct', true, undefined],
    ['Cart.Total', 'Property', 'Cart', 'Total int', true, undefined],
    ['Cart.Add', 'Method', 'Cart', 'func (c *Cart) Add(n int) error', true, undefined],
    ['Bag.size', 'Method', undefined, 'func (b Bag[T]) size()', false, undefined],
    ['TestAdd', 'Function', undefined, 'func TestAdd(t *testing.T)', true, 'test'],
    ['TestAdd.an empty cart', 'Function', 'TestAdd', 'func(t *testing.T)', false, 'test'],
    ['Testing', 'Function', undefined, 'func Testing()', true, undefined],
  ]);
  expect(symbols[0]).toMatchObject({
    doc: 'Cart holds items.\n\nDeprecated: use Bag\ninstead.',
    marks: { deprecated: 'use Bag instead.' },
  });
  expect(symbols[3].marks.anchors).toMatchObject([{ kind: 'feature', text: 'Checkout' }]);
});

test('source that is cut off anywhere gives what can be read', async () => {
  const text = `package p
import "fmt"
func first() {}
type S[T any] struct { *a.E; n, m int }
func (s *S[T]) M(a ...int) (r T) {
  for i, v := range xs { switch v := x.(type) { case A: g[int](v[i] + "a") } }
  f := func() { fmt.Sprintf("%d", T{A: {1}}) }
}`;
  for (let end = text.indexOf('type'); end < text.length; end++) {
    expect((await extract(text.slice(0, end))).symbols[0]?.name).toBe('first');
  }
  expect((await extract(text.slice(0, -1))).problem).toMatch(/syntax error/);
});

test("a panic's frames are those of the goroutine that failed, from the panic on", () => {
  const failures = traces.read(
    `2026/01/02 http: panic serving 127.0.0.1:5: boom
goroutine 7 [running]:
net/http.(*conn).serve.func1()
	/usr/local/go/src/net/http/server.go:1898 +0xbe
panic({0x6, 0x7})
	/usr/local/go/src/runtime/panic.go:770 +0x132
example.com/shop/cart.(*Cart[...]).Add.func1({0xc0, 0x1}, ...)
	/app/cart/cart.go:12 +0x25
created by main.main in goroutine 1
	/app/main.go:9 +0x4b4

goroutine 1 [IO wait]:
main.idle()
	/app/main.go:30 +0x1`.split('\n'),
  );
  expect(failures).toEqual([
    {
      message: 'panic serving 127.0.0.1:5: boom',
      role: 'raised',
      frames: [
        { file: '/app/cart/cart.go', line: 12, function: 'Cart.Add' },
        { file: '/app/main.go', line: 9, function: 'main' },
      ],
    },
  ]);
  expect(traces.placeOf('/usr/local/go/src/net/http/server.go').kind).toBe('runtime');
  expect(traces.placeOf('/root/go/pkg/mod/github.com/!acme/db@v1.2.0/conn.go')).toEqual({
    kind: 'dependency',
    names: ['conn.go'],
    packageName: 'github.com/Acme/db',
  });
});
