import type { GraphNode } from '../../contracts/graph.ts';
import {
  AS_PROGRAM,
  basesListedIn,
  BY_NAME,
  type Conventions,
  type ImportKind,
  type ImportStatement,
  isInPackage,
  packageAround,
  type PublicFacts,
} from '../conventions.ts';
import { declaredBy, describePackage } from './packages.ts';
import { traces } from './traces.ts';

const RUNS_AS_MAIN = /^if \((?:require\.main === module|import\.meta\.main)\b/m;
const CONVENTIONAL = /(?:^|\/)(?:main|server|app)\.[cm]?[jt]sx?$/;
const PASSES_ALL = /\bexport (?:type )?\*|\bimport \* as|\brequire\(/;
const LONGEST_STATEMENT = 200;

export const conventions: Conventions = {
  imports: {
    statement:
      /^(?:import\s[\w$\s,{}*]+?\bfrom ?(['"]).*?\1|(?:const|let|var) (?:[\w$]+|\{[\w$\s,:]*\}) = require\((['"])[^'"]*\2\));?$/gm,
    runCode: true,
  },
  describePackage,
  entriesOf: (packages, product) => packages.flatMap((each) => declaredBy(each, product)),
  programIn(path, source) {
    const offset = source.search(RUNS_AS_MAIN);
    return offset >= 0 ? { label: AS_PROGRAM, offset } : CONVENTIONAL.test(path) ? { label: BY_NAME } : undefined;
  },
  isStandard: (name) => name.startsWith('node:'),
  importKind,
  usage: {
    runsUnnamed: ({ name }) => /^(?:__\w+__|\[.+\]|constructor|toJSON|toString|valueOf|then|_)$/.test(name),
    isLocal: ({ name, type, exported }) => name[0] === '#' || (type !== 'Method' && !exported),
    publicApi,
    registering: /^\s*@/,
    basesIn: (signature) => basesListedIn(signature, /\b(?:extends|implements) (.*)/s),
    doubt({ type }, firstLine) {
      if (/^\s*export default\b/.test(firstLine)) return 'a default export may be loaded by its file';
      return type !== 'Method' && /^\s|\bdeclare\b/.test(firstLine)
        ? 'it may add to a declaration elsewhere'
        : undefined;
    },
  },
  traces,
};

function importKind({ lines, line, namesOnlyTypes }: ImportStatement): ImportKind | undefined {
  const text = lines[line - 1] ?? '';
  if (/^\s*(?:\/\*|\*)|\btypeof import\(|\bimport\([^)]*\)\.(?!then\b|catch\b)\w/.test(text)) return 'type';
  if (/\bimport\(/.test(text)) return 'lazy';
  if (/\brequire\(/.test(text)) return /=>\s*require\(/.test(text) ? 'lazy' : undefined;
  const before = lines.slice(Math.max(0, line - LONGEST_STATEMENT), line);
  const start = line - before.length + before.findLastIndex((each) => /^\s*(?:import|export)\b/.test(each));
  const statement = lines.slice(start, start + LONGEST_STATEMENT).join(' ');
  if (/^\s*(?:import|export)\s+type\s+(?!from\b)/.test(statement)) return 'type';
  const names = /^\s*(?:import|export)\s*\{([^}]*)\}/.exec(statement)?.[1]?.split(',');
  return names && (namesOnlyTypes || names.every((name) => /^\s*(?:type\s+\w|$)/.test(name))) ? 'type' : undefined;
}

/** Without a manifest that says otherwise, whatever is exported counts. */
async function publicApi({ packages, fronts, importsOf }: PublicFacts): Promise<(node: GraphNode) => boolean> {
  const open = new Set(fronts);
  // A name in an export list is an edge to its symbol, and so in use. Only `export *` passes names on without one.
  for (const path of open) {
    for (const { to, lines } of await importsOf(path)) if (lines.some((line) => PASSES_ALL.test(line))) open.add(to);
  }
  return ({ path, name, type, exported, signature = '' }) => {
    if (type === 'Method' ? /^#|\bprivate\b/.test(signature || name) : !exported) return false;
    const home = packageAround(path, packages);
    if (open.has(path) || !home) return true;
    // An instance of any class may be handed out, and without a known front any file may be imported.
    return fronts.some((front) => isInPackage(front, home)) ? type === 'Method' : !home.isPrivate;
  };
}
