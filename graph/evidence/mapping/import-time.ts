import { type GraphEdge, pathOfId } from '../../../contracts/graph.ts';
import type { Context } from '../../answers/context.ts';
import { groupBy } from '../../collections.ts';
import { isTestPath } from '../../search/path-roles.ts';
import { folderOf, ROOT } from '../../tree.ts';
import { type FileCode, isPython } from '../fingerprints.ts';
import type { PythonBodies } from './python-bodies.ts';

const CONSTRUCTORS = ['constructor', '__init__', '__new__', '__post_init__'];
/** A line on which naming a function calls it. */
const APPLIES = /^\s*@|\b(?:map|flatMap|forEach|filter|reduce|sort|sorted|from)\(/;

/** Gives the files that loading these would load too, themselves included. */
export async function importClosures({ graph, tree }: Context): Promise<(paths: Iterable<string>) => Set<string>> {
  const imports = groupBy(await graph.edgesOfType('IMPORTS'), ({ from }) => pathOfId(from));
  return (paths) => {
    const reached = new Set(paths);
    for (const path of reached) {
      const named = (imports.get(path) ?? []).map(({ to }) => pathOfId(to));
      for (const next of [...named, ...(isPython(path) ? loadedUnasked(path) : [])])
        if (tree.file(next)) reached.add(next);
    }
    return reached;
  };
}

/**
 * For hits that include an import: gives those of the functions that ran which importing these files calls, directly
 * or through others. Nothing shows that a test ran them as well.
 */
export async function importTimeCalls(
  { graph }: Context,
  code: ReadonlyMap<string, FileCode>,
  python: ReadonlyMap<string, PythonBodies>,
): Promise<(imported: readonly string[], ran: ReadonlySet<string>) => Set<string>> {
  const [calls, references, overrides] = await Promise.all([
    graph.edgesOfType('CALLS'),
    graph.edgesOfType('REFERENCES'),
    graph.edgesOfType('OVERRIDES'),
  ]);
  const callees = groupBy(calls, ({ from }) => from);
  const overriders = groupBy(overrides, ({ to }) => to);
  const uses = groupBy([...calls, ...references], ({ from }) => pathOfId(from));
  const seeds = new Map<string, string[]>();

  function seedsOf(path: string): string[] {
    const { text = '', functions = [] } = code.get(path) ?? {};
    const lines = text.split('\n');
    const program = lines.findIndex((line) => line.startsWith('if __name__ ==')) + 1 || Infinity;
    const runsOnImport = ({ type, from }: GraphEdge, line: number): boolean => {
      const source = lines[line - 1] ?? '';
      if ((line > program && /^\s/.test(source)) || (type !== 'CALLS' && !APPLIES.test(source))) return false;
      const around = functions.filter(({ start, end }) => start <= line && line <= end);
      // The hooks of a JavaScript test file have no nodes.
      if (around.length === 0) return isPython(path) || !isTestPath(path) || /^\S/.test(source);
      const bodies = python.get(path);
      return around.length === 1 && (bodies ? !bodies.isInBody(from, line) : /^\s*@/.test(source));
    };
    return (uses.get(path) ?? [])
      .filter((edge) => edge.lines.some((line) => runsOnImport(edge, line)))
      .map(({ to }) => to);
  }

  return (imported, ran) => {
    for (const path of imported) if (!seeds.has(path)) seeds.set(path, seedsOf(path));
    const reached = new Set(imported.flatMap((path) => seeds.get(path)!));
    for (const id of reached) {
      for (const name of CONSTRUCTORS) if (ran.has(`${id}.${name}`)) reached.add(`${id}.${name}`);
      for (const { from } of overriders.get(id) ?? []) reached.add(from);
      if (ran.has(id)) for (const { to } of callees.get(id) ?? []) reached.add(to);
    }
    return new Set([...reached].filter((id) => ran.has(id)));
  };
}

function loadedUnasked(path: string): string[] {
  const names = isTestPath(path) ? ['__init__.py', 'conftest.py'] : ['__init__.py'];
  const paths = [...names];
  for (let folder = folderOf(path); folder !== ROOT; folder = folderOf(folder)) {
    paths.push(...names.map((name) => `${folder}/${name}`));
  }
  return paths;
}
