import { expect, test } from 'vitest';
import { withImportsApart } from './import-lines.ts';

test.each([
  ['import { a } from "x";', 'IMPORTS'],
  ['import {\n  b as c, // Why (not).\n\n  a,', 'IMPORTS'],
  ['import type {\n  a } from "x";', 'IMPORTS'],
  ['from x import (\n    b,\n    a)', 'IMPORTS'],
  ['from x import b, \\\n    a', 'IMPORTS'],
  ['export { a };', 'IMPORTS'],
  ['const { a } = require("x");', 'IMPORTS'],
  ['import { b } from "x";\na', 'REFERENCES'],
  ['from x import (\n    b,\n)\na', 'REFERENCES'],
  ['import b from "x";\nregister(\n  a,', 'REFERENCES'],
  ['import("x").then(a);', 'REFERENCES'],
  ['imported = a', 'REFERENCES'],
  ['export default a;', 'REFERENCES'],
])('the last line of %j is %s', async (source, type) => {
  const graph = { sources: async () => new Map([['file', source]]) };
  const edge = { type: 'REFERENCES', from: 'file', to: 'x::a', lines: [source.split('\n').length], evidence: 'exact' };
  expect(await withImportsApart(graph, [edge])).toEqual([{ ...edge, type }]);
});
