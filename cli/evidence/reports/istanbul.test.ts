import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hitsOfIstanbul, istanbulSchema } from './istanbul.ts';

/** A function or a statement of the top level, with how often an import and a test run it. */
const part = fc.record({
  isFunction: fc.boolean(),
  startsLine: fc.boolean(),
  height: fc.nat(2),
  byImport: fc.nat(1),
  byTest: fc.nat(2),
});

function laidOut(parts) {
  let end = { line: 0, column: 0 };
  return parts.map((each, index) => {
    const start = each.startsLine || !index ? { line: end.line + 1, column: 0 } : { ...end, column: end.column + 1 };
    end = { line: start.line + each.height, column: start.column + 20 };
    return { ...each, name: `part${index}`, range: { start, end } };
  });
}

/** Each function holds one statement. `first` is the number of the first counter. */
function reportOf(parts, countOf, first) {
  const file = { fnMap: {}, f: {}, statementMap: {}, s: {} };
  for (const [index, each] of parts.entries()) {
    const { name, range, isFunction } = each;
    const key = first + index;
    const inner = { start: { ...range.start, column: range.start.column + 5 }, end: range.end };
    [file.statementMap[key], file.s[key]] = [isFunction ? inner : range, countOf(each)];
    if (isFunction) [file.fnMap[key], file.f[key]] = [{ name, decl: range, loc: range }, countOf(each)];
  }
  return istanbulSchema.parse({ 'a.js': file });
}

test('what a test ran and imported is read back, beyond what its baseline did', () => {
  const property = fc.property(fc.array(part).map(laidOut), fc.nat(1), fc.nat(1), (parts, earlier, imports) => {
    const countsAfter = (loads, tests) => (each) =>
      each.isFunction ? loads * each.byImport + tests * each.byTest : loads;
    const baseline = reportOf(parts, countsAfter(earlier, 0), 3);
    const hits = hitsOfIstanbul(reportOf(parts, countsAfter(earlier + imports, 1), 0), String, baseline);
    expect(hits.get('a.js')).toEqual({
      functions: parts
        .filter(({ isFunction }) => isFunction)
        .map(({ name, range: { start, end }, byImport, byTest }) => ({
          name,
          ...start,
          endLine: end.line,
          hasRun: imports * byImport + byTest > 0,
        })),
      wasImported: imports > 0 && parts.some(({ isFunction }) => !isFunction),
    });
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
