import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LinkedFiles, linkFiles } from '../testing/link.ts';
import { programOf, pythonStatement, typescriptStatement } from '../testing/programs.ts';

const pick = fc.constantFrom;
const picture = (linked) =>
  [...linked.edges, ...linked.unresolved]
    .map((link) => JSON.stringify(link))
    .filter((link) => !link.includes('blank'))
    .sort();

test.each([
  {
    paths: ['x.ts', 'y.ts', 'z.ts', 'z/index.ts'],
    statement: typescriptStatement,
    wildcard: pick('./x', './y', './z', 'outside', './missing').map((from) => `export * from '${from}';`),
    blanks: { 'blank.ts': '', 'z/blank.ts': '' },
    name: 'TypeScript',
    widening: "export * from './blank';",
  },
  {
    paths: ['x.py', 'y.py', 'p/__init__.py', 'p/z.py'],
    statement: pythonStatement,
    wildcard: pick('x', 'y', 'p', 'p.z', 'outside', '.missing').map((from) => `from ${from} import *`),
    blanks: { 'blank.py': '' },
    name: 'Python',
    widening: 'from blank import *',
  },
])('in $name, wildcards of a blank file make a barrel and change no link, after any edits', async (language) => {
  const { paths, statement, wildcard, blanks, widening } = language;
  const padding = `\n${widening}`.repeat(8);
  const program = programOf(fc.oneof({ weight: 3, arbitrary: statement }, { weight: 1, arbitrary: wildcard }));
  const edits = fc.array(fc.tuple(pick(...paths), fc.option(program, { freq: 6 })), { minLength: 8, maxLength: 12 });
  const property = fc.asyncProperty(edits, async (sequence) => {
    const linked = new LinkedFiles();
    const [narrow, wide] = [{ ...blanks }, { ...blanks }];
    for (const [path, text] of sequence) {
      if (text === null) for (const files of [narrow, wide]) delete files[path];
      else [narrow[path], wide[path]] = [text, text + padding];
      expect(picture(await linked.update(wide))).toEqual(picture(await linkFiles(narrow)));
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 20 });
});

function barrelOf(width: number) {
  const numbers = [...Array(width).keys()];
  return {
    ...Object.fromEntries(numbers.map((n) => [`part${n}.ts`, `export function step${n}() {}`])),
    'index.ts': numbers.map((n) => `export * from './part${n}';`).join('\n'),
    'use.ts': `import { step${width - 1} as last, late } from './index';\nlast();\nlate();`,
  };
}

test('what the user of a barrel depends on does not grow with its width', async () => {
  const countFor = async (width) => (await linkFiles(barrelOf(width))).links.get('use.ts').dependencies.length;
  expect(await countFor(100)).toBe(await countFor(10));
});

test('the user of a barrel follows what its modules come to pass on', async () => {
  const files = { ...barrelOf(10), 'late.ts': 'export function late() {}' };
  const linked = await linkFiles(files);
  const passing = { ...files, 'part3.ts': "export * from './deep';" };
  await linked.update(passing);
  await linked.update({ ...passing, 'deep.ts': "export * from './late';" });
  expect(linked.edgesOfType('CALLS')).toContain('use.ts -> late.ts::late');
  await linked.update({ ...passing, 'deep.ts': '' });
  expect(linked.edgesOfType('CALLS')).toEqual(['use.ts -> part9.ts::step9']);
});
