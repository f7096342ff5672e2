import { exportPathOf, isMemberStep, packageOfExport } from '../../contracts/exports.ts';
import {
  type GraphEdge,
  keyOfId,
  packageId,
  packageNameOfId,
  pathOfId,
  qualifiedNameOfId,
} from '../../contracts/graph.ts';
import type { GraphReader } from '../../contracts/store.ts';
import { distinct, groupBy } from '../collections.ts';
import { importsModule } from '../edges.ts';

/** One file's use of another file, or of an outside module. */
export interface Dependency {
  from: string;
  line: number;
  /** A path, or with `isOutside` a module without its ecosystem: `lodash/fp`, `django.db.models`, `node:fs`. */
  to: string;
  isOutside: boolean;
  /** The id of the file or package. */
  target: string;
  /** The imported file that passes it on, and the name that is taken. Absent for a direct import. */
  through?: { path?: string; name?: string };
}

const USES = ['IMPORTS', 'CALLS', 'REFERENCES', 'EXTENDS', 'IMPLEMENTS', 'CONSUMES'] as const;
const DEEPEST_BARREL = 8;

/**
 * What these files import, and what they name through re-exports. A member that is reached through a type is no
 * dependency: whoever is handed an object does not depend on the file that made it.
 */
export async function dependenciesOf(graph: GraphReader, paths: readonly string[]): Promise<Dependency[]> {
  if (paths.length === 0) return [];
  const ids = (await graph.nodesInFiles(paths)).map(({ id }) => id);
  const edges = (await graph.edgesFrom(ids, USES)).filter(({ evidence }) => evidence === 'exact');
  return [...groupBy(edges, ({ from }) => pathOfId(from))].flatMap(([from, own]) => {
    const imports = own.filter(importsModule);
    const statements = imports.flatMap(({ to, lines }) => lines.map((line) => ({ to, line })));
    statements.sort((a, b) => a.line - b.line);
    const direct = imports.map((edge) => directOf(from, edge));
    const named = own.filter((edge) => !importsModule(edge)).flatMap((edge) => namedBy(from, edge, statements));
    const imported = new Set(imports.map(({ to }) => to));
    return [...direct, ...named.filter(({ to, isOutside }) => isOutside || (to !== from && !imported.has(to)))];
  });
}

/** The file that `from` imports and that leads to `to` in the fewest imports. */
export async function barrelOf(
  graph: GraphReader,
  { from, target: to, through }: Dependency,
): Promise<string | undefined> {
  if (!through || through.path) return through?.path;
  const firstSteps = new Map<string, string>();
  let level = [from];
  for (let depth = 0; depth < DEEPEST_BARREL && level.length > 0 && !firstSteps.has(to); depth++) {
    const edges = (await graph.edgesFrom(level, ['IMPORTS'])).filter(importsModule);
    const fresh = edges.filter((edge) => edge.to !== from && !firstSteps.has(edge.to));
    // Of two ways, that through a package's own module is the likelier.
    fresh.sort((a, b) => Number(isIndex(a.from)) - Number(isIndex(b.from)) || (a.from < b.from ? 1 : -1));
    for (const edge of fresh) firstSteps.set(edge.to, firstSteps.get(edge.from) ?? edge.to);
    level = distinct(fresh.map((edge) => edge.to));
  }
  return firstSteps.get(to);
}

function isIndex(path: string): boolean {
  return /(?:^|\/)(?:index|__init__)\.[^/]+$/.test(path);
}

function directOf(from: string, { to, lines, detail }: GraphEdge): Dependency {
  const outside = packageNameOfId(to);
  if (!outside) return { from, line: lines[0]!, to, target: to, isOutside: false };
  // The standard library has no edges to its modules, so only the first specifier tells `os.path` from `os`.
  const written = outside.startsWith('node:') ? `node:${detail!.replace(/^node:/, '')}` : detail!;
  const name = withoutEcosystem(outside);
  return { from, line: lines[0]!, to: written.startsWith(name) ? written : name, target: to, isOutside: true };
}

function namedBy(from: string, edge: GraphEdge, statements: readonly { to: string; line: number }[]): Dependency[] {
  const line = edge.lines[0]!;
  const key = keyOfId(edge.to);
  if (key && key.type !== 'Export') return [];
  const isInList = key ? JSON.parse(edge.detail!).uses[0] === 'import' : edge.type === 'IMPORTS';
  const statement = isInList ? statements.findLast((each) => each.line <= line)?.to : undefined;
  if (!key) {
    const [to, name] = [pathOfId(edge.to), qualifiedNameOfId(edge.to)];
    // A member may be inherited. Its owner, which the file names, has an edge of its own.
    if (name?.includes('.')) return [];
    return [{ from, line, to, target: to, isOutside: false, through: { path: statement, name } }];
  }
  // What follows a call or an instance is reached through a type.
  const { module, steps } = exportPathOf(key.name);
  if (!steps.every(isMemberStep)) return [];
  const target = packageId(packageOfExport(module));
  const isPassedOn = statement ? statement !== target : !statements.some((each) => each.to === target);
  // In Python a name in a module may be a module too.
  const to = withoutEcosystem(module.startsWith('python:') ? [module, ...steps].join('.') : module);
  return [
    { from, line, to, target, isOutside: true, ...(isPassedOn && { through: { path: statement, name: steps[0] } }) },
  ];
}

function withoutEcosystem(name: string): string {
  return name.replace(/^(?!node:)[a-z]+:/, '');
}
