import { posix } from 'node:path';
import {
  AS_PROGRAM,
  basesListedIn,
  BY_NAME,
  type Conventions,
  type ImportKind,
  type ImportStatement,
  packageAround,
} from '../conventions.ts';
import { describePackage, entriesOf } from './packages.ts';
import { STANDARD_MODULES } from './standard-modules.ts';
import { traces } from './traces.ts';

const MAIN_MODULE = /(?:^|\/)__main__\.py$/;
const RUNS_AS_MAIN = /^if __name__ == ["']__main__["']/m;
const CONVENTIONAL = /(?:^|\/)(?:main|server|app)\.py$/;
const SERVED = /^app(?:lication)?(?:: \w+)? = /m;
const INERT_BASE = /^(?:\w+\.)?(?:object|ABC|Generic)$/;

export const conventions: Conventions = {
  imports: {
    statement:
      /^[ \t]*(?:import [\w., ]+|from (?!__future__)[\w.]+ import (?:\([\w\s,]*\)|[\w, ]+))$|^if (?:\w+\.)?TYPE_CHECKING:$/gm,
    nameOf: (item) => item.split(' ').at(-1)!.split('.', 1)[0]!,
    areVisible: true,
    runCode: true,
  },
  describePackage,
  entriesOf,
  programIn(path, source) {
    const offset = source.search(RUNS_AS_MAIN);
    if (MAIN_MODULE.test(path))
      return { label: `python -m ${posix.basename(posix.dirname(path))}`, offset: Math.max(offset, 0) };
    if (offset >= 0) return { label: AS_PROGRAM, offset };
    return (/[aw]sgi\.py$/.test(path) ? SERVED.test(source) : CONVENTIONAL.test(path)) ? { label: BY_NAME } : undefined;
  },
  programFile: MAIN_MODULE,
  isStandard: (name) => name.startsWith('python:') && STANDARD_MODULES.has(name.slice('python:'.length)),
  importKind,
  usage: {
    runsUnnamed: ({ name }) => /^(?:__\w+__|_)$/.test(name),
    isLocal: () => false,
    publicApi({ packages, hasFile }) {
      // Code with requirements and no manifest is run where it is, and never installed.
      const isDeployed = hasFile('requirements.txt');
      return ({ path, name }) =>
        (!isDeployed || packageAround(path, packages) !== undefined) && name[0] !== '_' && !/(?:^|\/)_(?!_)/.test(path);
    },
    registering: /^\s*@(?!(?:\w+\.)?(?:staticmethod|classmethod|(?:cached_)?property|dataclass|lru_cache|cache)\b)/,
    basesIn: (signature) => basesListedIn(signature, /\bclass \w+\((.*)\)/s).filter((base) => !INERT_BASE.test(base)),
    basesFindHeirs: true,
    doubt: ({ type }) => (type === 'Variable' ? 'a framework may read it from its module' : undefined),
  },
  traces,
};

/** The blocks around a line are the lines before it that are indented less and less. */
function importKind({ lines, line }: ImportStatement): ImportKind | undefined {
  let indent = Infinity;
  let isLazy = false;
  for (let at = line - 1; at >= 0 && indent > 0; at--) {
    const text = lines[at] ?? '';
    const own = text.search(/[^\s]/);
    if (own < 0 || own >= indent || text[own] === '#') continue;
    if (/^\s*if\s+(?:\w+\.)?(?:TYPE_CHECKING|MYPY)\b/.test(text)) return 'type';
    // A getter and its setter share one node, whose lines are those of one of them.
    isLazy ||= /^if\s+__name__\b|^\s*(?:async )?def /.test(text);
    indent = own;
  }
  return isLazy ? 'lazy' : undefined;
}
