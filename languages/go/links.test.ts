import { expect, test } from 'vitest';
import { checkCalls } from '../testing/check-calls.ts';
import { linkFiles } from '../testing/link.ts';

const MODULE = { 'go.mod': 'module example.com/app\n' };

test('types flow through results, fields, containers, generics, closures and switches', async () => {
  await checkCalls({
    ...MODULE,
    'types.go': `package app
type Cart struct { items []*Item; byName map[string]Item; feed chan Item; onAdd func() Item; hooks []func(int) Item }
type Item struct{}
type Items []Item
type Other struct{}
type Stack[T any] struct{ all []T }
type Maker func() (Item, error)
type Same = Item
func (Item) Price() int { return 0 }
func (Other) Price() int { return 0 }
func (s *Stack[U]) Pop() U { return s.all[0] }
func First[T any](all []T) T { return all[0] }
func Zero[T any](n int) (zero T) { return }
func Load() (Other, *Item, error) { return Other{}, nil, nil }`,
    'use.go': `package app
import "slices"
func use(cart *Cart, items Items, stack Stack[Item], make2 Maker, value any) {
  other, item, _ := Load() // -> types.go::Load
  other.Price() // -> types.go::Other.Price
  item.Price() // -> types.go::Item.Price
  for _, other := range cart.items { other.Price() } // -> types.go::Item.Price
  other.Price() // -> types.go::Other.Price
  if found, ok := cart.byName["a"]; ok { found.Price() } // -> types.go::Item.Price
  for each := range cart.feed { each.Price() } // -> types.go::Item.Price
  (<-cart.feed).Price() // -> types.go::Item.Price
  cart.onAdd().Price() // -> types.go::Cart.onAdd, types.go::Item.Price
  items[0].Price() // -> types.go::Item.Price
  stack.Pop().Price() // -> types.go::Stack.Pop, types.go::Item.Price
  First(items).Price() // -> types.go::First, types.go::Item.Price
  Zero[Other](1).Price() // -> types.go::Zero, types.go::Other.Price
  slices.Clone(items)[0].Price() // -> types.go::Item.Price
  made, _ := make2()
  made.Price() // -> types.go::Item.Price
  Same(made).Price() // -> types.go::Item.Price
  value.(Other).Price() // -> types.go::Other.Price
  switch value := value.(type) {
  case *Item: value.Price() // -> types.go::Item.Price
  case Other: value.Price() // -> types.go::Other.Price
  }
  for _, row := range []struct{ in Item }{{}} { row.in.Price() } // -> types.go::Item.Price
  inner := func() Item { return Item{} }
  inner().Price() // -> use.inner, types.go::Item.Price
  for i := range cart.hooks { cart.hooks[i](1).Price() } // -> types.go::Item.Price
  Load := Load
  item = new(Item)
  _ = Load
}`,
  });
});

test('the shallowest embedded member wins, and tests may add methods', async () => {
  await checkCalls({
    ...MODULE,
    'a.go': `package app
import "sync"
type Deep struct{}
type Middle struct{ Deep }
type Near struct{}
type Outer struct { sync.Mutex; Middle; *Near }
func (Deep) Run() {}
func (Near) Run() {}
func use(o Outer) {
  o.Run() // -> Near.Run
  o.Middle.Run() // -> Deep.Run
  o.Lock()
  hidden()
}`,
    'export_test.go': 'package app\nfunc hidden() {}\nfunc (Outer) Peek() {}',
    'a_test.go': `package app_test
import "example.com/app"
func use() {
  app.Outer{}.Peek() // -> export_test.go::Outer.Peek
  hidden()
}`,
  });
});

test('imports follow nested modules, replacements, workspaces and package clauses', async () => {
  const library = 'package store\nfunc Open() {}';
  const linked = await checkCalls({
    'go.work': 'go 1.22\nuse (\n  ./api // the server\n  ./lib\n)\n',
    'api/go.mod': 'module api\nreplace other.org/db v1.0.0 => ../forks/db\n',
    'api/main.go': `package main
import (
  "lib/memory-impl"
  db "other.org/db"
  . "api/tools"
  _ "api/plugin"
  "other.org/outside"
)
func main() {
  store.Open() // -> lib/memory-impl/open.go::Open
  db.Open() // -> forks/db/open.go::Open
  Open() // -> api/tools/open.go::Open
  outside.Open()
}`,
    'api/tools/open.go': library,
    'api/plugin/open.go': library,
    'lib/go.mod': 'module "lib"\r\n',
    'lib/memory-impl/open.go': library,
    'lib/memory-impl/unused.go': 'package store',
    'forks/db/open.go': library,
  });
  expect(linked.edgesOfType('IMPORTS').map((edge) => edge.split(' -> ')[1])).toEqual([
    '/package/go:other.org/outside',
    'api/plugin/open.go',
    'api/tools/open.go',
    'forks/db/open.go',
    'lib/memory-impl/open.go',
  ]);
  expect(linked.edgesOfType('CONSUMES')).toEqual(['api/main.go::main -> /Export/go:other.org/outside#Open']);
});

test("a call ends at its own build's twin, or else the default build's, which the others override", async () => {
  const linked = await checkCalls({
    ...MODULE,
    'poll_unix.go': '//go:build unix\n\npackage app\nfunc poll() {}',
    'poll_windows.go': 'package app\nfunc poll() {}',
    'poll_other.go': '// +build plan9 js,wasm\n\npackage app\nfunc poll() {}',
    'any.go': 'package app\nfunc a() { poll() } // -> poll_unix.go::poll',
    'odd.go': '//go:build windows && !arm\n\npackage app\nfunc b() { poll() } // -> poll_windows.go::poll',
  });
  expect(linked.edgesOfType('OVERRIDES')).toEqual([
    'poll_other.go::poll -> poll_unix.go::poll',
    'poll_windows.go::poll -> poll_unix.go::poll',
  ]);
});

const SHAPES = {
  ...MODULE,
  'api/api.go': `package api
import "io"
type Sized interface { Size() int }
type Named interface { Name(short bool) string }
type Both interface { Sized; Named }
type File interface { io.Closer; Size() int }
type sealed interface { seal() }`,
  'impl/types.go': 'package impl\ntype Base struct{}\ntype Box struct{ Base }\ntype Copy Box\ntype Wrong struct{}',
  'impl/methods.go': `package impl
func (Base) Name(short bool) string { return "" }
func (*Box) Size() int { return 0 }
func (Wrong) Size() string { return "" }
func (Wrong) seal() {}`,
  'impl/far.go': 'package impl\nfunc far() {}',
};

test('a type implements the interfaces whose methods it has, with their signatures', async () => {
  const linked = await linkFiles(SHAPES);
  expect(linked.edgesOfType('IMPLEMENTS')).toEqual([
    'impl/types.go::Base -> api/api.go::Named',
    'impl/types.go::Box -> api/api.go::Both',
    'impl/types.go::Box -> api/api.go::Named',
    'impl/types.go::Box -> api/api.go::Sized',
  ]);
  expect(linked.edgesOfType('OVERRIDES')).toEqual([
    'impl/methods.go::Base.Name -> api/api.go::Named.Name',
    'impl/methods.go::Box.Size -> api/api.go::Sized.Size',
  ]);
});

test('a method in a new file makes a type implement more, and relinks only what it concerns', async () => {
  const linked = await linkFiles(SHAPES);
  await linked.update({ ...SHAPES, 'impl/close.go': 'package impl\nfunc (Box) Close() error { return nil }' });
  expect(linked.edgesOfType('IMPLEMENTS')).toContain('impl/types.go::Box -> api/api.go::File');
  expect(linked.edgesOfType('OVERRIDES')).toContain('impl/methods.go::Box.Size -> api/api.go::File.Size');
  expect(linked.relinked).toEqual(['impl/close.go', 'impl/methods.go', 'impl/types.go']);
});

test.each([
  ['*Item', 'Item', false],
  ['**Item', '*Item', false],
  ['[]*Item', '[]Item', false],
  ['[4]byte', '[]byte', false],
  ['[4]byte', '[8]byte', false],
  ['<-chan int', 'chan int', false],
  ['<-chan int', 'chan<- int', false],
  ['time.Time', 'time.Duration', false],
  ['struct{ a int }', 'struct{ b int }', false],
  ['func(*Item)', 'func(Item)', false],
  ['Ref', '*Item', true],
  ['[]byte', '[]uint8', true],
  ['any', 'interface{}', true],
  ['os.FileInfo', 'fs.FileInfo', true],
  ['map[string]*time.Time', 'map[string]*time.Time', true],
  ['func(a int) chan<- struct{}', 'func(int) chan<- struct{}', true],
])('a parameter of %s meets one of %s: %s', async (own, wanted, isMet) => {
  const linked = await linkFiles({
    'a.go': `package a\nimport ("io/fs"; "os"; "time")\ntype Item struct{}\ntype Ref = *Item
type Taker interface { Take(x ${wanted}) }\ntype Box struct{}\nfunc (Box) Take(x ${own}) {}`,
  });
  expect(linked.edgesOfType('IMPLEMENTS')).toEqual(isMet ? ['a.go::Box -> a.go::Taker'] : []);
});

test('a type parameter stands for one type, and an interface may only embed standard ones', async () => {
  const linked = await linkFiles({
    'a.go': `package a
import "io"
type Mapper[T any] interface { Map(T) T }
type Same struct{}
func (Same) Map(int) int
type Mixed struct{}
func (Mixed) Map(int) string
type Holder[T any] struct{}
func (Holder[T]) Get() T
type Words struct{ Holder[string] }
type Counter interface { Get() int }
type Number interface { ~int | ~int64; Close() error }
type Source interface { io.ReadCloser }
type Pipe struct{ io.Reader }
func (Pipe) Close() error`,
  });
  expect(linked.edgesOfType('IMPLEMENTS')).toEqual([
    'a.go::Holder -> a.go::Counter',
    'a.go::Pipe -> a.go::Source',
    'a.go::Same -> a.go::Mapper',
  ]);
});

test('`new` takes a value as well as a type', async () => {
  const linked = await checkCalls({
    'a.go': `package a
type T struct{}
func (T) Run() {}
func make2() T
func use() {
  _ = []any{new("a"), new(9), new(struct{ a int }), new([]int)}
  new(T).Run() // -> T.Run
  new(T{}).Run() // -> T.Run
  made := new(make2()) // -> make2
  made.Run() // -> T.Run
}`,
  });
  expect(linked.extractions.get('a.go').problem).toBeUndefined();
});

test('a method is promoted through 300 levels of embedding, and a call from further away is unresolved', async () => {
  const chain = Array.from({ length: 301 }, (_, at) => `type T${at + 1} struct{ T${at} }`).join('\n');
  const { unresolved } = await checkCalls({
    ...MODULE,
    'a.go': `package app
type T0 struct{}
func (T0) Run() {}
${chain}
func near(t T300) { t.Run() } // -> T0.Run
func far(t T301) { t.Run() }`,
  });
  expect(unresolved).toMatchObject([{ from: 'a.go::far', name: 'Run' }]);
});
