import { expect, test } from 'vitest';
import { checkCalls } from '../testing/check-calls.ts';

const ITEMS = `
  pub struct Ring; impl Ring { pub fn area(&self) {} pub fn new() -> Self { todo!() } }
  pub struct Tile; impl Tile { pub fn area(&self) {} }`;
const check = (source) =>
  checkCalls({
    'Cargo.toml': '[package]\nname = "demo"\n[dependencies]\nanyhow = "1"\ntokio = "1"',
    'src/lib.rs': `mod s; use s::{Ring, Tile}; ${source.replace(/(?<=\/\/ ->.*) (?=Ring\.|Tile\.)/g, ' src/s.rs::')}`,
    'src/s.rs': ITEMS,
  });

test('types pass through pointers, guards, results and futures', async () => {
  await check(`
    use std::{cell::RefCell, ops::Deref, rc::Rc, sync::{Arc, Mutex}};
    struct Wrapped(Tile);
    impl Deref for Wrapped { type Target = Tile; fn deref(&self) -> &Tile { &self.0 } }
    async fn load() -> anyhow::Result<Box<Ring>> { todo!() }
    async fn run(a: Arc<Mutex<Ring>>, b: &Rc<RefCell<Wrapped>>, c: tokio::sync::Mutex<Tile>) -> std::io::Result<()> {
      a.lock().unwrap().area(); // -> Ring.area
      b.borrow().area(); // -> Tile.area
      c.lock().await.area(); // -> Tile.area
      load().await?.area(); // -> load, Ring.area
      Arc::new(Ring::new()).clone().area(); // -> Ring.new, Ring.area
    }`);
});

test('closures, iteration and patterns', async () => {
  await check(`
    enum Shape<T> { Round(u8, Ring), Other { inner: T } }
    struct Pair { ring: Ring, area: Tile }
    fn each<F, R>(f: F) -> R where F: Fn(&Tile) -> R { todo!() }
    fn run(shape: Shape<Tile>, pairs: &[Pair], map: std::collections::HashMap<Tile, Ring>) {
      match shape {
        Shape::Round(_, x) => x.area(), // -> Ring.area
        Shape::Other { inner: x } => x.area(), // -> Tile.area
      }
      for Pair { ring, .. } in pairs { ring.area() } // -> Ring.area
      let tiles: Vec<_> = pairs.iter().map(|pair| &pair.area).collect();
      let Some(x) = tiles.first() else { return };
      x.area(); // -> Tile.area
      map.iter().for_each(|(_, x)| x.area()); // -> Ring.area
      let x = each(|x| { x.area(); Ring::new() }); // -> each, Tile.area, Ring.new
      x.area(); // -> Ring.area
      let x = unknown();
      x.area();
    }`);
});

test('traits give default methods, bounds and associated types', async () => {
  const linked = await check(`
    trait Named { fn name(&self); }
    trait Source: Named { type Item; fn get(&self) -> Self::Item; fn twice(&self) { self.name() } } // -> Named.name
    struct Rings;
    impl Named for Rings { fn name(&self) {} }
    impl Source for Rings { type Item = Ring; fn get(&self) -> Self::Item { todo!() } }
    fn run<S>(a: Rings, b: S, c: Box<dyn Named + Send>, d: impl Iterator<Item = Tile>) where S: Source<Item = Tile> {
      a.get().area(); // -> Rings.get, Ring.area
      a.twice(); // -> Source.twice
      b.get().area(); // -> Source.get, Tile.area
      c.name(); // -> Named.name
      for x in d { x.area() } // -> Tile.area
    }`);
  expect(linked.edgesOfType('IMPLEMENTS')).toEqual([
    'src/lib.rs::Rings -> src/lib.rs::Named',
    'src/lib.rs::Rings -> src/lib.rs::Source',
  ]);
  expect(linked.edgesOfType('EXTENDS')).toEqual(['src/lib.rs::Source -> src/lib.rs::Named']);
  expect(linked.edgesOfType('OVERRIDES')).toEqual([
    'src/lib.rs::Rings.get -> src/lib.rs::Source.get',
    'src/lib.rs::Rings.name -> src/lib.rs::Named.name',
  ]);
});

test('arguments choose among blocks, and a call that they leave open has no edge', async () => {
  await check(`
    struct Any<T>(T);
    impl From<Ring> for Any<u8> { fn from(_: Ring) -> Self { todo!() } }
    impl From<Tile> for Any<u8> { fn from(_: Tile) -> Self { todo!() } }
    impl Any<Ring> { fn show(&self) {} }
    impl Any<Tile> { fn show(&self) {} }
    fn run(tile: Tile, any: Any<Tile>) {
      Any::from(tile); // -> Any.from~2
      Any::from(unknown());
      any.show(); // -> Any.show~2
    }`);
});

test('awaiting, dereferencing and blocks for other platforms', async () => {
  await check(`
    struct Request; impl Request { fn area(&self) {} }
    impl IntoFuture for Request { type Output = Ring; }
    impl std::ops::Deref for Request { type Target = Tile; }
    impl Request { fn inner(&self) { (**self).area() } } // -> Tile.area
    mod unix { impl super::Request { fn open() {} } }
    mod windows { impl super::Request { fn open() {} } }
    async fn run(request: Request) {
      request.await.area(); // -> Ring.area
      Request::open(); // -> Request.open, Request.open~2
    }`);
});

test('a method that hands its call on is not taken to call itself', async () => {
  await check(`
    use std::{io::Read, pin::Pin};
    trait Poll { fn poll(self: Pin<&mut Self>); fn depth(&self); }
    struct Either;
    impl Poll for Either {
      fn poll(self: Pin<&mut Self>) { delegate!(self.poll()) }
      fn depth(&self) { self.depth() } // -> Either.depth
    }
    impl Read for Either { fn read(&mut self) { (self as &Self).read() } }
    fn inner<P>(pin: Pin<&mut Pin<P>>) -> Pin<&mut P::Target> { todo!() }
    impl<P> Poll for Pin<P> { fn poll(self: Pin<&mut Self>) { inner(self).poll() } } // -> inner
    pin_project! { struct Other; }
    impl Either { fn project(&self) -> Ring { todo!() } fn area(&self) { self.project().area() } } // -> Either.project, Ring.area`);
});

test('a receiver, a bound or a type argument that does not fit rules a method out', async () => {
  await check(`
    use std::{pin::Pin, sync::Arc};
    trait Buffered { fn consume(self: Pin<&mut Self>); }
    trait BufferedExt: Buffered { fn consume(&mut self) {} }
    impl<R: Buffered> BufferedExt for R {}
    impl Buffered for Ring { fn consume(self: Pin<&mut Self>) {} }
    trait Link { fn from_raw(); }
    impl Link for Arc<Ring> { fn from_raw() {} }
    trait Firsts { fn map(&self) {} }
    impl<I: Iterator> Firsts for I {}
    fn run(ring: Ring, tile: Tile) {
      ring.consume(); // -> BufferedExt.consume
      Arc::from_raw();
      tile.map();
    }`);
});

test("a block's glob hides the module's names, but not the block's own", async () => {
  await check(`
    mod other { pub struct Ring; impl Ring { pub fn make() {} } }
    fn hidden() { use other::*; Ring::make(); } // -> src/lib.rs::Ring.make
    fn kept() { use other::*; use s::Ring; Ring::new(); } // -> Ring.new`);
});

test('a trait in scope gives methods to outside types and to all within a bound', async () => {
  await check(`
    mod ext {
      pub trait Shout { fn shout(&self); }
      impl Shout for str { fn shout(&self) {} }
      pub trait Firsts: Iterator { fn firsts(&self) {} }
      impl<I: Iterator> Firsts for I {}
    }
    use ext::{Firsts as _, Shout};
    fn run(rings: Vec<Ring>) {
      "a".shout(); // -> str.shout
      rings.iter().firsts(); // -> Firsts.firsts
      rings.shout();
    }`);
});
