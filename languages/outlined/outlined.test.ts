import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { outlinedLanguageFor } from '../registry.ts';
import { LinkedFiles, linkFiles } from '../testing/link.ts';

async function read(path, text) {
  const linked = await linkFiles({ [path]: text });
  return {
    extraction: linked.extractions.get(path)!,
    rows: linked.symbols.map(
      ({ type, qualifiedName, start, end, role, exported }) =>
        `${start}-${end} ${type} ${qualifiedName}${role ? ` ${role}` : ''}${exported ? '' : ' (hidden)'}`,
    ),
    calls: linked.unresolved
      .filter(({ kind }) => kind === 'call')
      .map(({ from, name }) => `${from.split('::')[1] ?? ''}>${name}`),
  };
}

async function importsOf(files) {
  const linked = await linkFiles(files);
  expect(linked.edges.filter(({ type }) => type !== 'IMPORTS')).toEqual([]);
  const unresolved = linked.unresolved.filter(({ kind }) => kind === 'import');
  return [
    ...linked.edges.map(({ to }) => to.replace(/^.*?(?=\w+:[^:])/, '')),
    ...unresolved.map(({ name }) => `? ${name}`),
  ];
}

describe('C and C++', () => {
  test('reads through macros and conditionals', async () => {
    const { rows, calls, extraction } = await read(
      'a.c',
      `#ifndef GUARD
#define GUARD
#define TWICE(x) /* twice */ \\
  add(x, x)
/** Opens it. */
API int open_it(void);
typedef struct {
  COMMON_FIELDS
  int (*close)(int);
} handle;
#if 0
not code {
#endif
static int CALLBACK helper(int a) {
#ifdef WIN32
  if (a) {
#else
  if (!a) {
#endif
    h->close(a);
  }
}
int open_it(void) { return helper(1); }
TEST_IMPL(opens) { open_it(); }
#endif
`,
    );
    expect(rows).toEqual([
      '3-4 Function TWICE',
      '7-10 Class handle',
      '9-9 Property handle.close',
      '14-22 Function helper (hidden)',
      '23-23 Function open_it',
      '24-24 Function opens test (hidden)',
    ]);
    expect(calls).toEqual(expect.arrayContaining(['TWICE>add', 'helper>close', 'open_it>helper', 'opens>open_it']));
    expect(extraction.symbols.find(({ name }) => name === 'open_it')).toMatchObject({
      signature: 'int open_it(void)',
      doc: 'Opens it.',
    });
    expect(extraction.problem).toBeUndefined();
  });

  test('gives an out-of-line method its class, and leaves namespaces out', async () => {
    const { rows, calls } = await read(
      'a.h',
      `namespace shop {
class API Cart final : public Base {
 public:
  Cart();
  bool operator==(const Cart&) const;
 private:
  void Lock() REQUIRES(mutex_);
  int size_ GUARDED_BY(mutex_);
};
Cart::Cart() : size_(0) { Guard guard(1); }
template <typename T>
T& shop::Box<T>::Get() { return *new Item<T>(util::make<T>()); }
}
TEST_F(CartTest, Adds) {}
TEST_CASE("sums up", "[cart]") {}
`,
    );
    expect(rows).toEqual([
      '2-9 Class Cart',
      '5-5 Method Cart.operator==',
      '7-7 Method Cart.Lock (hidden)',
      '8-8 Property Cart.size_ (hidden)',
      '10-10 Method Cart.Cart constructor',
      '11-12 Method Box.Get',
      '14-14 Function CartTest.Adds test (hidden)',
      '15-15 Function sums up test (hidden)',
    ]);
    expect(calls).toEqual(expect.arrayContaining(['Cart.Cart>Guard', 'Box.Get>Item', 'Box.Get>make']));
  });

  test('tells a namespace from a class by what the file shows of it', async () => {
    const { rows } = await read(
      'a.cpp',
      `using namespace Shop;
int ns::f() { return 1; }
int Shop::open() { return 1; }
int ns::inner::limit = 1;
int Cart::sum() { return 1; }
void queue::push() {}
queue::~queue() {}
int ns::list::size() const { return 1; }
void heap::pop() { this->sift(); }
template <class T> void box<T>::clear() {}
void ring::add() {}
void stack::add() {}
namespace net { void peer::close() {} void detail::log() {} }
void cell::swap(cell& other) {}
`,
    );
    expect(rows.map((row) => row.replace(/^\S+ /, ''))).toEqual([
      'Function f',
      'Function open',
      'Variable limit',
      'Method Cart.sum',
      'Method queue.push',
      'Method queue.~queue',
      'Method list.size',
      'Method heap.pop',
      'Method box.clear',
      'Method ring.add',
      'Method stack.add',
      'Method peer.close',
      'Function log',
      'Method cell.swap',
    ]);
  });

  test.each(['a.c', 'a.cpp'])('defines the constants of an enum in %s', async (path) => {
    const { rows } = await read(
      path,
      `enum colour { RED, GREEN = 2 };
typedef enum { ON } state;
enum { LIMIT = 8 };
enum { IDLE } mode;
void run(void) { enum { LOCAL }; }
`,
    );
    expect(rows.map((row) => row.replace(/^\S+ /, ''))).toEqual([
      'Type colour',
      'Property colour.RED',
      'Property colour.GREEN',
      'Type state',
      'Property state.ON',
      'Variable LIMIT',
      'Variable mode',
      'Variable IDLE',
      'Function run',
    ]);
  });

  test('links an include only where it is certain', async () => {
    const includes = ['"near.h"', '<lib/api.h>', '"twin.h"', '"far.h"', '<time.h>', '"config.h"', 'HEADER'];
    expect(
      await importsOf({
        'src/a.c': includes.map((each) => `#include ${each}\n`).join(''),
        ...Object.fromEntries(
          [
            'src/near.h',
            'other/near.h',
            'include/lib/api.h',
            'a/include/twin.h',
            'b/include/twin.h',
            'tools/far.h',
            'include/time.h',
          ].map((path) => [path, '']),
        ),
      }),
    ).toEqual(['src/near.h', 'include/lib/api.h', 'c:time.h', '? twin.h', '? far.h', '? config.h', '? HEADER']);
  });
});

test('the text tells a C++ header and a script without an extension', () => {
  const nameOf = (path, text) => outlinedLanguageFor(path, text)?.name;
  expect(nameOf('a.h', '/* a class of its own */\nstruct a { int class; };')).toBe('c');
  expect(nameOf('a.h', 'class API A {\n};')).toBe('cpp');
  expect(nameOf('bin/run', '#!/usr/bin/env bash\n')).toBe('shell');
  expect(nameOf('bin/run', '#!/usr/bin/env fish\n')).toBeUndefined();
  expect(nameOf('LICENSE', 'MIT')).toBeUndefined();
});

test('Ruby', async () => {
  const { rows, calls, extraction } = await read(
    'a.rb',
    `module Shop
  # A cart.
  # @memory:feature:checkout
  class Cart < Base
    LIMIT = 3
    attr_reader :items
    def self.open = new
    def open(by)
      total = by
      refresh
      Item.new(total).save!
    end
    class << self
      def all; end
    end
    private
    def refresh; end
  end
end
it "opens" do
  Cart.open
end
`,
  );
  expect(rows).toEqual([
    '4-18 Class Cart',
    '5-5 Property Cart.LIMIT',
    '6-6 Property Cart.items',
    '7-7 Method Cart.open',
    '8-12 Method Cart.open~2',
    '14-14 Method Cart.all',
    '17-17 Method Cart.refresh (hidden)',
    '20-22 Function opens test (hidden)',
  ]);
  expect(calls.filter((call) => call.startsWith('Cart.open~2')).sort()).toEqual(
    ['Item', 'new', 'refresh', 'save!'].map((name) => `Cart.open~2>${name}`),
  );
  expect(extraction.symbols[0]).toMatchObject({
    doc: 'A cart.',
    signature: 'class Cart < Base',
    marks: { anchors: [{ text: 'checkout' }] },
  });
  expect(
    await importsOf({
      'test/a.rb': `require_relative '../b'\nrequire 'shop/cart'\nrequire 'json/add'\nrequire 'logger'\nrequire name`,
      'b.rb': '',
      'lib/shop/cart.rb': '',
      'lib/shop/logger.rb': '',
    }),
  ).toEqual(['b.rb', 'lib/shop/cart.rb', 'ruby:json', '? logger', '? name']);
});

test('PHP', async () => {
  const { rows, calls, extraction } = await read(
    'a.php',
    `<?php
namespace Shop;
class CartTest {
    private int $size = 0;
    /** @deprecated Use add. */
    public function __construct() { $this->size(); new \\Shop\\Item(); Log::info(); }
    public function testAdds() {}
}
function total() {}
`,
  );
  expect(rows).toEqual([
    '3-8 Class CartTest',
    '4-4 Property CartTest.size (hidden)',
    '6-6 Method CartTest.__construct constructor',
    '7-7 Method CartTest.testAdds test',
    '9-9 Function total',
  ]);
  expect(calls).toEqual(['size', 'Item', 'info'].map((name) => `CartTest.__construct>${name}`));
  expect(extraction.symbols[2]!.marks).toEqual({ deprecated: 'Use add.' });
  expect(
    await importsOf({
      'a.php': `<?php namespace App; use App\\Models\\{User, Gone}; use Psr\\Log\\User as U; require __DIR__ . '/b.php';`,
      'b.php': '',
      'app/Models/User.php': '<?php namespace App\\Models; class User {}',
      'app/Admin/User.php': '<?php namespace App\\Admin; class User {}',
    }),
  ).toEqual(['app/Models/User.php', 'php:Psr\\Log', 'b.php', '? App\\Models\\Gone']);
});

test('Kotlin', async () => {
  const { rows, calls } = await read(
    'a.kt',
    `package shop
class Cart
private constructor(val owner: String, size: Int) {
  companion object {
    fun open() = Cart("a", 1)
  }
  @Test fun \`adds up\`() {
    val local = items.sumOf { it.price() }
  }
}
interface Priced
private fun String.shout() {}
`,
  );
  expect(rows).toEqual([
    '2-10 Class Cart',
    '3-3 Property Cart.owner',
    '5-5 Method Cart.open',
    '7-9 Method Cart.adds up test',
    '11-11 Interface Priced',
    '12-12 Function shout (hidden)',
  ]);
  expect(calls).toEqual(['Cart.open>Cart', 'Cart.adds up>sumOf', 'Cart.adds up>price']);
  expect(
    await importsOf({
      'a.kt': 'package shop\nimport shop.pay.Card.Kind\nimport shop.pay.charge\nimport okio.Buffer\n',
      'pay/Card.kt': 'package shop.pay\nclass Card\n',
    }),
  ).toEqual(['pay/Card.kt', 'kotlin:okio', '? shop.pay.charge']);
});

test.each(['a.c', 'a.cpp'])('in %s, a macro without a value ends with its line', async (path) => {
  const text = '#define QUIET // why\n#include "a.h"\n#define LOG(x) \t\nint open_it(void);\n#define ON \nint size;\n';
  expect(await importsOf({ [path]: text, 'a.h': '' })).toEqual(['a.h']);
  expect((await read(path, text)).rows).toEqual(['3-3 Function LOG', '4-4 Function open_it', '6-6 Variable size']);
});

test('in Kotlin, a factory is not its type, and an annotation is no modifier', async () => {
  const text = 'interface Cart {\n  fun add()\n}\n@Suppress("internal")\nfun Cart(): Cart = open()\n';
  expect((await read('a.kt', text)).rows).toEqual(['1-3 Interface Cart', '2-2 Method Cart.add', '4-5 Function Cart~2']);
});

test('in Kotlin, a banner or many annotations may follow a class without a body', async () => {
  const text = `class Cart\n${'/'.repeat(120)}\n${'@Keep(1) '.repeat(40)}\nfun open() {}\n`;
  expect((await read('a.kt', text)).rows).toEqual(['1-1 Class Cart', expect.stringMatching(/-4 Function open$/)]);
});

test('in Ruby, a method is hidden by its name too, and is a test only in a test case', async () => {
  const { rows } = await read(
    'a.rb',
    'class Pool\n  def test_link; end\n  private :test_link\nend\nclass Links < Minitest::Test\n  def test_up; end\nend\n',
  );
  expect(rows).toEqual([
    '1-4 Class Pool',
    '2-2 Method Pool.test_link (hidden)',
    '5-7 Class Links',
    '6-6 Method Links.test_up test',
  ]);
});

test('Bash', async () => {
  const { rows, calls } = await read('bin/run', '#!/bin/sh\nLIMIT=3\nstep() {\n  local N=1\n  log "$N"\n}\nstep\n');
  expect(rows).toEqual(['2-2 Variable LIMIT', '3-6 Function step']);
  expect(calls).toEqual(['step>log', '>step']);
  expect(
    await importsOf({
      'bin/run.sh': [
        'HERE="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"',
        'source "$HERE/../lib/a.sh"',
        '. "$(dirname "$0")/b.sh"',
        '. ./lib/c.sh',
        '. "$ROOT/lib/c.sh"',
      ].join('\n'),
      'lib/a.sh': '',
      'bin/b.sh': '',
      'lib/c.sh': '',
    }),
  ).toEqual(['lib/a.sh', 'bin/b.sh', 'lib/c.sh', '? $ROOT/lib/c.sh']);
});

test('an update equals a fresh index', async () => {
  const versions = {
    'src/a.c': ['#include "x.h"\n', '#include <lib/x.h>\n'],
    'src/x.h': [''],
    'include/lib/x.h': [''],
    'include/x.h': [''],
    'a.php': ['<?php namespace App; use App\\One\\User;'],
    'one/User.php': ['<?php namespace App\\One; class User {}', '<?php namespace App\\Two; class User {}'],
    'two/User.php': ['<?php namespace App\\One; class User {}', '<?php '],
  };
  const state = fc.record(
    Object.fromEntries(Object.entries(versions).map(([path, texts]) => [path, fc.constantFrom(...texts)])),
    { requiredKeys: [] },
  );
  await fc.assert(
    fc.asyncProperty(fc.array(state, { minLength: 2, maxLength: 4 }), async (states) => {
      const updated = new LinkedFiles();
      for (const files of states) await updated.update(files);
      expect(updated.links).toEqual((await linkFiles(states.at(-1)!)).links);
    }),
    { seed: 9, numRuns: 60 },
  );
});
