import { describe, expect, test } from 'vitest';
import { checkCalls } from '../testing/check-calls.ts';
import { linkFiles } from '../testing/link.ts';
import { readManifest } from './manifests.ts';

/** Where one statement's imports lead, among files that are empty unless their text is given. */
async function imported(importer, statement, paths, texts = {}) {
  const files = { ...Object.fromEntries(paths.map((path) => [path, ''])), ...texts, [importer]: statement };
  const { edges } = await linkFiles(files);
  return edges
    .filter((edge) => edge.type === 'IMPORTS' && edge.from === importer)
    .map((edge) => edge.to.replace('/package/', ''));
}

test.each([
  ['a relative import', 'p/q/m.py', 'from ..r import x', ['p/r.py', 'r.py'], ['p/r.py']],
  ['a relative import above the root', 'm.py', 'from ..r import x', ['r.py'], []],
  ['a submodule of its own package', 'p/__init__.py', 'from . import m', ['p/m.py'], ['p/m.py']],
  ['a package before a module', 'm.py', 'import p', ['p.py', 'p/__init__.py'], ['p/__init__.py']],
  ['source before a stub', 'm.py', 'import a, b', ['a.py', 'a.pyi', 'b.pyi'], ['a.py', 'b.pyi']],
  ['a namespace package', 'm.py', 'from n.s import a', ['n/s/a.py'], ['n/s/a.py']],
  ["a script's neighbour", 'tools/m.py', 'import util', ['tools/util.py', 'util.py'], ['tools/util.py']],
  ['no neighbour inside a package', 'p/m.py', 'import yaml', ['p/__init__.py', 'p/yaml.py'], ['python:yaml']],
  ['no standard name from deep down', 'p/n/m.py', 'import json', ['p/__init__.py', 'p/n/json.py'], ['python:json']],
  ['never the importer itself', 'u/logging.py', 'import logging', [], ['python:logging']],
  ['a src layout', 'tests/t.py', 'import p', ['src/p/__init__.py'], ['src/p/__init__.py']],
  ['the folder above', 'back/tests/t.py', 'import app.m', ['back/app/m.py'], ['back/app/m.py']],
  ['no mere suffix', 'm.py', 'import app.m', ['docs/app/m.py'], ['python:app']],
  [
    "no library for what lies beside a package's main.py",
    'p/m.py',
    'import db.rows',
    ['p/__init__.py', 'p/main.py', 'p/db/rows.py'],
    [],
  ],
  ['a library that a package mirrors', 'p/m.py', 'import db.rows', ['p/__init__.py', 'p/db/rows.py'], ['python:db']],
  ['no folder of data', 'm.py', 'import redis.client', ['redis/redis.conf'], ['python:redis']],
])('finds %s', async (_, importer, statement, paths, expected) => {
  expect(await imported(importer, statement, paths)).toEqual(expected);
});

describe('in a monorepo', () => {
  const projects = { 'a/pyproject.toml': '', 'b/pyproject.toml': '', 'c/setup.py': 'import setuptools' };

  test.each([
    ['the own project first', 'import p', ['a/src/p/__init__.py', 'b/p/__init__.py'], ['a/src/p/__init__.py']],
    ['then another', 'import p.m', ['c/p/__init__.py', 'c/p/m.py'], ['c/p/m.py']],
    ['neither of two others', 'import p', ['b/p/__init__.py', 'c/p/__init__.py'], []],
    ["not another's loose script", 'import celery', ['b/celery.py'], ['python:celery']],
    [
      'a namespace across projects',
      'from org import two',
      ['a/src/org/one.py', 'b/src/org/two.py'],
      ['b/src/org/two.py'],
    ],
  ])('finds %s', async (_, statement, paths, expected) => {
    expect(await imported('a/tests/t.py', statement, paths, projects)).toEqual(expected);
  });
});

test('a package at the root, or in a folder of another name, goes by its manifest', async () => {
  const named = { 'pyproject.toml': '[project]\nname = "my-lib"' };
  expect(await imported('m.py', 'import my_lib.core, other.core', ['__init__.py', 'core.py'], named)).toEqual([
    'core.py',
    'python:other',
  ]);
  const placed = { 'pyproject.toml': '[tool.setuptools.package-dir]\nshop = "lib"' };
  expect(await imported('m.py', 'import shop.core', ['lib/core.py'], placed)).toEqual(['lib/core.py']);
});

test('a dotted import binds its first name', () =>
  checkCalls({
    'p/__init__.py': '',
    'p/q/m.py': 'def f(): ...',
    'main.py': 'import p.q.m\nimport p.q.m as short\np.q.m.f()  # -> p/q/m.py::f\nshort.f()  # -> p/q/m.py::f\nm.f()',
  }));

describe('manifests', () => {
  test.each([
    ['pyproject.toml', '[tool.setuptools.packages.find]\nwhere = ["lib"]'],
    ['pyproject.toml', '[tool.setuptools]\npackage-dir = {"" = "lib"}'],
    ['pyproject.toml', '[tool.poetry]\npackages = [{ include = "p", from = "lib" }]'],
    ['pyproject.toml', '[tool.hatch.build.targets.wheel]\npackages = ["lib/p"]'],
    ['pyproject.toml', '[tool.pdm.build]\npackage-dir = "lib"'],
    ['pyproject.toml', '[tool.uv.build-backend]\nmodule-root = "lib"'],
    ['pyproject.toml', '[tool.maturin]\npython-source = "lib"'],
    ['pyproject.toml', '[tool.pytest.ini_options]\npythonpath = ["lib", 3]'],
    ['setup.cfg', '[options]\npackage_dir =\n    = lib\nzip_safe = no\n[other]\nwhere = x'],
    ['setup.py', 'from setuptools import setup\nsetup(package_dir={"": "lib"})'],
  ])('%s names its source root: %s', async (fileName, text) => {
    expect(await imported('m.py', 'import p', ['lib/p/__init__.py'], { [fileName]: text })).toEqual([
      'lib/p/__init__.py',
    ]);
  });

  test('a module that is merely called setup.py marks no project', () => {
    expect(readManifest('def setup(app): ...', 'setup.py')).toBeUndefined();
  });

  test('broken TOML gets one line', () => {
    expect(() => readManifest('[project]\nname = ', 'pyproject.toml')).toThrow(/^[^\n]+ at line 2$/);
  });
});
