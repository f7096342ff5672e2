import { expect, test } from 'vitest';
import { parseFile } from './parse-file.ts';

async function deprecated(path, text) {
  const file = await parseFile({ path, bytes: Buffer.from(text) });
  const marked = [{ ...file, qualifiedName: 'file' }, ...file.symbols].filter(({ marks }) => marks);
  return Object.fromEntries(marked.map(({ qualifiedName, marks }) => [qualifiedName, marks.deprecated]));
}

test('tags deprecate what they document', async () => {
  const text = `
    /**
     * @fileoverview Old things.
     * @deprecated in 8.0
     */

    /**
     * ${'Long. '.repeat(400)}
     * @deprecated Use {@link next}
     *   instead.
     * @param a one
     */
    export function old(a) {}
    // @deprecated
    export const LIMIT = 1;
    /** Finds the @deprecated tags. */
    function mentions() {}
    /** @deprecated-rule */
    function otherTag() {}
    const inString = '/** @deprecated */';
    class Box {
      /** The size. @deprecated Gone. */
      get size() {}
      set size(value) {}
      get weight() {}
      /** @deprecated It is read-only now. */
      set weight(value) {}
    }`;
  expect(await deprecated('a.ts', text)).toEqual({
    file: 'in 8.0',
    old: 'Use {@link next} instead.',
    LIMIT: '',
    'Box.size': 'Gone.',
  });
});

test('one deprecated overload is not the whole function', async () => {
  const text = `
    /** @deprecated No numbers. */
    export function some(a: number): void;
    export function some(a: string): void;
    export function some(a) {}
    /** @deprecated First. */
    export function all(a: number): void;
    /** @deprecated Second. */
    export function all(a: string): void;
    export function all(a) {}
    export function body(a: number): void;
    /** @deprecated Whole. */
    export function body(a) {}
    interface Shape {
      /** @deprecated No numbers. */
      draw(a: number): void;
      draw(a: string): void;
    }`;
  expect(await deprecated('a.ts', text)).toEqual({ all: 'First.', body: 'Whole.' });
});

test('util.deprecate wraps a function', async () => {
  const wrapped = "exports.puts = util.deprecate(function () {}, 'Use ' + 'log.', 'DEP1');";
  expect(await deprecated('a.js', `const util = require('node:util');\n${wrapped}`)).toEqual({ puts: 'Use log.' });
  expect(await deprecated('a.js', `const util = require('./util');\n${wrapped}`)).toEqual({});
});

test("Python's decorators, warnings and directives deprecate a whole definition", async () => {
  const text = `
import warnings
from warnings import warn
from typing_extensions import deprecated as gone
class Soon(DeprecationWarning): pass
warnings.warn("Import new.", DeprecationWarning)

@gone("Use " 'b().', category=None)
def decorated(): pass
def noisy(a):
    """Doc."""
    if not a:
        raise ValueError
    message = f"Use c in {VERSION}."
    warn(message, category=Soon)
def documented():
    """Doc.

    .. deprecated:: 2.1
        Use \`\`d\`\`.

    More.
    """
class Made:
    def __init__(self):
        warnings.warn(RemovedInShop2Warning("Use New."))
class Mixin:
    def __init_subclass__(cls):
        warn("Mixin is deprecated.", DeprecationWarning)
    @property
    @gone("Use length.")
    def size(self): pass
    @size.setter
    def size(self, value): pass
`;
  expect(await deprecated('a.py', text)).toEqual({
    file: 'Import new.',
    decorated: 'Use b().',
    noisy: 'Use c in {VERSION}.',
    documented: 'Since 2.1. Use ``d``.',
    Made: 'Use New.',
    Mixin: 'Mixin is deprecated.',
    'Mixin.size': 'Use length.',
  });
});

test('a branch, an argument, an overload or a helper does not', async () => {
  const text = `
import warnings
def branch(a=None):
    if a:
        warnings.warn("a is deprecated", DeprecationWarning)
def late(a=None):
    if not a:
        return
    warnings.warn("a is deprecated", DeprecationWarning)
def other():
    warnings.warn("slow", UserWarning)
    log.warn("deprecated", DeprecationWarning)
def report(name):
    warnings.warn(f"{name} is deprecated", DeprecationWarning)
def decorator(function):
    def wrapper():
        warnings.warn("It is deprecated", DeprecationWarning)
def parameter(a, b):
    """Doc.

    a : int
        .. deprecated:: 1.0

    .. deprecated:: 2.0
        The b parameter is ignored.
    """
@overload
@deprecated("No numbers.")
def some(a: int): ...
@overload
def some(a: str): ...
def some(a): pass
class Final:
    def __init_subclass__(cls):
        warnings.warn("Inheriting from Final is deprecated", DeprecationWarning)
`;
  expect(await deprecated('a.py', text)).toEqual({});
});
