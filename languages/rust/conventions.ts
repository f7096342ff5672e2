import { AS_PROGRAM, type Conventions, type Entry, packageAround } from '../conventions.ts';
import { joinPath } from '../paths.ts';
import { describePackage } from './manifests.ts';
import { ECOSYSTEM } from './names.ts';
import { traces } from './traces.ts';

const MAIN = /^(?:pub\s+)?(?:async\s+)?fn\s+main\s*\(/m;

export const conventions: Conventions = {
  imports: { statement: /^use [\w\s:,{}]+;$/gm, areVisible: true },
  describePackage,
  entriesOf: (packages, product) =>
    packages.flatMap(({ folder, name, exports }): Entry[] => {
      const library = joinPath(folder, exports![0]![1][0]!);
      return product.has(library) ? [{ id: library, kind: 'export', label: name ?? folder, line: 1 }] : [];
    }),
  programIn(_path, source) {
    const offset = source.search(MAIN);
    return offset < 0 ? undefined : { label: AS_PROGRAM, offset, symbol: 'main' };
  },
  programFile: /(?:^|\/)(?:main|bin\/[^/]+)\.rs$/,
  isStandard: (name) => name === `${ECOSYSTEM}:std`,
  // A crate is compiled as a whole, and nothing runs on loading.
  importKind: () => 'lazy',
  usage: {
    // A trait's method is public without `pub`, and whoever holds the trait may call it.
    runsUnnamed: ({ name, type, exported, signature }) =>
      name === 'main' || (type === 'Method' && !!exported && !signature?.startsWith('pub')),
    // What is private to a module is open to the modules below it.
    isLocal: () => false,
    publicApi:
      ({ packages, fronts }) =>
      ({ path, exported }) => {
        const owner = packageAround(path, packages);
        return !!exported && (!owner || fronts.some((front) => packageAround(front, packages) === owner));
      },
    registering: /^\s*#\[(?!(?:derive|cfg|cfg_attr|allow|expect|warn|deny|doc|inline|must_use|deprecated|repr|cold)\b)/,
    doubt: ({ type }) => (type === 'Property' ? 'a derived trait may use it' : 'a macro may use it'),
  },
  traces,
};
