import { expect, test } from 'vitest';
import { checkCalls } from '../testing/check-calls.ts';
import { linkFiles } from '../testing/link.ts';

const PETS = `
  class Cat { kind = 'cat' as const; speak() {} }
  class Dog { kind = 'dog' as const; speak() {} }`;

test.each([
  [
    'a.py',
    'class A:\n    def copy(self):\n        return %',
    ['type(self)(1)', 'self.__class__(1)', '(type(self))(1)'],
  ],
  ['a.py', 'class A:\n    @classmethod\n    def copy(cls):\n        return %', ['cls(1)']],
  ['a.js', 'class A { copy() { return %; } }', ['new this.constructor(1)', "new this['constructor'](1)"]],
  ['a.ts', 'class A { copy() { return %; } }', ['new (this.constructor as any)(1)']],
  ['a.ts', 'class A { static copy() { return %; } }', ['new this(1)', 'new (this as any)(1)']],
])('in %s, making an instance of the own class refers to it, and is no call (%#)', async (path, text, forms) => {
  for (const form of forms) {
    const linked = await checkCalls({ [path]: text.replace('%', form) });
    expect(linked.edgesOfType('REFERENCES'), form).toEqual([`${path}::A.copy -> ${path}::A`]);
  }
});

test('a failed test narrows too', () =>
  checkCalls({
    'a.ts': `${PETS}
      declare function isCat(pet: unknown): pet is Cat;
      function byKind(pet: Cat | Dog) {
        if (pet.kind === 'cat') return;
        pet.speak(); // -> Dog.speak
      }
      function byGuard(pet: Cat | Dog) {
        if (isCat(pet)) return; // -> isCat
        pet.speak(); // -> Dog.speak
      }`,
  }));

test('wide unions that hold themselves are compared only so far, and the argument beside them still counts', () => {
  const times = (count, text, between) => Array.from({ length: count }, (_, n) => text(n)).join(between);
  const union = (name) => times(16, () => `{ ${times(10, (n) => `m${n}: ${name}`, '; ')} }`, ' | ');
  return checkCalls({
    'a.ts': `${PETS}
      type Where<T> = ${union('Where<T>')};
      type Given = ${union('Given')};
      declare function first<T>(options: { where: Where<T>; among: T[] }): T;
      function f(where: Given, among: Cat[]) {
        first({ where, among }).speak(); // -> first, Cat.speak
      }`,
  });
});

test('a guard for a shape keeps what was known', () =>
  checkCalls({
    'a.ts': `${PETS}
      declare function speaks(pet: unknown): pet is { speak(): void };
      function f(cat: Cat, pets: Record<string, Dog>) {
        if (speaks(cat)) cat.speak(); // -> speaks, Cat.speak
        Object.values(pets)[0].speak(); // -> Dog.speak
      }`,
  }));

test('a required constructor function is a base, and `call` calls a function but not an object', () =>
  checkCalls({
    'base.js': 'function Base() {}\nBase.prototype.run = function () {};\nmodule.exports = Base;',
    'tools.js': 'export function tool() {}\nexport const client = { call() {} };',
    'a.js': `
      import { tool, client } from './tools.js';
      const Base = require('./base');
      class Job extends Base {
        start(other) {
          this.run(); // -> base.js::Base.run
          tool.call(other); // -> tools.js::tool
          client.call(other); // -> tools.js::client.call
        }
      }`,
  }));

test('an export that is taken out of an object is a symbol, and leads on where it can', async () => {
  const linked = await checkCalls({
    'auth.ts': `
      import outside from 'outside';
      const own = { open() {} };
      export const { signIn } = outside();
      export const { open } = own;`,
    'a.ts': `
      import { signIn, open } from './auth';
      export function f() {
        signIn(); // -> auth.ts::signIn
        open(); // -> auth.ts::own.open
      }`,
  });
  expect(linked.edgesOfType('REFERENCES')).toContain('a.ts::f -> auth.ts::open');
});

test('a declaration file supplies the types that its JavaScript lacks', () =>
  checkCalls({
    'lib.js': 'export function run() {}',
    'lib.d.ts': 'export function run(): void;\nexport interface Task { stop(): void }',
    'a.ts': `
      import { run, type Task } from './lib';
      export function f(task: Task) {
        run(); // -> lib.js::run
        task.stop(); // -> lib.d.ts::Task.stop
      }`,
  }));

test('evidence says whether a type was needed, and only what could be in the repository is unresolved', async () => {
  const { edges, unresolved } = await linkFiles({
    'a.ts': `import fs from 'node:fs'; import { gone as lost } from './gone';
      class Box { static make() { return new Box(); } open() {} }
      Box.make().open();
      export function f(thing, callback, names: string[]) { thing.open(); callback(); names.push(fs.readFileSync()); lost(); }`,
  });
  const evidence = Object.fromEntries(
    edges.filter((edge) => edge.type === 'CALLS').map((edge) => [edge.to, edge.evidence]),
  );
  expect(evidence).toEqual({ 'a.ts::Box': 'exact', 'a.ts::Box.make': 'exact', 'a.ts::Box.open': 'inferred' });
  expect(unresolved.map(({ kind, name }) => `${kind} ${name}`).sort()).toEqual([
    'call gone',
    'call open',
    'import ./gone',
    'reference gone',
  ]);
});

test('Python types cross files, assignments, slices and a named `super`', () =>
  checkCalls({
    'base.py': `
from typing import TypeVar
T = TypeVar('T')
class Cat:
    def speak(self): ...
class Lion(Cat):
    def speak(self): ...
    def roar(self): ...
class Lazy:
    def __get__(self, owner, kind) -> Cat: ...
    def reset(self): ...
def make() -> Lion: ...
`,
    'a.py': `
from typing import Generic, Optional
from base import T, Cat, Lion, Lazy, make
class Box(Generic[T]):
    def get(self) -> T: ...
Maybe = Optional[T]
CatBox = Box[Cat]
KINDS = (Lion,)
class Cub(Lion):
    shared = Lazy()  # -> base.py::Lazy
    def speak(self):
        super(Lion, self).speak()  # -> base.py::Cat.speak
        self.shared.speak()  # -> base.py::Cat.speak
    def __init__(self):
        self.own = Lazy()  # -> base.py::Lazy
    def again(self):
        self.own.reset()  # -> base.py::Lazy.reset
def f(box: Box[Cat], maybe: Maybe[Lion], pair: tuple[Cat, Cat], thing):
    box.get().speak()  # -> Box.get, base.py::Cat.speak
    maybe.roar()  # -> base.py::Lion.roar
    cat: Cat = make()  # -> base.py::make
    cat.roar()  # -> base.py::Lion.roar
    other: Cat = thing()
    other.speak()  # -> base.py::Cat.speak
    pair[1:].speak()
    pair[1:][0].speak()  # -> base.py::Cat.speak
    CatBox().get()  # -> CatBox, Box.get
    if isinstance(thing, KINDS):
        thing.roar()  # -> base.py::Lion.roar
`,
  }));
