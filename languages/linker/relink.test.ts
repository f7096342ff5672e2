import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LinkedFiles, linkFiles } from '../testing/link.ts';
import {
  csharpProgram,
  goProgram,
  javaProgram,
  programOf,
  pythonStatement,
  rustStatement,
  typescriptStatement,
} from '../testing/programs.ts';

const picture = (linked) => [...linked.edges, ...linked.unresolved].map((link) => JSON.stringify(link)).sort();

const pick = fc.constantFrom;

function edits(text, paths, manifestEdit) {
  const edit = fc.oneof(
    { weight: 6, arbitrary: fc.tuple(pick(...paths), fc.option(text, { nil: undefined, freq: 6 })) },
    { weight: 1, arbitrary: manifestEdit },
  );
  return fc.array(edit, { minLength: 8, maxLength: 16 });
}

const tsconfig = (target) => JSON.stringify({ compilerOptions: { paths: { '@/*': [target] } } });

test.each([
  [
    'TypeScript',
    edits(
      programOf(typescriptStatement),
      ['x.ts', 'y.ts', 'z.ts', 'z/index.ts', 'x.js'],
      fc.tuple(pick('tsconfig.json'), pick(tsconfig('./*'), tsconfig('./y'), undefined)),
    ),
  ],
  [
    'Python',
    edits(
      programOf(pythonStatement),
      ['x.py', 'y.py', 'p/__init__.py', 'p/z.py', 'src/x.py'],
      fc.tuple(pick('pyproject.toml'), pick('[project]\nname = "n"', undefined)),
    ),
  ],
  [
    'Go',
    edits(
      goProgram,
      ['x.go', 'y.go', 'y_windows.go', 'y_test.go', 'q/z.go'],
      fc.tuple(pick('go.mod'), pick('module m.org/p', 'module m.org/other', undefined)),
    ),
  ],
  [
    'Java',
    edits(
      javaProgram,
      ['one/src/main/X.java', 'one/src/test/Y.java', 'two/src/main/X.java', 'Z.java'],
      fc.tuple(pick('pom.xml'), pick('<project><artifactId>n</artifactId></project>', undefined)),
    ),
  ],
  [
    'Rust',
    edits(
      programOf(rustStatement),
      ['src/lib.rs', 'src/main.rs', 'src/x.rs', 'src/y.rs', 'src/x/z.rs'],
      fc.tuple(pick('Cargo.toml'), pick('[package]\nname = "n"', '[package]\nname = "m"', undefined)),
    ),
  ],
  [
    'C#',
    edits(
      csharpProgram,
      ['one/X.cs', 'one/Y.cs', 'two/X.cs', 'Z.cs'],
      fc.tuple(
        pick('one/One.csproj', 'two/Two.csproj'),
        pick('<Project />', '<Using Include="P" />', '<ProjectReference Include="../two/Two.csproj" />', undefined),
      ),
    ),
  ],
])('after any edits, %s links equal those of a fresh index', async (_language, sequences) => {
  let callsSeen = 0;
  await fc.assert(
    fc.asyncProperty(sequences, async (sequence) => {
      const linked = new LinkedFiles();
      const files = {};
      for (const [path, text] of sequence) {
        if (text === undefined) delete files[path];
        else files[path] = text;
        await linked.update(files);
        expect(picture(linked)).toEqual(picture(await linkFiles(files)));
      }
      callsSeen += linked.edges.filter((edge) => edge.type === 'CALLS' && edge.evidence === 'inferred').length;
    }),
    { seed: 7, numRuns: 30 },
  );
  expect(callsSeen).toBeGreaterThan(0);
});

const SHOP = {
  'cart.ts': 'export class Cart { total() { return 1; } }\nexport class Bag { total() { return 2; } }',
  'make.ts':
    "import { Cart, Bag } from './cart';\nexport function make() { return new Cart(); }\nexport function other() {}",
  'use.ts': "import { make } from './make';\nmake().total();",
};

test('an edit that other files cannot see relinks its own file alone', async () => {
  const linked = await linkFiles(SHOP);
  const edited = `// A comment.\n${SHOP['make.ts'].replace('{ return', '{ other();\nreturn')}\nexport function added() {}`;
  await linked.update({ ...SHOP, 'make.ts': edited });
  expect(linked.relinked).toEqual(['make.ts']);
});

test('a changed inferred type moves the edges of untouched files', async () => {
  const linked = await linkFiles(SHOP);
  await linked.update({ ...SHOP, 'make.ts': SHOP['make.ts'].replace('new Cart', 'new Bag') });
  expect(linked.edgesOfType('CALLS')).toContain('use.ts -> cart.ts::Bag.total');
  expect(linked.edgesOfType('CALLS')).not.toContain('use.ts -> cart.ts::Cart.total');
});

test('a chain that leads too far is unresolved, however much of it was seen before', async () => {
  const links = Array.from({ length: 3000 }, (_, index) => `export const v${index + 1} = v${index}.next();`);
  const chain = ['class Link { next() { return this; } }', 'const v0 = new Link();', ...links].join('\n');
  const files = { 'chain.ts': chain, 'use.ts': "import { v9, v3000 } from './chain';\nv9.next();\nv3000.next();" };
  const linked = await linkFiles(files);
  const { edges, unresolved } = linked.links.get('use.ts');
  expect(edges.find((edge) => edge.type === 'CALLS').lines).toEqual([2]);
  expect(unresolved).toEqual([{ kind: 'call', name: 'next', from: 'use.ts', lines: [3] }]);
  const fresh = picture(linked);
  expect(picture(await linked.update({ ...files, 'use.ts': `${files['use.ts']} ` }))).toEqual(fresh);
});
