import fc from 'fast-check';
import satisfies from 'semver/functions/satisfies.js';
import { describe, expect, test } from 'vitest';
import { createClient } from '../client/index.ts';
import { parseAddress } from '../contracts/address.ts';
import { textOfBytes, withPlainEnds } from '../contracts/text.ts';
import { partsOf, pathsOf } from '../graph/access/diff.ts';
import { FileText } from '../graph/change/file-text.ts';
import { callsOn } from '../graph/change/signatures.ts';
import { splitUrl } from '../graph/contacts/endpoints/calls.ts';
import { matchTopic } from '../graph/contacts/topics/patterns.ts';
import { codeTextOf } from '../languages/code-text.ts';
import { templateSyntax } from '../languages/contacts/http/dotnet/templates.ts';
import { angleSyntax, braceSyntax, colonSyntax, regexSyntax } from '../languages/contacts/http/paths.ts';
import { patternSyntax } from '../languages/contacts/http/spring/annotations.ts';
import { isBuiltByDefault } from '../languages/go/constraints.ts';
import { areDisjoint, rangeOf } from '../languages/requirements/ranges.ts';
import { loadTraceReaders, readTrace } from '../languages/traces/read.ts';
import { blocksOf } from '../languages/typescript/components/blocks.ts';
import { svelteMarkup, vueMarkup } from '../languages/typescript/components/markup.ts';
import { parseFile } from '../services/parser/parse-file.ts';
import { PARSER_SAMPLES, SOURCE_SAMPLES } from './testing/parser-samples.ts';
import { damaged, saved, untidied, withoutPlaces } from './testing/rewriting.ts';

const pick = fc.constantFrom;
/** What the engine says of a slip in the code. A reader's own refusal is in other words. */
const SLIP = /Cannot read prop|is not (?:a function|iterable)|Cannot destructure|Invalid (?:regular|array)|call stack/;

const check = (values, property, numRuns = 40) =>
  fc.assert(
    fc.asyncProperty(values, async (value) => void (await property(value))),
    { seed: 5, numRuns },
  );

async function expectNoSlip(read) {
  const outcome = await Promise.resolve().then(read).catch(String);
  expect(JSON.stringify(withoutPlaces(outcome))).not.toMatch(SLIP);
}

describe.each(Object.entries(PARSER_SAMPLES))('%s', (_, { read, text, says, places, ...rules }) => {
  test('reads alike however it is saved', async () => {
    const clean = withoutPlaces(await read(text), places);
    expect(JSON.stringify(clean)).toContain(says);
    await check(saved(untidied(text, rules)), async (bytes) =>
      expect(withoutPlaces(await read(withPlainEnds(textOfBytes(bytes))), places)).toEqual(clean),
    );
  });

  test('is read or refused when damaged', () => check(damaged(text), (each) => expectNoSlip(() => read(each))));
});

test.each(['go.mod', 'setup.cfg', 'Cargo.toml'])('%s reads alike with Windows separators', async (name) => {
  const { read, text } = PARSER_SAMPLES[name];
  const typed = text.replace(/(?<=\.\.|vendor)\//g, name === 'Cargo.toml' ? '\\\\' : '\\');
  expect(typed).not.toBe(text);
  expect(await read(typed)).toEqual(await read(text));
});

describe.each(Object.entries(SOURCE_SAMPLES))('%s', (path, text) => {
  const parse = (content) => parseFile({ path, bytes: Buffer.from(content) });
  const outline = ({ symbols, problem }) => ({ problem, symbols: symbols.map(({ type, name }) => `${type} ${name}`) });

  test('has the same symbols however it is saved', async () => {
    const clean = outline(await parse(text));
    expect(clean).toEqual({ symbols: expect.arrayContaining([expect.stringMatching(/ total$/)]) });
    await check(saved(untidied(text)), async (bytes) => expect(outline(await parse(bytes))).toEqual(clean), 15);
  });

  test('has only symbols within its lines when damaged', () =>
    check(damaged(text), async (each) => {
      const { problem = '', symbols, lineCount } = await parse(each);
      expect(problem).not.toMatch(/parser failed/);
      const shapeOf = (view) => view.replace(/[^\n]/g, ' ');
      expect(shapeOf(codeTextOf(each, path).bare)).toBe(shapeOf(each));
      expect(symbols.filter(({ start, end }) => !(start >= 1 && start <= end && end <= lineCount))).toEqual([]);
    }));
});

const TRACES = {
  Node: (file) => `TypeError: no\n    at total (${file}.ts:3:9)\n    at ${file}.ts:7:1\n`,
  Vitest: (file) => `AssertionError: no\n ❯ total ${file}.ts:3:9\n ❯ ${file}.ts:7:1\n`,
  Python: (file) =>
    `Traceback (most recent call last):\n  File "${file}.py", line 7, in <module>\n    total()\n` +
    `  File "${file}.py", line 3, in total\n    raise Stop\nStop\n`,
  pytest: (file) =>
    `${file}.py:7: in test\n    total()\n${file}.py:3: in total\n    1 / 0\nE   ZeroDivisionError: no\n`,
  Go: (file) =>
    `panic: no\ngoroutine 1 [running]:\nmain.total(0x1)\n\t${file}.go:3 +0x1d\nmain.main()\n\t${file}.go:7 +0x2\n`,
  Rust: (file) =>
    `thread 'main' panicked at ${file}.rs:3:9:\nno\nstack backtrace:\n   0: shop::total\n      at ${file}.rs:3:9\n` +
    `   1: shop::main\n      at ${file}.rs:7:1\n`,
  '.NET': (file) =>
    `System.Exception: no\n   at Cart.total() in ${file}.cs:line 3\n   at Till.Run() in ${file}.cs:line 7\n`,
  Java: () => 'java.lang.Error: no\n\tat shop.Cart.total(Cart.java:3)\n\tat shop.Cart.run(Cart.java:7)\n',
};
const FILES = ['/app/cart', 'src\\cart', 'C:\\app\\cart', 'c:/app/cart', 'D:\\Program Files (x86)\\new tools\\cart'];

describe.each(Object.entries(TRACES))('a trace of %s', async (name, traceIn) => {
  const readers = await loadTraceReaders();
  const failuresIn = (text) => readTrace(text, readers)?.failures;

  test.each(FILES)('reads alike however it is pasted, with the path %s', async (file) => {
    const clean = failuresIn(traceIn(file));
    const inFile = name === 'Java' ? 'shop/Cart.java' : expect.toSatisfy((each) => each.replace(/\.\w+$/, '') === file);
    expect(clean).toMatchObject([
      {
        frames: [
          { file: inFile, line: 3, function: expect.stringMatching(/total$/) },
          { file: inFile, line: 7 },
        ],
      },
    ]);
    await check(saved(untidied(traceIn(file))), (bytes) => expect(failuresIn(textOfBytes(bytes))).toEqual(clean), 10);
  });

  test('gives only lines that it names when damaged', () =>
    check(damaged(traceIn(FILES[2])), (text) => {
      for (const { line } of (failuresIn(text) ?? []).flatMap(({ frames }) => frames)) expect(text).toContain(line);
    }));
});

test.each([
  [colonSyntax, (name) => `:${name}`],
  [colonSyntax, (name) => `:${name}(\\d+)`],
  [angleSyntax, (name) => `<int:${name}>`],
  [braceSyntax, (name) => `{${name}:int}`],
  [regexSyntax, (name) => `(?P<${name}>[^/]+)`],
  [patternSyntax, (name) => `{${name}:[a-z]+}`],
  [templateSyntax, (name) => `{${name}:min(1)}`],
])('a route that is written for %o is read back', async (syntax, parameter) => {
  const parts = fc.array(fc.tuple(pick('carts', 'id', 'v2'), fc.boolean()), { minLength: 1, maxLength: 5 });
  const pathWith = (each, write) => each.map(([name, varies]) => `/${varies ? write(name) : name}`).join('');
  await check(parts, (each) =>
    expect(syntax(pathWith(each, parameter))).toEqual([pathWith(each, (name) => `{${name}}`)]),
  );
  await check(damaged(`/a/${parameter('id')}/${parameter('b')}?`), (text) => expectNoSlip(() => syntax(text)));
});

test('a route with very many optional parts gives its first few paths', () => {
  const paths = colonSyntax(`/a${'/:b?'.repeat(45)}`);
  expect([paths.length, paths[0]]).toEqual([16, '/a']);
});

test('a Go build constraint means what the same expression means in JavaScript', () => {
  const { expression } = fc.letrec((inner) => ({
    expression: fc.oneof(
      { maxDepth: 3 },
      pick(['linux', true], ['cgo', true], ['windows', false], ['tools', false]),
      inner('expression').map(([text, value]) => [`!(${text})`, !value]),
      fc
        .tuple(inner('expression'), inner('expression'), inner('expression'))
        .map(([a, b, c]) => [`(${a[0]} || ${b[0]}&&${c[0]})`, a[1] || (b[1] && c[1])]),
    ),
  }));
  return check(expression, ([text, value]) => expect(isBuiltByDefault(text)).toBe(value), 200);
});

test('a range holds each version that semver allows', () => {
  const numbers = (minLength) => fc.array(fc.nat(2), { minLength, maxLength: 3 }).map((each) => each.join('.'));
  const bound = fc.tuple(pick('', '^', '~', '>=', '<', '<= '), numbers(1)).map((each) => each.join(''));
  const range = fc.array(bound, { minLength: 1, maxLength: 2 }).map((each) => each.join(' || '));
  return check(
    fc.tuple(range, numbers(3)),
    ([text, version]) => {
      const isHeld = !areDisjoint(rangeOf(text), rangeOf(version));
      // The gap between two alternatives is not kept.
      if (!isHeld || !text.includes('||')) expect(isHeld).toBe(satisfies(version, text));
    },
    400,
  );
});

test('an address that is accepted reads the same once rebuilt', () => {
  const urls = ['HTTPS://Example.com:443/shop/till.git/', 'git@example.com:shop/till', 'ssh://git@[::1]:2/a%20b'];
  return check(
    fc.oneof(...urls.map(damaged)),
    (text) => {
      let address;
      try {
        address = parseAddress(text);
      } catch (error) {
        return expect(error.code).toBe('invalid_input');
      }
      return expect(parseAddress(address.url)).toEqual(address);
    },
    300,
  );
});

test("the paths of git's diff are read back, however it quotes them", () => {
  const path = fc.string({ unit: pick(...'ab /"\\é\t'), minLength: 1 });
  const octal = (letter) => [...Buffer.from(letter)].map((byte) => `\\${byte.toString(8)}`).join('');
  const quoted = (name) => (/["\\é\t]/.test(name) ? JSON.stringify(name).replaceAll('é', octal) : name);
  const part = (name) => `diff --git ${quoted(`a/${name}`)} ${quoted(`b/${name}`)}\n@@ -1 +1 @@\n-diff --git a b\n+\n`;
  return check(fc.array(path, { minLength: 1 }), (paths) =>
    expect(partsOf(paths.map(part).join('')).flatMap(pathsOf)).toEqual(paths),
  );
});

test.each([
  ['nats', '>', '(?:\\.\\w)+'],
  ['amqp-route', '#', '(?:\\.\\w)*'],
])('a subscription of %s receives what its regular expression matches', (channel, many, expression) => {
  const words = (...choices) => fc.array(pick(...choices), { minLength: 1, maxLength: 4 });
  const partOf = (word) => ({ '*': '\\.\\w', [many]: expression })[word] ?? `\\.${word}`;
  return check(
    fc.tuple(words('a', 'b', '*', many), words('a', 'b')),
    ([pattern, name]) => {
      const isReceived = new RegExp(`^${pattern.map(partOf).join('')}$`).test(`.${name.join('.')}`);
      expect(matchTopic(channel, pattern.join('.'), name.join('.'))).toBe(isReceived ? 'certain' : undefined);
    },
    200,
  );
});

test.each(['a.ts', 'a.py'])("a call's arguments in %s are counted, whatever they hold", (path) => {
  const argument = pick('a', '"x, )"', "'('", 'g(1, 2)', '[1, [2, 3]]', '{ "a": 1, "b": 2 }');
  return check(fc.tuple(fc.array(argument, { maxLength: 5 }), pick(',', ', ', ' ,\n\n  ')), ([items, comma]) =>
    expect(callsOn(new FileText(path, `total(${items.join(comma)})\n`), 1, ['total'])).toMatchObject([
      { count: items.length },
    ]),
  );
});

test("a request's URL has the host and path that the URL Standard gives it", () =>
  check(fc.webUrl({ authoritySettings: { withIPv4: true, withPort: true } }), (written) => {
    const { hostname, pathname, href } = new URL(written);
    expect(splitUrl(href)).toEqual({ base: { kind: 'host', host: hostname }, path: pathname });
  }));

test('live events are read back wherever their stream is cut', () => {
  const events = fc.array(fc.record({ repo: fc.string({ unit: pick('a', 'é', '😀', '\n', 'data:') }) }));
  return check(fc.tuple(events, fc.integer({ min: 1, max: 40 })), async ([sent, size]) => {
    const bytes = Buffer.from(sent.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
    const start = (stream) => {
      for (let at = 0; at < bytes.length; at += size) stream.enqueue(bytes.subarray(at, at + size));
      stream.close();
    };
    const headers = { 'content-type': 'text/event-stream' };
    const fetch = async () => new Response(new ReadableStream({ start }), { headers });
    const received = [];
    for await (const event of createClient({ url: 'http://127.0.0.1', token: '', fetch }).events())
      received.push(event);
    expect(received).toEqual(sent);
  });
});

test.each([
  [
    'Vue',
    vueMarkup,
    ['{{ @ }}', '<p :title="a > @"></p>', `<p v-if='@("</template>")'/>`, '<template #a>{{@}}</template>'],
  ],
  ['Svelte', svelteMarkup, ['{@}', '<p title={a > @}></p>', '{#if b("}", @)}{/if}', '<p on:click={() => { @; }} />']],
])('the markup of %s uses the names in its code, and none in its text', (_, read, code) => {
  const text = ['@', '<p title="@">', '<!-- {{ @ }} -->', "it's @", '\n'];
  return check(fc.array(pick(...code, ...text)), (parts) => {
    const body = parts.map((part, index) => part.replace('@', `name${index}`)).join(' ');
    const file = `<script>let name;</script>\n<template>${body}</template>`;
    const used = read(file, blocksOf(file)).expressions.flatMap((each) => each.code.match(/name\d+/g) ?? []);
    expect(used).toEqual(parts.flatMap((part, index) => (code.includes(part) ? `name${index}` : [])));
  });
});
