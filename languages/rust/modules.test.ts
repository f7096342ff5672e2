import { expect, test } from 'vitest';
import { checkCalls } from '../testing/check-calls.ts';

const manifest = (name, rest = '') => `[package]\nname = "${name}"\n${rest}`;

test('paths follow the module tree', async () => {
  const linked = await checkCalls({
    'Cargo.toml': manifest('demo'),
    'src/lib.rs': `
      pub mod engine;
      #[path = "elsewhere/named.rs"]
      mod renamed;
      mod outer { pub mod inner; pub fn near() {} }
      mod parse;
      pub use parse::parse;
      pub fn root() {
        renamed::far(); // -> src/elsewhere/named.rs::far
        parse(); // -> src/parse.rs::parse
        parse::other(); // -> src/parse.rs::other
      }`,
    'src/parse.rs': 'pub fn parse() {} pub fn other() {}',
    'src/elsewhere/named.rs': 'pub fn far() { super::root() } // -> src/lib.rs::root',
    'src/outer/inner.rs': `fn deep() {
        super::near(); // -> src/lib.rs::near
        super::super::root(); // -> src/lib.rs::root
      }`,
    'src/engine.rs': 'mod steps; pub use self::steps::{advance as tick, self as stages};',
    'src/engine/steps.rs': `
      use crate::{engine::{self, stages}, parse};
      pub fn advance() {
        engine::tick(); // -> advance
        stages::advance(); // -> advance
        parse(); // -> src/parse.rs::parse
      }`,
    'src/main.rs': 'mod cli; fn root() {} fn main() { demo::root() } // -> src/lib.rs::root',
    'src/cli.rs': 'fn run() { crate::root() } // -> src/main.rs::root',
    'tests/api.rs': 'mod common; #[test] fn works() { common::set_up() } // -> tests/common/mod.rs::set_up',
    'tests/common/mod.rs': 'pub fn set_up() { demo::engine::tick() } // -> src/engine/steps.rs::advance',
  });
  expect(linked.edgesOfType('IMPORTS')).toEqual(
    expect.arrayContaining(['src/engine/steps.rs -> src/engine.rs', 'src/main.rs -> src/lib.rs']),
  );
  expect(linked.unresolved).toEqual([]);
});

test('a glob carries private names only down the tree, also in a cycle', async () => {
  await checkCalls({
    'Cargo.toml': manifest('demo'),
    'src/lib.rs': `
      mod a; mod b; pub use a::*; pub use b::*;
      fn hidden() {}
      #[cfg(test)]
      mod tests {
        use super::*;
        fn check() { hidden(); helper(); } // -> hidden, src/b.rs::helper
      }`,
    'src/a.rs':
      'use super::*; fn helper() {} pub fn first() { second(); hidden() } // -> src/b.rs::second, src/lib.rs::hidden',
    'src/b.rs': 'use crate::*; pub fn helper() {} pub fn second() { first() } // -> src/a.rs::first',
  });
});

test('crates are named as their manifests say', async () => {
  const linked = await checkCalls({
    'Cargo.toml':
      '[workspace.dependencies]\nshop-core = { path = "core" }\nweb = { package = "acme-web", version = "1" }',
    'core/Cargo.toml': manifest('shop-core', '[lib]\nname = "shop"\npath = "root.rs"'),
    'core/root.rs': 'mod part; pub use part::total; #[macro_export] macro_rules! sum { () => {} }',
    'core/part.rs': 'pub fn total() {}',
    'tax/Cargo.toml': manifest('tax'),
    'tax/src/lib.rs': 'pub fn rate() {}',
    'app/Cargo.toml': manifest(
      'app',
      '[dependencies]\nshop-core.workspace = true\nweb.workspace = true\nvat = { package = "tax", path = "../tax" }',
    ),
    'app/src/main.rs': `
      use shop::sum;
      fn main() {
        shop::total(); // -> core/part.rs::total
        vat::rate(); // -> tax/src/lib.rs::rate
        sum!(); // -> core/root.rs::sum
        web::Client::new().fetch();
      }`,
  });
  expect(linked.edgesOfType('CONSUMES').join()).toContain('rust:acme_web#Client.new().fetch');
});

test('items and calls inside macros are read, and twins are both called', async () => {
  await checkCalls({
    'src/lib.rs': `
      macro_rules! cfg_net { ($($item:item)*) => { $($item)* } }
      cfg_net! { // -> cfg_net
        pub fn connect() -> Link { Link } pub struct Link;
      }
      impl Link { fn up(&self) -> bool { true } }
      cfg_if::cfg_if! { if #[cfg(unix)] { fn open() {} } else { fn open() {} } }
      lazy_static! { static ref SHARED: Link = connect(); } // -> connect
      fn run(link: Option<Link>) {
        open(); // -> open, open~2
        assert!(SHARED.up(), "{}", "open()"); // -> Link.up
        vec![connect()][0].up(); // -> connect, Link.up
        matches!(link, Some(each) if each.up()); // -> Link.up
        tracing::info!(state = ?connect(), "up"); // -> connect
        json!({ "up": [connect()], "none": null }); // -> connect
        tokio::select! { a = connect() => { open() } } // -> connect, open, open~2
        quote! { connect() };
      }`,
  });
});
