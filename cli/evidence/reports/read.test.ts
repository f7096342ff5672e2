import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { folderWith } from '../../../tests/testing/folders.ts';
import { damaged, saved } from '../../../tests/testing/rewriting.ts';
import { readReport } from './read.ts';

const path = fc.constantFrom('shop/cart.py', 'C:\\build\\shop\\tax.py', '/srv/größe.py', 'a b.py', 'files');
const context = fc.constantFrom('', 'test_cart.test_total', 'tests/test_a.py::test_b[1-"x"]|run', 'constructor');
/** Which test ran which line of which file. */
const runs = fc.uniqueArray(fc.tuple(context, path, fc.integer({ min: 1, max: 30 })), { selector: JSON.stringify });

function reportOf(ran, showsContexts, indent) {
  const files = {};
  for (const [name, file, line] of ran) {
    const entry = (files[file] ??= { executed_lines: [], missing_lines: [99], ...(showsContexts && { contexts: {} }) });
    if (!entry.executed_lines.includes(line)) entry.executed_lines.push(line);
    if (showsContexts) (entry.contexts[line] ??= []).push(name);
  }
  return JSON.stringify({ meta: { format: 3, show_contexts: showsContexts }, files, totals: {} }, null, indent);
}

function readerInFolder() {
  const file = join(folderWith(), 'coverage.json');
  return async (content) => {
    writeFileSync(file, content);
    const { contexts } = await readReport(file);
    return [...contexts]
      .flatMap(([name, hits]) => [...hits].flatMap(([path, { lines }]) => lines.map((line) => [name, path, line])))
      .map((each) => JSON.stringify(each))
      .sort();
  };
}

test("coverage.py's JSON gives each test its lines, or all of them to none, however it is saved", async () => {
  const read = readerInFolder();
  const written = fc
    .tuple(runs, fc.boolean(), fc.constantFrom(0, 4))
    .chain((choice) => fc.tuple(fc.constant(choice), saved(fc.constant(`\n${reportOf(...choice)}\n`))));
  const property = fc.asyncProperty(written, async ([[ran, showsContexts], bytes]) => {
    const expected = ran.map(([name, ...place]) => JSON.stringify([showsContexts ? name : '', ...place]));
    expect(await read(bytes)).toEqual([...new Set(expected)].sort());
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a damaged one is refused by its name, or gives only whole lines', async () => {
  const read = readerInFolder();
  const text = reportOf(
    [
      ['', 'a.py', 1],
      ['test_b', 'a.py', 12],
      ['test_b', 'b.py', 3],
    ],
    true,
    2,
  );
  const property = fc.asyncProperty(fc.oneof(damaged(text), fc.constant(text.replace('"12"', '"x"'))), (content) =>
    read(content)
      .then(
        (ran) => expect(ran.filter((each) => !Number.isInteger(JSON.parse(each)[2]))).toEqual([]),
        (error) =>
          expect([error.code, error.message]).toEqual([
            'invalid_input',
            expect.stringMatching(/^Cannot read .*coverage\.json: .+$/),
          ]),
      )
      .then(() => {}),
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
