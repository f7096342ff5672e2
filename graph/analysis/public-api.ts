import { type GraphEdge, type GraphNode, pathOfId } from '../../contracts/graph.ts';
import type { Context } from '../answers/context.ts';
import { isWithin } from '../tree.ts';
import { entryPointsOf } from './entry-points.ts';
import { packagesOf } from './packages.ts';

/**
 * Tells whether code outside the repository may use a symbol that nothing inside uses. It errs towards yes: without a
 * manifest that says otherwise, whatever is exported counts.
 */
export async function publicApiOf(
  context: Context,
  nodes: ReadonlyMap<string, GraphNode>,
  leaving: ReadonlyMap<string, GraphEdge[]>,
): Promise<(node: GraphNode) => boolean> {
  const [packages, entries] = await Promise.all([packagesOf(context), entryPointsOf(context)]);
  const fronts = entries.filter(({ kind }) => kind === 'export').map(({ id }) => pathOfId(id));
  const open = new Set(fronts.filter((path) => !path.endsWith('.py')));
  // A name in an export list is an edge to its symbol, and so in use. Only `export *` passes names on without one.
  for (const path of open) {
    const lines = (await context.graph.sources([path])).get(path)?.split('\n') ?? [];
    for (const { to, lines: at } of leaving.get(path) ?? []) {
      const passesAll = (line: number): boolean =>
        /\bexport (?:type )?\*|\bimport \* as|\brequire\(/.test(lines[line - 1] ?? '');
      if (nodes.get(to)?.type === 'File' && at.some(passesAll)) open.add(to);
    }
  }

  // Python code with requirements and no manifest is run where it is, and never installed.
  const isDeployed = context.tree.file('requirements.txt') !== undefined;

  return ({ path, name, type, exported, signature = '' }) => {
    const isPython = path.endsWith('.py');
    const home = packages
      .filter(({ folder, manifest }) => isWithin(path, folder) && manifest.endsWith('.json') !== isPython)
      .sort((a, b) => b.folder.length - a.folder.length)[0];
    if (isPython) return (home !== undefined || !isDeployed) && name[0] !== '_' && !/(?:^|\/)_(?!_)/.test(path);
    if (type === 'Method' ? /^#|\bprivate\b/.test(signature || name) : !exported) return false;
    if (open.has(path) || !home) return true;
    const hasFronts = fronts.some((front) => isWithin(front, home.folder));
    // An instance of any class may be handed out, and without a known front any file may be imported.
    return hasFronts ? type === 'Method' : !home.isPrivate;
  };
}
