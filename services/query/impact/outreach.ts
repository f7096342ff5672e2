import { exportPathOf } from '../../../contracts/exports.ts';
import type { GraphNode } from '../../../contracts/graph.ts';
import type { Touched } from '../../../contracts/operations/impact-keys.ts';
import type { Context } from '../../../graph/answers/context.ts';
import type { Reach } from '../../../graph/impact.ts';
import { nodeMap } from '../../../graph/nodes.ts';
import { demandIn, type ExportName, exportNamesOf } from '../../../graph/organisation/exports.ts';
import type { Organisation } from '../../../graph/organisation/members.ts';
import { ledgerOf, offers, packagesOf, resolvedHere } from '../../../graph/organisation/publishers.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';
import { pathOfId } from '../../../contracts/graph.ts';

/** What an impact touches at the edge of one repository. It is plain data, and all that the step to others needs. */
export interface Outreach {
  repository: string;
  keys: Touched[];
  /** Each with the line of its symbol. */
  exports: (Offered & { line: number })[];
  /** All that the repository publishes. */
  packages: string[];
}

/** A name that is gone led to its target before the change. */
type Offered = ExportName & { isGone?: true };

interface Altered {
  nodes: readonly GraphNode[];
  removed: readonly GraphNode[];
}

/** The names under which others use what changed, what was removed, and what depends on either. */
export async function exportsAmong(
  context: Context,
  organisation: Organisation,
  change: Altered,
  reached: readonly Reach[],
): Promise<Pick<Outreach, 'exports' | 'packages'>> {
  const packages = packagesOf(await ledgerOf(context));
  const wanted = packages.length === 0 ? [] : [...(await demandIn(context.call, organisation, packages)).byName.keys()];
  return { exports: await exportsWanted(context, wanted, change, reached), packages };
}

/** The same, among these export names. It reads the context's repository alone. */
export async function exportsWanted(
  context: Context,
  wanted: string[],
  { nodes, removed }: Altered,
  reached: readonly Reach[],
): Promise<Outreach['exports']> {
  if (wanted.length === 0) return [];
  const users = reached.filter(
    ({ id, type, isInlineTest }) =>
      type !== 'IMPORTS' && type !== 'OVERRIDES' && !isInlineTest && !isTestPath(pathOfId(id)),
  );
  const affected = [
    ...nodes,
    ...(
      await nodeMap(
        context.graph,
        users.map(({ id }) => id),
      )
    ).values(),
  ].filter(({ type }) => type !== 'File');
  const lines = new Map([...affected, ...removed].map(({ id, start }) => [id, start]));
  const names = [...(await exportNamesOf(context, affected, wanted)), ...(await formerNames(context, removed, wanted))];
  return names.map((name) => ({ ...name, line: lines.get(name.target)! }));
}

/** A name that leads nowhere now, and ends as a removed symbol was called. */
async function formerNames(context: Context, removed: readonly GraphNode[], wanted: string[]): Promise<Offered[]> {
  if (removed.length === 0) return [];
  const ledger = await ledgerOf(context);
  const byName = new Map(removed.map((node) => [node.name, node]));
  const nodeOf = (name: string): GraphNode | undefined => byName.get(exportPathOf(name).steps.at(-1) ?? '');
  const found: Offered[] = [];
  for (const publication of ledger.publications) {
    const names = wanted.filter((name) => nodeOf(name) && offers(publication, name));
    const resolved = await resolvedHere(context, ledger, publication, names);
    for (const name of names) {
      const { entry, symbols, onward } = resolved.get(name)!;
      if (symbols.length + onward.length > 0) continue;
      // A module that is there and lacks the very name breaks its importers for certain.
      const isPlain = entry !== undefined && exportPathOf(name).steps.length === 1;
      const doubt = isPlain ? publication.doubt : 'removed, so matched by name';
      const publisher = { identity: context.repository.identity, path: publication.path, doubt };
      found.push({ name, target: nodeOf(name)!.id, isGone: true, publisher });
    }
  }
  return found;
}
