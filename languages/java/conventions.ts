import { AS_PROGRAM, basesListedIn, type Conventions, packageAround } from '../conventions.ts';
import { describePackage } from './manifests.ts';
import { isStandardPackage } from './names.ts';
import { traces } from './traces.ts';

const MAIN = /^[ \t]*(?:(?:public|static|final)\s+)*void\s+main\s*\(\s*(?:(?:final\s+)?String\b|\))/m;
const CALLED_BY_THE_RUNTIME =
  /^(?:main|toString|equals|hashCode|clone|finalize|serialVersionUID|readObject|writeObject|readResolve|writeReplace)$/;

export const conventions: Conventions = {
  imports: { statement: /^import [\w.* ]+;$/gm, opensScope: /\*$|^module / },
  describePackage,
  programIn(path, source) {
    const offset = source.search(MAIN);
    if (offset < 0) return undefined;
    const className = path.slice(path.lastIndexOf('/') + 1, -'.java'.length);
    const label = source.includes('@SpringBootApplication') ? 'a Spring Boot application' : AS_PROGRAM;
    return { label, offset, symbol: `${className}.main` };
  },
  programFile: /(?:Main|App|Application)\.java$/,
  isStandard: (name) => name.startsWith('java:') && isStandardPackage(name.slice('java:'.length)),
  // A class loads when it is first used, and an import loads nothing.
  importKind: () => 'lazy',
  usage: {
    runsUnnamed: ({ name, role }) => role === 'constructor' || CALLED_BY_THE_RUNTIME.test(name),
    isLocal: ({ signature }) => /^(?:\w+ )*?private /.test(signature ?? ''),
    publicApi:
      ({ packages }) =>
      ({ path, exported }) =>
        !!exported && !packageAround(path, packages)?.isPrivate,
    registering: /^\s*@(?!(?:Deprecated|SuppressWarnings|SafeVarargs|FunctionalInterface|Nullable|NonNull)\b)/,
    basesIn: (signature) => basesListedIn(signature, /\b(?:extends|implements) (.*?)(?: permits .*)?$/s),
    basesFindHeirs: true,
    doubt: ({ type, name }) =>
      type === 'Property' || /^(?:get|set|is)[A-Z]/.test(name) ? 'a framework may reach it by reflection' : undefined,
  },
  traces,
};
