import { describe, expect, it } from 'vitest';
import { extractTypeScript } from './extract.ts';
import { COLLECTIONS } from './stubs/collections.ts';
import { CORE } from './stubs/core.ts';
import { HOST } from './stubs/host.ts';

async function outline(text, fileName = 'a.ts') {
  const { symbols, problem } = await extractTypeScript(text, fileName);
  expect(problem).toBeUndefined();
  return symbols.map(({ type, qualifiedName, role, exported }) =>
    [exported && 'export', role, type, qualifiedName].filter(Boolean).join(' '),
  );
}

async function symbolsByName(text, fileName = 'a.ts') {
  const { symbols } = await extractTypeScript(text, fileName);
  return Object.fromEntries(symbols.map((symbol) => [symbol.qualifiedName, symbol]));
}

describe('symbols', () => {
  it('has functions at any depth, but variables only at module level', async () => {
    const text = `
      export function outer(parameter) {
        const local = 1, arrow = () => {};
        function inner() {}
        setTimeout(function tick() {});
        setTimeout(() => {});
      }
      const limit = 3, [first] = [1], { passedAlong } = other;
      const Row = memo(function Row() {});
      for (let index = 0; ; ) {}
      export { limit };`;
    expect(await outline(text)).toEqual([
      'export Function outer',
      'Function outer.arrow',
      'Function outer.inner',
      'Function outer.tick',
      'export Variable limit',
      'Variable first',
      'Variable Row',
    ]);
  });

  it('has the members of a class', async () => {
    const text = `
      abstract class Shop {
        static open() {}
        open() {}
        #stock = 0;
        onSale = () => {};
        constructor(private till: Till, plain: number) {}
        get size() { return 1; }
        set size(value) {}
        abstract close(): void;
        *[Symbol.iterator]() {}
      }`;
    expect(await outline(text)).toEqual([
      'Class Shop',
      'Method Shop.open',
      'Method Shop.open~2',
      'Property Shop.#stock',
      'Method Shop.onSale',
      'constructor Method Shop.constructor',
      'Property Shop.till',
      'Property Shop.size',
      'Method Shop.close',
      'Method Shop.[Symbol.iterator]',
    ]);
  });

  it('has types with their members, and only the callable members of inline types', async () => {
    const text = `
      interface Port { name: string; send(): void; onClose: () => void; (): void }
      type Point = { x: number };
      enum Colour { Red }
      namespace Outer.Inner { export const shown = 1; const hidden = 2; }
      function run(options: { retries: number; onDone(): void }) {}`;
    expect(await outline(text)).toEqual([
      'Interface Port',
      'Property Port.name',
      'Method Port.send',
      'Method Port.onClose',
      'Type Point',
      'Property Point.x',
      'Type Colour',
      'Property Colour.Red',
      'Type Outer',
      'export Type Outer.Inner',
      'export Variable Outer.Inner.shown',
      'Variable Outer.Inner.hidden',
      'Function run',
      'Method run.onDone',
    ]);
  });

  it('has the functions of any object, and the first level of data at module level', async () => {
    const text = `
      const api = Object.freeze({ url: '/', limits: { most: 1 }, users: { find() {} }, other, sum: add });
      function make() { return { count: 0, next: () => 1 }; }`;
    expect(await outline(text)).toEqual([
      'Variable api',
      'Property api.url',
      'Property api.limits',
      'Property api.users',
      'Method api.users.find',
      'Function make',
      'Method make.next',
    ]);
  });

  it('has what JavaScript declares by assignment', async () => {
    const text = `
      const fs = require('fs');
      View.cache = new Map();
      function View() { this.name = ''; this.name = 'again'; }
      View.prototype.render = function () {};
      exports.load = function () {};
      module.exports.View = View;
      window.onload = () => {};`;
    expect(await outline(text, 'a.js')).toEqual([
      'export Function View',
      'Property View.name',
      'Method View.render',
      'export Function load',
      'Method onload',
      'Property View.cache',
    ]);
  });

  it.each([
    ['export default function () {}', 'export Function default'],
    ['export default class {}', 'export Class default'],
    ['export default () => {}', 'export Function default'],
    ['export default connect(View)', 'export Variable default'],
    ['module.exports = function () {}', 'export Function default'],
    ['module.exports = class Store {}', 'export Class Store'],
    ['module.exports = { create() {} }', 'export Function create'],
  ])('names the export in %s', async (text, expected) => {
    expect(await outline(text, 'a.js')).toEqual([expected]);
  });

  it('names test cases by title and handlers by route', async () => {
    const text = `
      describe('cart', () => {
        it('adds  up', () => {});
        test.each([1])(\`takes \${count}\`, () => {});
        test.describe('group', () => {});
      });
      app.get('/carts/:id', guard, (request, response) => {});
      router.route('/items').get(list).post(() => {});
      cache.get('key', () => {});
      client.get('/remote', (error, body) => {});`;
    expect(await outline(text)).toEqual([
      'test Function adds up',
      'test Function takes ${count}',
      'route Function GET /carts/:id',
      'route Function POST /items',
    ]);
  });
});

describe('details', () => {
  it('gives ranges and signatures without bodies, and one symbol for overloads', async () => {
    const symbols = await symbolsByName(
      [
        'export function pick(a: string): string;',
        'export function pick(a: any) {',
        '}',
        '@Component({})',
        'export class Página<T> extends Base {',
        '  @Get() list(',
        '    // Which page.',
        '    page: number) {}',
        '}',
        'const add = async (a: number): Promise<number> => a;',
        'const most = 10;',
      ].join('\n'),
    );
    expect(Object.values(symbols).map(({ start, end, signature }) => `${start}-${end} ${signature}`)).toEqual([
      '1-3 export function pick(a: string): string',
      '4-9 export class Página<T> extends Base',
      '6-8 list( page: number)',
      '10-10 const add = async (a: number): Promise<number>',
      '11-11 const most = 10',
    ]);
  });

  it('takes a doc from the comment that stands directly above', async () => {
    const symbols = await symbolsByName(`
      import 'x';
      /**
       * Adds.
       * @deprecated
       */
      // eslint-disable-next-line
      export const add = () => {};
      // Two
      // lines.
      function lines() {}
      // A heading.

      function apart() {} // About apart.
      function after() {}`);
    expect(Object.values(symbols).map(({ doc }) => doc)).toEqual([
      'Adds.\n@deprecated',
      'Two\nlines.',
      undefined,
      undefined,
    ]);
  });

  it.each([
    ['/** Carts. */\n\nfunction f() {}', 'Carts.'],
    ['#!/usr/bin/env node\n// Carts\n// and tills.\nimport "x";', 'Carts\nand tills.'],
    ['/* Copyright 2020 */\n/**\n * @fileoverview Carts.\n * @author A\n */\nfunction f() {}', 'Carts.'],
    ['// SPDX-License-Identifier: MIT\n\nimport "x";', undefined],
    ['/* eslint-disable */\nimport "x";', undefined],
    ['/** About f. */\nfunction f() {}', undefined],
  ])('finds the file doc in %j', async (text, doc) => {
    expect((await extractTypeScript(text, 'a.ts')).doc).toBe(doc);
  });
});

describe('dialects and broken source', () => {
  it.each([
    ['a.d.ts', 'export const x: number;'],
    ['a.ts', 'export const x = <number>y;'],
    ['a.tsx', 'export const x: Node = <b />;'],
    ['a.js', 'export const x = <b />;'],
    ['a.cjs', 'if (done) return;\nexports.x = 1;'],
    ['a.mjs', 'export const x = await y;'],
  ])('reads %s', async (fileName, text) => {
    expect(await outline(text, fileName)).toEqual(['export Variable x']);
  });

  it('keeps the symbols of a file that does not parse, and names the line', async () => {
    const { symbols, problem } = await extractTypeScript('export function good() {}\nconst = ;\n', 'a.ts');
    expect(symbols.map(({ name }) => name)).toEqual(['good']);
    expect(problem).toMatch(/^syntax error on line 2: /);
  });

  it('reports an error that the parser recovers from', async () => {
    const { symbols, problem } = await extractTypeScript('\nclass A { public public b() {} }', 'a.ts');
    expect(symbols.map(({ name }) => name)).toEqual(['A', 'b']);
    expect(problem).toMatch(/^syntax error on line 2: /);
  });

  it('reads a long chain of additions', async () => {
    expect(await outline(`const text = ${'"a" + '.repeat(1500)}"b";`)).toEqual(['Variable text']);
  });

  it('reports a chain that is too deep to walk', async () => {
    const { problem } = await extractTypeScript(`a${'.b()'.repeat(20_000)};`, 'a.ts');
    expect(problem).toBe('nested too deeply to read');
  });

  it('reads the stubs without a problem', async () => {
    expect(await outline(CORE + COLLECTIONS + HOST)).toContain('export Class Map');
  });
});
