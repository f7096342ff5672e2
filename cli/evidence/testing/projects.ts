import { spawnSync } from 'node:child_process';
import { skipped } from '../../../tests/testing/programs.ts';

export const PYTHON = process.env.TEST_PYTHON ?? 'python3';

/** For `skipIf`. */
export function lacksPytest() {
  const { status } = spawnSync(PYTHON, ['-c', 'import pytest, coverage']);
  return status !== 0 && skipped('The tests with pytest', 'python3 or TEST_PYTHON must have pytest and coverage');
}

/** A `node_modules` folder that holds Jest. */
export const JEST_MODULES = process.env.TEST_JEST_MODULES;

/** The status of each function of a target, by its qualified name. */
export async function statusesIn(product, target) {
  const { functions } = JSON.parse(await product.output('evidence', target, '--json'));
  return Object.fromEntries(functions.map(({ id, status }) => [id.split('::')[1], status]));
}

export const PYTHON_SHOP = {
  'shop/__init__.py': '',
  'shop/price.py': `def logged(function):
    def wrapper(*words):
        return function(*words)
    return wrapper


def default_rate():
    return 2


def table():
    return {}


TABLE = table()


@logged
def add_tax(net):
    return net * 2


@logged
def discount(
    net,
    rate=default_rate(),
):
    return net / rate


def short(): return 1


def unused_short(): return 2


def sorter():
    return lambda item: item


KEY = sorter()


def broken():
    return 0


def before_skip():
    return 0
`,
  'shop/stock.py': `def load():
    return 3


class Shelf:
    @property
    def level(self):
        return LEVEL


def count():
    return Shelf().level


def lazy_short(): return 4


LEVEL = globals()["load"]()
`,
  'shop/orphan.py': 'def alone():\n    return 1\n',
  'tests/test_shop.py': `import pytest
from shop import price


@pytest.mark.parametrize("net", [1, 2])
def test_tax(net):
    assert price.add_tax(net) == net * 2
    assert price.KEY(price.short()) == 1


class TestStock:
    def test_count(self):
        from shop import stock
        assert stock.count() == 3


def test_broken():
    assert price.broken() == 1


def test_skipped():
    price.before_skip()
    pytest.skip("later")


def test_error(missing_fixture):
    pass
`,
};

export const JEST_SHOP = {
  '.gitignore': 'node_modules\n',
  'package.json': '{ "jest": { "coverageThreshold": { "global": { "functions": 100 } } } }',
  'src/price.js': `function table() {
  return [1];
}
function addTax(net) {
  return net * 2;
}
function broken() {
  return 0;
}
function unused() {
  return 0;
}
module.exports = { TABLE: table(), addTax, broken, unused };
`,
  'src/price.test.js': `const { addTax, unused } = require('./price');
test('adds', () => expect(addTax(1)).toBe(2));
test.skip('waits', () => expect(unused()).toBe(0));
`,
  'src/broken.test.js': "const { broken } = require('./price');\ntest('fails', () => expect(broken()).toBe(1));\n",
};

export const SCRIPT_SHOP = {
  '.gitignore': 'node_modules\n',
  'package.json': '{ "type": "module", "devDependencies": { "vitest": "*" } }',
  'src/price.ts': `function table(): number[] {
  return [1];
}
export const TABLE = table();

export function rate(): number {
  return 2;
}
export const RATE = rate();

export const addTax = (net: number): number => net * rate();
export const unusedShort = (): number => 1;

export function sorter() {
  return (item: number) => item;
}
export const key = sorter();

export class Cart {
  items = [1];
  total(): number {
    return addTax(this.size);
  }
  get size(): number {
    return this.items.length;
  }
  clear(): void {
    this.items = [];
  }
}
`,
  'src/stock.ts': `function load(): number {
  return 3;
}
const level = load();
export function count(): number {
  return level;
}
`,
  'src/price.test.ts': `import { expect, test } from 'vitest';
import { Cart, key } from './price.ts';

test('totals', () => expect(key(new Cart().total())).toBe(2));
test('counts', async () => expect((await import('./stock.ts')).count()).toBe(3));
`,
};
