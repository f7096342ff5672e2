import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { beforeAll, describe, expect, test } from 'vitest';
import { folderWith } from '../../../tests/testing/folders.ts';
import { accessAt, checkout, localServices } from './testing/checkouts.ts';

const BILLING = {
  'pyproject.toml': '[project]\nname = "billing"\n',
  'billing/__init__.py': '',
  'billing/rates.py': `RATES = {"EUR": 1}


def rate_of(currency):
    return RATES[currency]
`,
  'billing/invoice.py': `import asyncio
import json

from billing.rates import rate_of


class Invoice:
    def total(self, currency):
        try:
            return 10 * rate_of(currency)
        except KeyError as error:
            raise ValueError("unknown currency") from error

    def label(self, currency):
        try:
            return rate_of(currency)
        except KeyError:
            return self.fallback


def parse(text):
    return json.loads(text)


async def charge(currency):
    return rate_of(currency)


async def settle():
    async with asyncio.TaskGroup() as group:
        group.create_task(charge("USD"))
`,
};
const ORDERS = {
  'src/stock.ts': `export interface Item {
  count: number;
}

export class Stock {
  reserve(item: Item): number {
    return item.count;
  }
}
`,
  'src/orders.ts': `import { toCents } from '@acme/money';
import { Stock } from './stock.js';

export async function place(item: any): Promise<number> {
  await null;
  return new Stock().reserve(item);
}

export async function checkOut(): Promise<void> {
  try {
    await place(undefined);
  } catch (cause) {
    throw new Error('checkout failed', { cause });
  }
}

export function priceOf(text: any): number {
  return toCents(text);
}
`,
};
const MONEY = 'export function toCents(text: string): number {\n  return text.length;\n}\n';
const TWIN = { 'src/health.js': 'export function probe() {\n  throw new Error("down");\n}\n' };

const { json, text } = localServices();
const route = (trace, input, session) => json('route_incident', { trace, ...input }, session);
const placeOf = ({ verdict, candidates }) =>
  `${verdict} ${candidates.map(({ repo, node, line }) => `${repo}//${node.id}:${line ?? '?'}`).join(' ')}`;
/** Printed by CPython 3.11 and pytest, from the code in `BILLING`. */
const recorded = (name) => readFileSync(join(import.meta.dirname, `testing/traces/${name}.txt`), 'utf8');

const compiled = (source) => transformSync(source, { loader: 'ts' }).code;
const deployed = folderWith(
  {
    'package.json': '{"type": "module"}',
    'dist/stock.js': compiled(ORDERS['src/stock.ts']),
    'dist/orders.js': compiled(ORDERS['src/orders.ts']),
    'node_modules/@acme/money/package.json': '{"type": "module", "main": "dist/index.js"}',
    'node_modules/@acme/money/dist/index.js': compiled(MONEY),
  },
  'my app (x86)',
);
function crashOf(code) {
  const script = `import { place, checkOut, priceOf } from './dist/orders.js'; ${code}`;
  return spawnSync(process.execPath, ['--input-type=module', '-e', script], { cwd: deployed, encoding: 'utf8' }).stderr;
}

const billing = checkout('billing');
beforeAll(async () => {
  const orders = checkout('orders');
  orders.commit('Start', { ...ORDERS, ...TWIN, CODEOWNERS: '* @acme/orders\n/src/stock.ts @acme/stock\n' });
  orders.commit(
    'Explain items',
    { 'src/stock.ts': `// An item.\n${ORDERS['src/stock.ts']}` },
    'Author B <b@example.com>',
  );
  billing.commit('Start', BILLING);
  const folders = [
    orders.root,
    billing.root,
    folderWith(
      { 'packages/money/package.json': '{"name": "@acme/money"}', 'packages/money/src/cents.ts': MONEY },
      'kit',
    ),
    folderWith(
      {
        ...TWIN,
        'src/stock.ts': 'export const stock = 1;\n',
        'src/cents.ts': MONEY,
        'json/decoder.py': 'def raw_decode(): ...\n',
      },
      'app',
    ),
  ];
  for (const path of folders) await json('index_repository', { path });
});

describe('Node', () => {
  const RESERVE = 'routed orders//src/stock.ts::Stock.reserve:?';

  test('compiled code leads to its source, owner and commits', async () => {
    const answer = await route(crashOf('await checkOut()'));
    expect(placeOf(answer)).toBe(RESERVE);
    expect(answer).toMatchObject({
      blamed: {
        function: 'Stock.reserve',
        message: expect.stringMatching(/^TypeError: Cannot read/),
        why: expect.stringContaining('root cause'),
      },
      candidates: [{ owners: ['@acme/stock'], rules: [{ path: 'CODEOWNERS', line: 2 }] }],
      commits: [{ subject: 'Start' }],
      later_commits: [{ subject: 'Explain items' }],
    });
  });

  test('a group is routed by its first member', async () => {
    const answer = await route(crashOf('await Promise.any([place(), (async () => priceOf())()])'));
    expect(placeOf(answer)).toBe(RESERVE);
    expect(answer.frames.some(({ location }) => location?.repo === 'kit')).toBe(true);
  });

  test('a package leads to the repository that publishes it, and an outside one to its caller', async () => {
    const trace = crashOf('priceOf()');
    expect(placeOf(await route(trace))).toBe('routed kit//packages/money/src/cents.ts::toCents:?');
    expect(placeOf(await route(trace.replaceAll('@acme/money', 'left-pad')))).toBe(
      'routed orders//src/orders.ts::priceOf:?',
    );
  });

  test.each([
    ['C:\\new\\Program Files (x86)\\src\\stock.ts', 8],
    ['file:///C:/my%20app/src/stock.ts', 8],
    ['webpack://shop/./src/stock.ts?3f2a', 8],
    ['webpack-internal:///(rsc)/./src/stock.ts', 8],
    ['/var/task/dist/src/stock.cjs', '?'],
    ['/app/dist/main.js', '?'],
  ])('%s', async (file, line) => {
    expect(placeOf(await route(`Error: no\n    at async Stock.reserve [as hold] (${file}:8:5)`))).toBe(
      RESERVE.replace('?', line),
    );
  });

  test('twins are both listed, until another frame or the caller tells them apart', async () => {
    const trace = 'Error: down\n    at probe (/app/src/health.js:2:9)';
    expect(placeOf(await route(trace))).toBe('ambiguous app//src/health.js::probe:2 orders//src/health.js::probe:2');
    expect(placeOf(await route(trace, { repo: 'app' }))).toBe('routed app//src/health.js::probe:2');
    expect(placeOf(await route(`${trace}\n    at place (/app/dist/orders.js:5:1)`))).toBe(
      'routed orders//src/health.js::probe:2',
    );
  });

  test('a namesake alone routes nothing', async () => {
    expect((await route('Error: no\n    at other (/app/dist/orders.js:5:1)')).verdict).toBe('uncertain');
    expect((await route('Error: no\n    at place (/app/dist/main.js:5:1)')).verdict).toBe('uncertain');
    expect(await text('route_incident', { trace: 'Error: no\n    at run (/app/jobs.js:5:1)' })).toContain(
      'No frame of this Node trace fits',
    );
  });
});

describe('Python', () => {
  const RATE = 'routed billing//billing/rates.py::rate_of:5';

  test.each([
    ['cause', RATE, "KeyError: 'USD'"],
    ['group', RATE, "KeyError: 'USD'"],
    ['pytest-long', RATE, "KeyError: 'USD'"],
    ['pytest-short', RATE, "KeyError: 'USD'"],
    ['handled', 'routed billing//billing/invoice.py::Invoice.label:18', 'AttributeError'],
    ['runtime', 'routed billing//billing/invoice.py::parse:22', 'json.decoder.JSONDecodeError'],
  ])('%s', async (name, place, message) => {
    const answer = await route(recorded(name));
    expect(placeOf(answer)).toBe(place);
    expect(answer.blamed.message).toContain(message);
  });

  test.each(['/opt/venv/lib/python3.12/site-packages', 'C:\\new\\Lib\\site-packages'])(
    'installed in %s',
    async (folder) => {
      expect(placeOf(await route(recorded('cause').replaceAll('/srv/app', folder)))).toBe(RATE);
    },
  );

  test('a hidden file is not routed to', async () => {
    const answer = await route(recorded('cause'), {}, { access: accessAt('code', 'rates.py') });
    expect(placeOf(answer)).toBe('routed billing//billing/invoice.py::Invoice.total:10');
    expect(answer.blamed.why).toContain('The fault may lie deeper');
  });
});

const eachLine = (change) => (trace) => trace.trimEnd().split('\n').map(change).join('\n');
test.each([
  ['CRLF', (trace) => `\uFEFF${trace.replaceAll('\n', '\r\n')}`],
  ['a log prefix', eachLine((line) => `web-1  | 2024-05-01T12:30:45Z [ERROR] at 12:30:45 ${line}`)],
  ['colours', eachLine((line) => `\u001B[31m${line}\u001B[39m`)],
  ['a JSON field', (stack) => `12:30 ${JSON.stringify({ level: 50, error: { stack } })}`],
  ['indented JSON', (stack) => JSON.stringify({ stack }, null, 2)],
  ['JSON within JSON', (stack) => JSON.stringify({ message: JSON.stringify({ stack }) })],
  ['a JSON object for each line', eachLine((line) => JSON.stringify({ log: `${line}\n`, stream: 'stderr' }))],
  ['JSON lines without their ends', eachLine((message) => JSON.stringify({ message, level: 'info' }))],
  ['syslog', (trace) => trace.replaceAll('\n', '#012')],
])('a trace with %s is read like the plain one', async (_, logged) => {
  for (const trace of [crashOf('await checkOut()'), recorded('cause'), recorded('group'), recorded('handled')]) {
    const [plain, answer] = [await route(trace), await route(logged(trace))];
    expect([answer.candidates, answer.frames, answer.blamed]).toEqual([plain.candidates, plain.frames, plain.blamed]);
  }
});

test('text without a frame is refused in one line', async () => {
  await expect(route('It broke at 12:30:45')).rejects.toThrow('trace: it holds no stack frame of Node or Python');
});

test('lines and files that moved since the deploy are found again', async () => {
  billing.commit('Shift', { 'billing/rates.py': `import os\n\n\n${BILLING['billing/rates.py']}` });
  const shifted = await route(recorded('cause'));
  expect(placeOf(shifted)).toBe('routed billing//billing/rates.py::rate_of:8');
  expect(shifted.candidates[0].reasons).toContain('the quoted line has moved from 5 to 8');
  billing.commit('Rename', { 'billing/rates.py': null, 'billing/exchange.py': BILLING['billing/rates.py'] });
  expect(placeOf(await route(recorded('cause')))).toBe('routed billing//billing/exchange.py::rate_of:5');
});
