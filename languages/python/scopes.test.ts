import { expect, test } from 'vitest';
import { checkCalls } from '../testing/check-calls.ts';

const check = (text, others = {}) => checkCalls({ 'main.py': text, ...others });

test('a local hides the outer name in the whole function', () =>
  check(`
def run(): ...
def parameter(run):
    run()
def assigned_later(make):
    run()
    run = make
def targets(source):
    with source as run:
        run()
def caught():
    try: ...
    except Exception as run:
        run()
def captured(value):
    match value:
        case [run]: run()
def outer():
    def run(): ...
    def inner():
        run()  # -> outer.run
def plain():
    run()  # -> run
`));

test('a class body is invisible to its methods, and sees outer names until it binds them', () =>
  check(`
def helper(): ...
class Box:
    first = helper()  # -> helper
    def helper(self): ...
    second = helper(None)  # -> Box.helper
    third = [helper() for _ in range(3)]  # -> helper
    def method(self):
        helper()  # -> helper
`));

test('a comprehension keeps its variables, but not those of a walrus', () =>
  check(`
class Job:
    def start(self): ...
def run(): ...
def main(items, jobs: list[Job]):
    [run() for run in items]
    run()  # -> run
    [last := job for job in jobs]
    last.start()  # -> Job.start
`));

test('global and nonlocal assign to the outer variable', () =>
  check(`
class Cache:
    def clear(self): ...
cache = None
def setup():
    global cache
    cache = Cache()  # -> Cache
def reset():
    cache.clear()  # -> Cache.clear
def outer():
    held = None
    def fill():
        nonlocal held
        held = Cache()  # -> Cache
    def empty():
        held.clear()  # -> Cache.clear
`));

test('stand-ins for optional and type-only imports are not targets', () =>
  check(
    `
from typing import TYPE_CHECKING
try:
    from yaml import load
except ImportError:
    load = None
dump = None
try:
    from yaml import dump
except ImportError: ...
if TYPE_CHECKING:
    from base import Base
else:
    Base = object
class Child(Base):
    def go(self):
        load(), dump()
        self.save()  # -> base.py::Base.save
`,
    { 'base.py': 'class Base:\n    def save(self): ...' },
  ));

test('the branch for the newest Python decides what a name means', () =>
  check(
    `
import sys
if sys.version_info < (3, 9):
    from old import parse, legacy
else:
    from new import parse
parse()  # -> new.py::parse
legacy()  # -> old.py::legacy
`,
    { 'old.py': 'def parse(): ...\ndef legacy(): ...', 'new.py': 'def parse(): ...' },
  ));

test('a star import follows every change to __all__', () =>
  check(
    'from lib import *\na()  # -> lib.py::a\nb()  # -> lib.py::b\nc()  # -> lib.py::c\n_d()  # -> lib.py::_d\ne()\nf()',
    {
      'lib.py': `
__all__ = ["a", "e"]
__all__ += ("b",)
__all__.extend(["c"])
__all__.append("_d")
__all__.remove("e")
${['a', 'b', 'c', '_d', 'e', 'f'].map((name) => `def ${name}(): ...`).join('\n')}`,
    },
  ));

test('a computed __all__ lets every public name through', () =>
  check('from lib import *\nb()  # -> lib.py::b\n_c()', {
    'lib.py': 'import other\n__all__ = ["a"] + other.__all__\ndef b(): ...\ndef _c(): ...',
  }));

test('calls hide in f-strings, stars, defaults and lambdas', () =>
  check(`
def f(): ...
text = f"{f()!r:>{3}}"  # -> f
items = [*f()]  # -> f
print(*f().values)  # -> f
def g(value=f()): ...  # -> f
h = lambda: f()  # -> f
type(text).size = f()  # -> f
h()  # -> h
`));

test('edges start at the nearest named thing, and only a decorator with arguments is a call', async () => {
  const linked = await check(`
def wrap(f): ...
def route(path): ...
@wrap
@route("/")  # -> route
def page(): ...
table = route("")  # -> route
same = page
class Site:
    home = route("")  # -> route
`);
  expect(linked.edgesOfType('CALLS')).toEqual([
    'main.py::Site -> main.py::route',
    'main.py::page -> main.py::route',
    'main.py::table -> main.py::route',
  ]);
  expect(linked.edgesOfType('REFERENCES')).toEqual([
    'main.py::page -> main.py::wrap',
    'main.py::same -> main.py::page',
  ]);
});
