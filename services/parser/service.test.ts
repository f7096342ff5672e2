import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { createInProcessBus } from '../../adapters/in-process/bus.ts';
import type { ParsedFile } from '../../contracts/parsing.ts';
import { bytesOf } from '../../graph/file-content.ts';
import { decodeFacts } from '../../languages/facts/encoding.ts';
import { markdownSummary } from './markdown.ts';
import { parseFile } from './parse-file.ts';
import { ParserPool } from './pool.ts';
import { startParser } from './service.ts';

const job = (path: string, content: string | Uint8Array) => ({ path, bytes: Buffer.from(content) });
const parse = async (path: string, content: string | Uint8Array) => (await parseFile(job(path, content))) as ParsedFile;
const names = (result: unknown) => (result as ParsedFile).symbols.map(({ name }) => name);

const CLEAN = '# note\ndef café():\n    return 1\n';

test.each([
  ['a byte order mark', Buffer.from(`\uFEFF${CLEAN}`)],
  ['CRLF', Buffer.from(CLEAN.replaceAll('\n', '\r\n'))],
  ['lone CR', Buffer.from(CLEAN.replaceAll('\n', '\r'))],
  ['UTF-16LE', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
])('%s gives the result of the clean file', async (_, bytes) => {
  const clean = await parse('a.py', CLEAN);
  expect([names(clean), clean.lineCount]).toEqual([['café'], 3]);
  const decoded = (result: ParsedFile) => ({ ...result, facts: decodeFacts(result.facts!) });
  expect(decoded(await parse('a.py', bytes))).toEqual(decoded(clean));
});

test.each(['# -*- coding: latin-1 -*-', '#!/usr/bin/env python\n# vim: set fileencoding=cp1252 :'])(
  'follows %j',
  async (line) => {
    const result = await parse('a.py', Buffer.from(`${line}\ndef café_fn(): pass\n`, 'latin1'));
    expect([names(result), result.problem]).toEqual([['café_fn'], undefined]);
  },
);

test('a byte order mark overrules a coding line, so a stored text is read again as it was', async () => {
  const text = '# coding: latin-1\ndef café_fn(): pass\n';
  for (const bytes of [bytesOf(text), Buffer.from(`\uFEFF${text}`, 'utf16le')])
    expect((await parse('a.py', bytes)).text).toBe(text);
});

test('bytes that are not UTF-8 are reported, and cut no name short', async () => {
  const result = await parse('a.py', Buffer.from('\ndef café_fn(): pass\n', 'latin1'));
  expect(names(result)).toEqual(['cafʔ_fn']);
  expect(result.problem).toMatch(/^line 2: not valid UTF-8/);
  expect((await parse('a.py', '# coding: klingon\n')).problem).toMatch(/unknown encoding "klingon"/);
});

test('skips binary and minified files, but not code with a long line of data', async () => {
  const utf32 = Buffer.from(Uint32Array.from('\uFEFFlet a = 1;', (letter) => letter.codePointAt(0)!).buffer);
  const wide = [Buffer.from('let a = 1;', 'utf16le'), utf32, Buffer.from(utf32).swap32()];
  for (const bytes of [Uint8Array.of(0x47, 0, 0xff, 1), ...wide])
    expect(await parse('a.ts', bytes)).toEqual({ skipped: 'binary, or not saved as UTF-8' });
  expect(await parse('a.js', 'function a(b){return b+1}var c=a(2);'.repeat(200))).toEqual({
    skipped: 'minified output',
  });
  expect(names(await parse('a.js', `const data = [${'1,'.repeat(9000)}];\nfunction f() {}\n`))).toEqual(['data', 'f']);
});

test('masks before it extracts', async () => {
  const result = await parse('a.ts', `export function open(password = 'hunter2') {}\n`);
  expect(names(result)).toEqual(['open']);
  expect(JSON.stringify(result) + Buffer.from(result.facts!)).not.toContain('hunter2');
});

test('reads a manifest, and reports a broken one', async () => {
  expect((await parse('package.json', '{"name": "shop"}')).manifest).toContain('shop');
  expect(await parse('package.json', '{"name": ')).toMatchObject({ text: '{"name": ', problem: expect.any(String) });
});

test.each([
  ['# Shop\n\n[![CI](a.svg)](b)\n\nSells **good** [things](x)\nonline.\n\nMore.', 'Shop: Sells good things online.'],
  ['---\ntitle: "Guide"\n---\n```sh\n# not a title\n\nrun\n```\nStart here.', 'Guide: Start here.'],
  ['Title\n=====\n- a list', 'Title'],
  ['', undefined],
])('sums up %j', (text, summary) => {
  expect(markdownSummary(text)).toBe(summary);
});

test('a file that crashes the parser costs that file alone', async () => {
  const bus = createInProcessBus();
  const parser = await startParser({ bus });
  onTestFinished(() => parser.close());
  const good = (name: string) => job('good.ts', `function ${name}() {}`);
  const deep = ['(', 'x=>', 'a?b:'].map((unit) => job('deep.ts', `const needle = ${unit.repeat(200_000)}1`));
  const [first, second] = await Promise.all([
    bus.request('parser.parse', [good('a'), ...deep, good('b')]),
    bus.request('parser.parse', [good('c')]),
  ]);
  expect([first[0], first[4], second[0]].map(names)).toEqual([['a'], ['b'], ['c']]);
  for (const result of first.slice(1, 4)) {
    expect(result).toMatchObject({ text: expect.stringContaining('needle'), problem: expect.stringMatching(/nest/) });
  }
});

test('a worker that never answers is given up', async () => {
  const pool = new ParserPool({ patienceMilliseconds: 1 });
  onTestFinished(() => pool.close());
  await expect(pool.parse([job('a.py', CLEAN)])).rejects.toThrow(
    /The parser process cannot run: process \d+ does not answer/,
  );
});

test.runIf(availableParallelism() > 1 && process.platform !== 'win32')('spare workers end with the burst', async () => {
  const workers = () =>
    execFileSync('ps', ['-A', '-ww', '-o', 'ppid=,args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => parseInt(line) === process.pid && line.includes('parser-worker')).length;
  const pool = new ParserPool({});
  onTestFinished(() => pool.close());
  const large = job('a.py', `${CLEAN}'''${`${' '.repeat(999)}\n`.repeat(2500)}'''`);
  const burst = Promise.all([pool.parse([large]), pool.parse([large])]);
  expect(workers()).toBeGreaterThan(1);
  await burst;
  await expect.poll(workers, { timeout: 20_000 }).toBe(1);
  expect((await Promise.all([pool.parse([large]), pool.parse([large])])).flat().map(names)).toEqual([
    ['café'],
    ['café'],
  ]);
});
