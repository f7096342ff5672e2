import { describe, expect, test } from 'vitest';
import { parseFile } from './parse-file.ts';

async function anchors(path, text) {
  const file = await parseFile({ path, bytes: Buffer.from(text) });
  return [{ ...file, qualifiedName: 'file' }, ...file.symbols].flatMap(({ qualifiedName, marks }) =>
    (marks?.anchors ?? []).map(({ kind, text, line, notes }) =>
      [`${qualifiedName} ${line} ${kind}:${text}`, notes].filter(Boolean).join(' | '),
    ),
  );
}

const CHECKOUT = `// === @memory:module:Shop ===
// All that sells.
import { a } from './a';

// @memory:feature:Checkout
// Takes the money.
// Then ships.
// @memory:connects:Billing, Stock control,

// No note, after a blank line.
export function pay() {
  // @memory:summary:Ratio: a === b
  const due = 1;
  function round() {}
}
class Cart {
  /**
   * Adds one.
   * @memory:feature:Cart
   * @param item what to add
   */
  add(item) {}
  size = 0; // @memory:feature:Size
  /* @memory:feature:Clear */ clear() {}
}
// @memory:feature:Last
`;
const CHECKOUT_ANCHORS = [
  'file 1 module:Shop | All that sells.',
  'file 26 feature:Last',
  'pay 5 feature:Checkout | Takes the money.\nThen ships.',
  'pay 8 connects:Billing',
  'pay 8 connects:Stock control',
  'pay 12 summary:Ratio: a === b',
  'Cart.add 19 feature:Cart',
  'Cart.size 23 feature:Size',
  'Cart.clear 24 feature:Clear',
];

describe('TypeScript', () => {
  test('anchors go to the next definition, or else the file, with their notes', async () => {
    expect(await anchors('a.ts', CHECKOUT)).toEqual(CHECKOUT_ANCHORS);
  });

  test('a byte order mark and CRLF change nothing', async () => {
    expect(await anchors('a.ts', `\uFEFF${CHECKOUT.replaceAll('\n', '\r\n')}`)).toEqual(CHECKOUT_ANCHORS);
  });

  test('a file that does not parse keeps them', async () => {
    const text = 'const s = "// @memory:feature:No";\ncall(1 2);\n// @memory:feature:Yes\nfunction f() {}';
    expect(await anchors('a.ts', text)).toEqual(['f 3 feature:Yes']);
  });

  test('strings, markup, examples, mentions and unknown kinds are none', async () => {
    const text = [
      'const a = `\n// @memory:feature:Template\n`, b = "/* @memory:feature:String */";',
      'const c = <p>\n// @memory:feature:Text\n</p>;',
      '/**\n * ```\n * @memory:feature:Fenced\n * ```\n * @example\n * // @memory:feature:Example\n */',
      '// Write @memory:feature:Name above it.\n// @memory:other:Kind\n// @memory:feature:',
      'function f() {}',
    ];
    expect(await anchors('a.tsx', text.join('\n'))).toEqual([]);
  });

  test('a doc keeps its prose and loses its anchors', async () => {
    const { doc, symbols } = await parseFile({ path: 'a.ts', bytes: Buffer.from(CHECKOUT) });
    expect([doc, symbols.find(({ name }) => name === 'add').doc]).toEqual([
      'All that sells.',
      'Adds one.\n@param item what to add',
    ]);
  });
});

test('Python', async () => {
  const text = `"""
# @memory:feature:Docstring
"""
# @memory:feature:Users
@register
# @memory:summary:It's a user
class User:
    # @memory:feature:Login
    @cached
    def log_in(self):
        return f"""{self}
        # @memory:feature:String
        """ + '#'  # @memory:connects:Mail
# @memory:module:People`;
  expect(await anchors('a.py', text)).toEqual([
    'file 14 module:People',
    'User 4 feature:Users',
    "User 6 summary:It's a user",
    'User.log_in 8 feature:Login',
    'User.log_in 13 connects:Mail',
  ]);
});

// NO stands where an anchor is only text, and YES in a comment.
test.each([
  ['a.go', "var q, s = '\"', `\n// NO\n`\n// YES"],
  ['A.java', 'String s = """\n// NO\n""", t = "\\" // NO";\n/** YES */'],
  ['a.kt', 'val s = """\\\n// NO\n\\"""\n// YES'],
  ['a.cs', 'var s = @"""\n// NO\n\\";\n/// YES'],
  ['a.cpp', 'auto s = R"x(")\n// NO\n)x"; int n = 1\'000;\n// YES'],
  ['a.rs', 'fn f<\'a>(s: &\'a str) { r#""\n// NO\n"#; }\n//! YES'],
  ['a.swift', 'let s = """\n// NO\n"""\n// YES'],
  ['a.php', '# NO\n<?php $s = <<<END\n// NO\nEND;\n# YES'],
  ['a.sql', "select 'it''s\n-- NO\n', $a$\n-- NO\n$a$;\n-- YES"],
  ['a.sh', "echo it\\'s $# '\n# NO\n'\ncat <<-'END'\n# NO\n\tEND\n# YES"],
  ['deploy', '#!/usr/bin/env bash\necho "\n# NO\n"\n# YES'],
  ['a.rb', "s = <<~END\n  # NO\n  it's\nEND\nt = %q(\n# NO\n)\n# YES"],
  ['a.yml', 'a: it\'s\nrun: |\n  # NO\n\n  # NO\nb: "\n  # NO\n  "\nc: d# NO\n# YES'],
  ['a.toml', "a = '''\n# NO\n'''\n# YES"],
  ['a.tf', 'a = <<END\n# NO\nEND\n# YES'],
  ['Dockerfile', 'RUN <<END\n# NO\nEND\n# YES'],
  ['a.css', 'a { content: "/* NO */" }\n/* YES */'],
  ['a.html', '<p>NO</p><script>"<!-- NO -->"</script>\n<!-- YES -->'],
  ['a.md', '# NO\n\nNO\n\n`<!-- NO -->`\n\n```html\n<!-- NO -->\n```\n\n    <!-- NO -->\n\n<!-- YES -->'],
])('%s', async (path, template) => {
  const text = template.replace(/NO|YES/g, '@memory:feature:$&');
  expect(await anchors(path, text)).toEqual([`file ${text.split('\n').length} feature:YES`]);
});

test('a language whose comments are unknown has none', async () => {
  expect(await anchors('a.txt', '# @memory:feature:A\n// @memory:feature:B')).toEqual([]);
});
