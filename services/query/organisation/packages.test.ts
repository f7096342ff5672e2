import { describe, expect, test } from 'vitest';
import { indexedOrganisation, seeing } from './testing/organisation.ts';

const KIT = {
  'package.json': { private: true, name: 'kit-root', workspaces: ['packages/*'] },
  'packages/core/package.json': {
    name: '@acme/core',
    exports: { '.': { types: './dist/index.d.ts', import: './dist/index.js' }, './money': './dist/money.js' },
  },
  'packages/core/src/index.ts': `export * from './client.ts';
export { round as roundPrice } from './money.ts';
export { connect as default } from './client.ts';`,
  'packages/core/src/money.ts': `export function round(amount: number) { return amount; }
export function unused() {}`,
  'packages/core/src/client.ts': `export class Base {
  close() {}
}
export class Client extends Base {
  constructor(url: string) { super(); }
  static local() { return new Client(''); }
  send(): Promise<Reply> { return null!; }
  onReply(listener: (reply: Reply) => void) {}
}
export interface Reply { status: number }
export function connect(): Client { return new Client(''); }`,
  'packages/core/test/fixtures/lodash/package.json': { name: 'lodash' },
  'packages/core/test/fixtures/lodash/index.js': 'exports.chunk = () => {};',
  'packages/old/package.json': { name: '@acme/old', main: 'lib/main.js' },
  'packages/old/lib/main.js': `module.exports = function create() {};
module.exports.helper = function helper() {};`,
};

const WEB = {
  'package.json': { name: 'web', private: true, dependencies: { renamed: 'npm:@acme/core@1' } },
  'barrel.ts': `export * from '@acme/core';
export * from 'elsewhere';`,
  'named.ts': `import { roundPrice } from '@acme/core';
import { round } from '@acme/core/money';
import * as core from 'renamed';
import { roundPrice as viaBarrel } from './barrel.ts';
roundPrice(1);
round(1);
core.roundPrice(1);
[1].map(viaBarrel);`,
  'members.ts': `import connect, { Client } from '@acme/core';
export function typed(client: Client) { client.close(); }
export const made = new Client('');
made.close();
export const reply = async () => (await connect().send()).status;
Client.local().onReply((each) => each.status);
class Mine extends Client {
  send() { return super.send(); }
  end() { this.close(); }
}
export function untyped(thing) { thing.close(); }`,
  'old.cjs': `const create = require('@acme/old');
const { helper } = require('@acme/old');
create();
helper();`,
  'decoy.ts': `import { round } from 'other-math';
import { chunk } from 'lodash';
import { readFile } from 'node:fs';
class Door { close() {} }
round(1), chunk(), readFile(), new Door().close();`,
};

describe('npm packages', () => {
  const { consumers, text, json } = indexedOrganisation({ kit: KIT, web: WEB });

  test('each way to import a function leads to its source, and a namesake does not', async () => {
    expect(await consumers('kit//round')).toEqual([
      'web named.ts:1 import',
      'web named.ts:2 import',
      'web named.ts:4 import',
      'web named.ts:5 call',
      'web named.ts:6 call',
      'web named.ts:7 call',
      'web named.ts:8 reference',
    ]);
    expect(await consumers('kit//create')).toEqual(expect.arrayContaining(['web old.cjs:3 call']));
    expect(await consumers('kit//helper')).toEqual(expect.arrayContaining(['web old.cjs:4 call']));
    expect(await consumers('kit//connect')).toEqual(['web members.ts:1 import', 'web members.ts:5 call']);
  });

  test('members are reached through types, construction, results, callbacks and inheritance', async () => {
    expect(await consumers('Base.close')).toEqual([
      'web members.ts:11 call?',
      'web members.ts:2 call',
      'web members.ts:4 call',
      'web members.ts:9 call',
    ]);
    expect(await consumers('Reply.status')).toEqual(['web members.ts:5 reference', 'web members.ts:6 reference']);
    expect(await consumers('Client.send')).toEqual(['web members.ts:5 call', 'web members.ts:8 call']);
    expect(await consumers('Client.constructor')).toEqual(['web members.ts:3 call', 'web members.ts:7 subclass']);
  });

  test('an answer has both ends, and says "none" only when it knows', async () => {
    expect(await text('find_consumers', { target: 'npm:@acme/core#default' })).toContain(
      'kit//packages/core/src/client.ts:11 Function connect\n2 uses in 1 repository (web 2)',
    );
    expect(await text('find_consumers', { target: '@acme/old' })).toContain('web//old.cjs:4 [call, exact] -> ');
    expect(await text('find_consumers', { target: 'unused' })).toContain('\nNo consumers.\n');
    expect(await text('find_consumers', { target: 'lodash' })).toContain('which no indexed repository provides');
    expect(await consumers('kit//chunk')).toEqual([]);
    expect((await json('find_consumers', { target: 'close' })).miss.candidates.map(({ target }) => target)).toEqual([
      'kit//packages/core/src/client.ts::Base.close',
      'web//decoy.ts::Door.close',
    ]);
  });

  test('the standard library leaves no key', async () => {
    const graph = await text('export_graph', { repo: 'web' });
    expect(graph).toContain('/Export/npm:other-math#round');
    expect(graph).not.toContain('/Export/node:');
  });

  test('answers about one repository point to the other', async () => {
    const remark = 'Also used in 1 other repository (web)';
    expect(await text('who_calls', { function: 'kit//packages/core/src/money.ts::round' })).toContain(remark);
    expect(await text('find_references', { target: 'kit//Reply.status' })).toContain(remark);
    expect(await text('who_calls', { function: 'kit//unused' })).not.toContain('other repositor');
    expect(await text('who_calls', { function: 'roundPrice', repo: 'web' })).toContain(
      'defined at kit//packages/core/src/money.ts::round (line 1)',
    );
    await expect(json('who_calls', { function: 'kit//round', repo: 'web' })).rejects.toThrow('is in kit');
  });

  test('a caller finds only what it may see, and names are enough to follow', async () => {
    const whole = await consumers('kit//round');
    const places = (uses) => uses.map((use) => use.replace(/ \w+$/, ''));
    const asNames = seeing({ kit: 'metadata', web: 'metadata' });
    expect(places(await consumers('kit//round', {}, asNames))).toEqual(places(whole));
    expect(await text('find_consumers', { target: 'kit//round' }, asNames)).not.toContain('|');
    expect(await text('find_consumers', { target: 'round' }, seeing({ kit: 'code' }))).not.toContain('web');
    expect(await text('who_calls', { function: 'roundPrice' }, seeing({ web: 'code' }))).not.toContain('kit');
    const withoutBarrel = seeing({ kit: 'code', web: 'code' }, { kit: 'index.ts' });
    const certain = (await consumers('kit//round', {}, withoutBarrel)).filter((use) => !use.endsWith('?'));
    expect(certain).toEqual(['web named.ts:2 import', 'web named.ts:6 call']);
  });
});

describe('Python packages', () => {
  const { consumers, json, text } = indexedOrganisation({
    base: {
      'pyproject.toml': '[project]\nname = "Acme-Foundation"\n',
      'src/groundwork/__init__.py': 'from .app import App\nfrom .text import *\n',
      'src/groundwork/text.py': '__all__ = ["slug"]\ndef slug(): pass\ndef hidden(): pass\n',
      'src/groundwork/app.py': 'class Root:\n    def mount(self): pass\nclass App(Root):\n    def run(self): pass\n',
      'tests/__init__.py': 'def fake(): pass\n',
    },
    framework: {
      'setup.py': 'from setuptools import setup\nsetup(name="acme-framework")\n',
      'framework/__init__.py': `from groundwork import App, slug as make_slug
class Api(App):
    def run(self):
        self.mount()
`,
    },
    billing: { 'setup.cfg': '[metadata]\nname = acme-billing\n', 'acme/billing/__init__.py': 'def charge(): pass\n' },
    mail: { 'setup.cfg': '[metadata]\nname = acme-mail\n', 'acme/mail/__init__.py': 'def charge(): pass\n' },
    shop: {
      'main.py': `import groundwork.text
from groundwork import *
from framework import Api, make_slug
from acme import billing
from tests import fake
groundwork.text.slug()
slug(), hidden(), fake()
make_slug()
Api().mount()
billing.charge()
`,
    },
  });

  test('re-exports, wildcards and inherited members are followed, also through a package in between', async () => {
    expect(await consumers('groundwork.slug')).toEqual([
      'framework framework/__init__.py:1 import',
      'shop main.py:3 import',
      'shop main.py:6 call',
      'shop main.py:7 call',
      'shop main.py:8 call',
    ]);
    expect((await json('find_consumers', { target: 'Root.mount' })).consumers).toMatchObject([
      { repository: 'framework', line: 4, evidence: 'inferred' },
      { repository: 'shop', line: 9, through: ['framework'] },
    ]);
    expect(await consumers('base//App.run')).toEqual(['framework framework/__init__.py:3 override']);
    expect(await consumers('base//hidden')).toEqual(['shop main.py:7 call?']);
    expect(await consumers('base//fake')).toEqual([]);
  });

  test('a package goes by its distribution too, and the parts of a namespace stay apart', async () => {
    expect(await text('find_consumers', { target: 'acme_foundation' })).toContain(
      'base//pyproject.toml Package python:groundwork',
    );
    expect(await consumers('billing//charge')).toEqual(['shop main.py:10 call']);
    expect(await consumers('mail//charge')).toEqual([]);
  });
});

describe('a CommonJS package whose exports are a function', () => {
  const { consumers } = indexedOrganisation({
    sdk: {
      'package.json': { name: 'sdk' },
      'index.js': `exports = module.exports = function (...args) { return new exports.default(...args); };
exports.default = class Client {};
exports.get = function get() {};`,
    },
    user: { 'a.js': "require('sdk').get();" },
  });

  test('is indexed and followed', async () => {
    expect(await consumers('sdk//get')).toEqual(['user a.js:1 call']);
  });
});

describe('doubtful publishers', () => {
  const library = (manifest, folder = '') => ({
    [`${folder}package.json`]: manifest,
    [`${folder}index.js`]: 'export function go() {}',
  });
  const { consumers, json, add } = indexedOrganisation({
    first: library({ name: 'shared' }),
    copy: library({ name: 'shared' }, 'third_party/shared/'),
    secret: library({ name: 'secret', private: true }),
    user: { 'a.js': "import * as a from 'shared';\nimport * as b from 'secret';\na.go();\nb.go();" },
  });
  const reasonFor = async (target) => (await json('find_consumers', { target })).heuristic[0].reason;

  test('a vendored copy and a private package are only ever heuristic', async () => {
    expect(await consumers('first//go')).toEqual(['user a.js:3 call']);
    expect(await reasonFor('copy//go')).toContain('looks like a vendored copy');
    expect(await reasonFor('secret//go')).toBe('package.json marks it private');
  });

  test('neither of two publishers of one name is picked', async () => {
    await add('second', library({ name: 'shared' }));
    expect(await consumers('first//go')).toEqual(['user a.js:3 call?']);
    expect(await reasonFor('second//go')).toBe('npm:shared is also published by first (package.json)');
  });
});
