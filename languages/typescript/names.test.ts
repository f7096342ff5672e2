import { describe, expect, it } from 'vitest';
import { checkCalls } from '../testing/check-calls.ts';
import { linkFiles } from '../testing/link.ts';

describe('scopes', () => {
  it('lets a binding hide a name only inside its own scope', () =>
    checkCalls({
      'a.ts': `
        function emit() {}
        function byParameter(emit) { emit(); }
        function byDefault(run = emit) { run(); }
        function byPattern({ emit }) { emit(); }
        function byCatch() { try {} catch (emit) { emit(); } }
        function byHoistedVariable() { emit(); if (1) { var emit; } }
        function byHoisting(emit) {
          {
            emit(); // -> byHoisting.emit
            function emit() {}
          }
        }
        for (const emit of []) emit();
        emit(); // -> emit
        const again = function inner() {
          inner(); // -> again
        };
        inner();`,
    }));

  it('follows a local that is another name, unless it is assigned again', () =>
    checkCalls({
      'a.ts': `
        function first() {}
        function second() {}
        function run(flag) {
          const same = first;
          same(); // -> first
          let either = first;
          if (flag) either = second;
          either();
          const chosen = flag && first;
          chosen();
        }`,
    }));

  it('keeps types and values apart, and merges namespaces', () =>
    checkCalls({
      'a.ts': `
        interface Box { open(): void }
        function Box(): Box { return null! }
        namespace Box { export function empty() {} function hidden() {} }
        namespace Box { export function full() {
          empty(); // -> Box.empty
        } }
        Box().open(); // -> Box, Box.open
        Box.full(); // -> Box.full
        Box.hidden();
        import fill = Box.full;
        fill(); // -> Box.full`,
    }));
});

describe('kinds of call', () => {
  it('has new, super, tagged templates, decorators, call and apply', () =>
    checkCalls({
      'a.ts': `
        function tag(...parts) {}
        class Base { run() {} static make() {} }
        @tag() // -> tag
        class Child extends Base {
          constructor() {
            super(); // -> Base
          }
          @tag
          run() {
            super.run(); // -> Base.run
            Base.prototype.run.call(this); // -> Base.run
          }
          static make() {
            super.make(); // -> Base.make
          }
        }
        new Child // -> Child
          ()
          .run(); // -> Child.run
        tag\`text\`; // -> tag
        tag.apply(null, []); // -> tag
        const client = { call(name) {} };
        client.call('x'); // -> client.call
        client['call']?.('x'); // -> client.call`,
    }));

  it('calls components, and types the functions that they are given', () =>
    checkCalls({
      'a.tsx': `
        class Item { show() {} }
        function List(props: { render: (item: Item) => void }) {}
        function label() {}
        const Parts = { Row() {} };
        <label>
          <List // -> List
            render={(item) => item.show()} // -> Item.show
          />
          <Parts.Row // -> Parts.Row
          />
        </label>;`,
    }));

  it('credits a call to the nearest function, class or module-level variable', async () => {
    const linked = await linkFiles({
      'a.ts': `
        function f() {}
        class A { field = f(); arrow = () => f(); }
        const table = { data: f(), method() { [].map(() => f()); } };
        function outer() { const local = f(); }
        it('works', () => f());
        f();`,
    });
    const callers = ['', '::A', '::A.arrow', '::table', '::table.method', '::outer', '::works'];
    expect(linked.edgesOfType('CALLS')).toEqual(callers.map((caller) => `a.ts${caller} -> a.ts::f`).sort());
  });

  it('records references, aliases and inheritance', async () => {
    const linked = await linkFiles({
      'a.ts': `
        interface Port { size: number; send(): void }
        class Base {}
        class Pipe extends Base implements Port { size = 0; send() {} }
        const other = Pipe;
        function use({ size }: Port) { return [other]; }`,
    });
    expect(
      linked.edges
        .map(({ type, from, to, detail }) => [from, detail ?? type, to].join(' ').replaceAll('a.ts::', ''))
        .sort(),
    ).toEqual([
      'Pipe EXTENDS Base',
      'Pipe IMPLEMENTS Port',
      'Pipe.send OVERRIDES Port.send',
      'Pipe.size OVERRIDES Port.size',
      'other alias Pipe',
      'use REFERENCES Port',
      'use REFERENCES Port.size',
      'use REFERENCES other',
    ]);
  });
});

describe('modules', () => {
  it('follows every form of ES import and export', () =>
    checkCalls({
      'lib.ts': `
        export function one() {}
        function second() {}
        export { second as two };
        export class Three { run() {} }
        export default () => {};`,
      'barrel.ts': `export * from './lib'; export * as all from './lib'; export { default as four } from './lib';`,
      'a.ts': `
        import none, { one as first, all, four } from './barrel';
        import * as barrel from './barrel';
        import lib = require('./lib');
        first(); // -> lib.ts::one
        all.two(); // -> lib.ts::second
        four(); // -> lib.ts::default
        barrel.second();
        none();
        lib.one(); // -> lib.ts::one
        import('./lib').then(({ two }) => two()); // -> lib.ts::second
        (await import('./lib')).one(); // -> lib.ts::one
        declare const three: import('./lib').Three;
        three.run(); // -> lib.ts::Three.run`,
    }));

  it('follows every form of CommonJS export', () =>
    checkCalls({
      'named.js': `
        exports.one = void 0;
        exports.one = function () {
          exports.two(); // -> two
          this.two(); // -> two
        };
        const two = (module.exports.two = () => {});`,
      'object.js': `
        function add() {}
        module.exports = { sum: add, ...require('./named'), run() {
          module.exports.sum(); // -> add
        } };`,
      'whole.js': `
        exports = module.exports = create;
        exports.extra = () => {};
        function create() {}`,
      'app.js': `
        var app = exports = module.exports = {};
        app.start = app.listen = function () {
          this.stop(); // -> app.stop
        };
        app.stop = function () {};`,
      'a.js': `
        const { one, two: second } = require('./named');
        const object = require('./object'), whole = require('./whole');
        one(); // -> named.js::one
        second(); // -> named.js::two
        object.sum(); // -> object.js::add
        object.one(); // -> named.js::one
        whole(); // -> whole.js::create
        whole.extra(); // -> whole.js::extra
        require('./app').listen(); // -> app.js::app.listen
        (0, object.run)(); // -> object.js::run`,
    }));

  it('still reaches the exports of a file that does not parse', () =>
    checkCalls({
      'broken.ts': `export function one() {}
export class Two { run() {} static make() {} }
function third() {}
export { third as three };
export default function four() {}
function hidden() { const = ; }`,
      'a.ts': `
        import four, { one, Two, three, hidden } from './broken';
        one(); // -> broken.ts::one
        new Two().run(); // -> broken.ts::Two, broken.ts::Two.run
        Two.make(); // -> broken.ts::Two.make
        three(); // -> broken.ts::third
        four(); // -> broken.ts::four
        hidden();`,
    }));
});
