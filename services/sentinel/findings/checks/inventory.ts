import type { FileRole } from '../../../../contracts/features.ts';
import { type GraphNode, symbolId } from '../../../../contracts/graph.ts';
import type { Risk } from '../../../../contracts/marks.ts';
import type { FileRecord } from '../../../../contracts/repository.ts';
import { filesByRole } from '../../../../graph/analysis/file-roles.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { nodeMap } from '../../../../graph/nodes.ts';

export type PlacedRisk<Kind extends Risk['kind']> = Risk & { kind: Kind; path: string; node?: GraphNode };

/** What the checks of one scan share. */
export interface Inventory {
  context: Context;
  /** The files to check. */
  files: readonly FileRecord[];
  includes(path: string): boolean;
  roleOf(path: string): FileRole | undefined;
  /** Those of the files to check. */
  marked: readonly GraphNode[];
}

export async function inventoryOf(context: Context, paths: readonly string[] | undefined): Promise<Inventory> {
  const { graph, tree } = context;
  const chosen = paths && new Set(paths);
  const includes = (path: string): boolean => chosen?.has(path) ?? true;
  const roles = new Map<string, FileRole>();
  for (const [role, files] of await filesByRole(context)) for (const { path } of files) roles.set(path, role);
  const nodes = await (chosen ? graph.nodesInFiles([...chosen]) : graph.markedNodes());
  return {
    context,
    files: tree.files.filter(({ path }) => includes(path)),
    includes,
    roleOf: (path) => roles.get(path),
    marked: nodes.filter(({ marks }) => marks),
  };
}

export function isProduct(path: string, { roleOf }: Inventory): boolean {
  return roleOf(path) === 'product';
}

/** The risks of one kind, each with the symbol that it is in. */
export async function risksIn<Kind extends Risk['kind']>(
  { context, marked, roleOf }: Inventory,
  kind: Kind,
  role?: FileRole,
): Promise<PlacedRisk<Kind>[]> {
  const risks = marked
    .filter(({ path }) => !role || roleOf(path) === role)
    .flatMap(({ path, marks }) =>
      (marks!.risks ?? [])
        .filter((risk): risk is Risk & { kind: Kind } => risk.kind === kind)
        .map((risk) => ({ risk, path, id: risk.symbol && symbolId(path, risk.symbol) })),
    );
  const nodes = await nodeMap(
    context.graph,
    risks.flatMap(({ id }) => id ?? []),
  );
  return risks.map(({ risk, path, id }) => ({ ...risk, path, node: nodes.get(id ?? '') }));
}
