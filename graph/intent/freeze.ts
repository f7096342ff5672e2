import type { FrozenDependency, FrozenSide } from '../../contracts/change-tasks.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import {
  CODE_EDGE_TYPES,
  type GraphEdge,
  type GraphNode,
  pathOfId,
  type UnresolvedSite,
} from '../../contracts/graph.ts';
import type { Pin } from '../../contracts/pins.ts';
import type { Context } from '../answers/context.ts';
import { oneLine } from '../answers/views.ts';
import { distinct } from '../collections.ts';
import { edgesBetween } from '../features/relations.ts';
import type { Selection } from '../features/selection.ts';
import { lineHash } from './likeness.ts';
import { pinOfPart } from './mentions.ts';
import { linesOf, pinOf } from './pins.ts';

const MAX_EVIDENCE_FILES = 100;
/** An import of anything but a plain string leaves no trace in the graph. */
const COMPUTED_IMPORT =
  /\b(?:import|require|import_module|__import__)\((?!\s*(?:'[^'\n]*'|"[^"\n]*")\s*[,)])\s*([^)]{1,200})/g;

/** Writes a dependency down as files and symbols, so that it means the same under any later grouping. */
export async function freeze(context: Context, from: Selection, to: Selection): Promise<FrozenDependency> {
  const { graph, tree } = context;
  const [sources, targets] = await Promise.all([graph.nodesInFiles(from.files), graph.nodesInFiles(to.files)]);
  const isSource = (id: string): boolean => from.holds(id) && !to.holds(id);
  const isTarget = (id: string): boolean => to.holds(id) && !from.holds(id);
  if (!sources.some(({ id }) => isSource(id)) || !targets.some(({ id }) => isTarget(id)))
    throw new CodeatlasError(
      'invalid_input',
      `One of ${from.id} and ${to.id} holds the other. Name two separate parts.`,
    );
  const edges = (await edgesBetween(context, from, to)).filter((edge) => isSource(edge.from) && isTarget(edge.to));
  if (edges.length === 0)
    throw new CodeatlasError('invalid_input', `No edge leads from ${from.id} to ${to.id}, so there is none to remove.`);
  if (distinct(edges.flatMap((edge) => [edge.from, edge.to].map(pathOfId))).length > MAX_EVIDENCE_FILES) {
    const size = `The dependency has its ends in more than ${MAX_EVIDENCE_FILES} files`;
    throw new CodeatlasError('limit_exceeded', `${size}. Make a task for a smaller part of it.`);
  }

  const arriving = await graph.edgesTo(targets.map(({ id }) => id).filter(isTarget), CODE_EDGE_TYPES);
  const others = arriving.map((edge) => edge.from).filter((id) => !isSource(id) && !isTarget(id));
  const paths = distinct(edges.map((edge) => pathOfId(edge.from))).sort();
  const sites = await suspectSites(context, from.files, edges);
  return {
    from: await sideOf(
      context,
      from,
      sources,
      isSource,
      edges.map((edge) => edge.from),
    ),
    to: await sideOf(
      context,
      to,
      targets,
      isTarget,
      edges.map((edge) => edge.to),
    ),
    edges,
    files: paths.map((path) => ({ path, hash: tree.file(path)!.hash })),
    otherUsers: distinct(others.map(lineHash)),
    unresolved: distinct(sites.map(siteHash)),
  };
}

/** What these files leave unresolved, and what could be one of these edges in disguise. */
export async function suspectSites(
  context: Context,
  paths: readonly string[],
  edges: readonly GraphEdge[],
): Promise<UnresolvedSite[]> {
  const names = new Set(edges.filter(({ to }) => to.includes('::')).map(({ to }) => to.split(/::|\./).at(-1)));
  const sites = paths.length > 0 ? await context.graph.unresolvedInFiles(paths) : [];
  const computed = [...(await linesOf(context, paths))].flatMap(([from, lines]) =>
    [...lines.join('\n').matchAll(COMPUTED_IMPORT)].map(({ 1: name, index, input }): UnresolvedSite => {
      return { kind: 'import', name: oneLine(name!, 60), from, lines: [input.slice(0, index).split('\n').length] };
    }),
  );
  return [...sites.filter(({ kind, name }) => kind === 'import' || names.has(name)), ...computed];
}

export function siteHash({ from, name }: UnresolvedSite): number {
  return lineHash(`${pathOfId(from)}/${name}`);
}

/** The innermost of these that is the id, or holds it. */
export function innermostOf(ids: ReadonlySet<string>, id: string): string | undefined {
  const path = pathOfId(id);
  for (let end = id.length; end > path.length; end = id.lastIndexOf('.', end - 1)) {
    if (ids.has(id.slice(0, end))) return id.slice(0, end);
  }
  return ids.has(path) ? path : undefined;
}

async function sideOf(
  context: Context,
  selection: Selection,
  nodes: readonly GraphNode[],
  holds: (id: string) => boolean,
  endIds: readonly string[],
): Promise<FrozenSide> {
  const borders = nodes.filter(({ id, parent }) => holds(id) !== (parent !== undefined && holds(parent)));
  const members = borders.filter(({ id }) => holds(id));
  const memberIds = new Set(members.map(({ id }) => id));
  const wanted = new Set(endIds.map((id) => innermostOf(memberIds, id)));
  const ends: Pin[] = [];
  for (const member of members) if (wanted.has(member.id)) ends.push(await pinOf(context, member));
  const pin = await pinOfPart(context, selection.group ?? selection.node!);
  return {
    pin: { ...pin, paths: distinct([...pin.paths, ...selection.files]) },
    members: [...memberIds].sort(),
    apart: borders.flatMap(({ id }) => (holds(id) ? [] : [id])).sort(),
    ends,
  };
}
