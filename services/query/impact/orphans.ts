import { type GraphNode, pathOfId, type UnresolvedSite } from '../../../contracts/graph.ts';
import { compareText, distinct, groupBy } from '../../../graph/collections.ts';
import type { Reach } from '../../../graph/impact.ts';
import { folderOf, isWithin, moduleNameOf } from '../../../graph/tree.ts';
import { importsModule } from '../../../graph/edges.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { mayImport, unresolvedUses } from '../uses.ts';

/** Barrels pass a module on, so its users may be this many imports away. */
const IMPORT_LEVELS = 3;

/**
 * The former users of removed files and symbols. Their edges are gone, and what is left of them is an unresolved import
 * of the file, or an unresolved site of the name in a file whose imports lead to where it was.
 */
export async function orphansOf(context: Context, removed: readonly GraphNode[]): Promise<Reach[]> {
  if (removed.length === 0) return [];
  const { graph } = context;
  const files = removed.filter((node) => node.type === 'File');
  // `from package import module` leaves the module's bare name unresolved, and the import of the package resolved.
  const byName = groupBy(removed, (node) => (node.type === 'File' ? moduleNameOf(node.path) : node.name));
  const [imports, sites, importers] = await Promise.all([
    graph.unresolvedImports(),
    unresolvedUses(
      context,
      [...byName.keys()],
      removed.map((node) => node.path),
    ),
    graph.edgesOfType('IMPORTS').then((edges) => edges.filter(importsModule)),
  ]);
  const named = sites.flatMap((site) => byName.get(site.name)!.map((node) => ({ site, node })));
  const suspects = named.filter(({ node }) => node.type !== 'File');
  const importsByFile = groupBy(importers, (edge) => edge.from);
  const brokenImports = [
    ...files.flatMap((node) => imports.filter((site) => mayImport(site, node.path)).map((site) => ({ site, node }))),
    ...named.filter(
      ({ site, node }) =>
        node.type === 'File' &&
        site.kind === 'reference' &&
        importsByFile.get(pathOfId(site.from))?.some(({ to }) => isWithin(node.path, folderOf(to))),
    ),
  ];

  const importersByPath = groupBy(
    [...importers, ...brokenImports.map(({ site, node }) => ({ from: pathOfId(site.from), to: node.path }))],
    (edge) => edge.to,
  );
  const circles = new Map(
    distinct(suspects.map(({ node }) => node.path)).map((path) => {
      let circle = [path];
      for (let level = 0; level < IMPORT_LEVELS; level++) {
        circle = distinct([
          ...circle,
          ...circle.flatMap((member) => importersByPath.get(member) ?? []).map((edge) => edge.from),
        ]);
      }
      return [path, new Set(circle)];
    }),
  );
  return [...suspects.filter(({ site, node }) => circles.get(node.path)!.has(pathOfId(site.from))), ...brokenImports]
    .map(({ site, node }) => reachOf(site, node))
    .sort((a, b) => compareText(a.id, b.id) || a.line - b.line || compareText(a.to, b.to));
}

function reachOf({ kind, from, lines }: UnresolvedSite, removed: GraphNode): Reach {
  const type = ({ call: 'CALLS', reference: 'REFERENCES', import: 'IMPORTS' } as const)[kind];
  return { id: from, line: lines[0]!, distance: 1, evidence: 'heuristic', type, to: removed.id };
}
