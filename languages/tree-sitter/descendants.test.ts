import { expect, test } from 'vitest';
import { loadGrammar } from './runtime.ts';

test.each([
  ['an empty file', ''],
  ['aliased nodes and wide characters', '\n\npackage p\nvar é = "🌍"\nfunc (s *S) F(a int) { s.b.c(a, nil) }\n'],
  ['broken source', 'package p\nfunc ( {{ ) f(\n'],
  ['a tree that makes the memory grow', `package p\nvar a = []T{${'{f(b), c.d},'.repeat(40_000)}}\n`],
])("the table of %s equals the library's own search", async (_name, text) => {
  const grammar = await loadGrammar('go');
  const types = ['source_file', 'identifier', 'field_identifier', 'type_identifier', 'call_expression', 'ERROR'];
  const ids = [...grammar.language.types.flatMap((type, id) => (types.includes(type) ? id : [])), 65_535];
  grammar.parse(text, (root) => {
    const table = grammar.descendantsOf(root, ids);
    const expected = root.descendantsOfType(types).flatMap((node) => [node.typeId, node.startIndex, node.endIndex]);
    expect(table.join()).toBe(expected.join());
    expect(table.length > 0).toBe(text !== '');
  });
});
