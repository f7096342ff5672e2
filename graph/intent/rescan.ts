import type { FrozenDependency, FrozenSide, Objection } from '../../contracts/change-tasks.ts';
import { ALIAS, CODE_EDGE_TYPES, type GraphEdge, packageNameOfId, pathOfId } from '../../contracts/graph.ts';
import { proofLine } from '../../contracts/operations/structure/shapes.ts';
import { narrowedDiff } from '../access/diff.ts';
import { codeIn, inProofOrder } from '../analysis/file-graph.ts';
import type { Context } from '../answers/context.ts';
import { compareText, distinct } from '../collections.ts';
import { importsModule } from '../edges.ts';
import { proofOf } from '../features/views.ts';
import { selectionAt } from './dependencies.ts';
import { innermostOf, siteHash, suspectSites } from './freeze.ts';
import { lineHash } from './likeness.ts';
import { follow, heirOf } from './pins.ts';

const MAX_DETOUR_STEPS = 6;
const MAX_NAMED = 3;

/** A frozen side in this checkout. */
interface Side {
  files: string[];
  holds(id: string): boolean;
  /** The paths of the ends that nothing was found to have become of. */
  lost: string[];
}

/** Why the dependency cannot be said to be gone from this checkout. `revision` is that on which it was frozen. */
export async function objectionsTo(
  context: Context,
  dependency: FrozenDependency,
  revision: string | undefined,
): Promise<Objection[]> {
  const { graph, header, tree } = context;
  if (!header.fresh) return [{ text: 'the graph is not fresh, so there was no rescan.', paths: [] }];
  const [frozenSource, frozenTarget] = [await thawed(context, dependency.from), await thawed(context, dependency.to)];
  const source = await withNewcomers(context, dependency.from, frozenSource, frozenTarget);
  const target = await withNewcomers(context, dependency.to, frozenTarget, source);

  const targetIds = (await graph.nodesInFiles(target.files)).map(({ id }) => id).filter(target.holds);
  const arriving = (await graph.edgesTo(targetIds, CODE_EDGE_TYPES)).filter(({ from }) => !target.holds(from));
  const remaining = arriving.filter(({ from }) => source.holds(from)).sort(inProofOrder);
  if (remaining.length > 0) return some(remaining.map((edge) => about([edge], 'the dependency is still there:')));

  const known = new Set(dependency.otherUsers);
  const newUses = arriving.filter(({ from }) => !known.has(lineHash(from))).sort(inProofOrder);
  const leaving = (await codeIn(graph, source.files)).edges.filter(({ from }) => source.holds(from));
  const unresolved = new Set(dependency.unresolved);
  const sites = (await suspectSites(context, source.files, dependency.edges))
    .filter((site) => (site.kind === 'import' || source.holds(site.from)) && !unresolved.has(siteHash(site)))
    .sort((a, b) => compareText(a.from, b.from) || a.lines[0]! - b.lines[0]!);
  const specifiers = new Set(dependency.edges.filter(importsModule).map(({ detail }) => detail));
  const rerouted = leaving.filter(({ to, detail }) => packageNameOfId(to) && specifiers.has(detail)).sort(inProofOrder);
  const unread = source.files.filter((path) => tree.file(path)!.status !== 'indexed');
  const [lost] = source.lost;

  return [
    ...some(await detours(context, dependency, arriving, newUses, source, target)),
    ...some(rerouted.map((edge) => about([edge], 'the import is still there, and only resolves elsewhere:'))),
    ...some(
      sites.map(({ from, lines, kind, name }) => ({
        text: `${pathOfId(from)}:${lines[0]} has a new ${kind} of ${name} that could not be resolved.`,
        paths: [pathOfId(from)],
      })),
    ),
    ...some(unread.map((path) => ({ text: `${path} could not be read whole.`, paths: [path] }))),
    ...(lost ? some(newUses.map((edge) => about([edge], `code of ${lost} is gone, and this use is new:`))) : []),
    ...some(await renamedTargets(context, dependency, target, leaving)),
    ...some(await notKnownDeleted(context, [...source.lost, ...target.lost], revision)),
  ];
}

/** Its members, and what its ends have become. */
async function thawed(context: Context, side: FrozenSide): Promise<Side> {
  const members = new Set(side.members);
  const lost: string[] = [];
  const apart = [...side.apart];
  for (const pin of side.ends) {
    const heir = await heirOf(context, pin);
    if (!heir) lost.push(pathOfId(pin.id));
    else members.add(heir.id);
    if (heir?.type === 'File') apart.push(...side.apart.map((id) => id.replace(`${pin.id}::`, () => `${heir.id}::`)));
  }
  const borders = new Set([...members, ...apart]);
  return {
    files: distinct([...members].map(pathOfId)).filter((path) => context.tree.file(path)),
    holds: (id) => members.has(innermostOf(borders, id) ?? ''),
    lost: distinct(lost),
  };
}

/** A part's new files count too. So regrouping can add to a side, but never take from it. */
async function withNewcomers(context: Context, { pin }: FrozenSide, side: Side, other: Side): Promise<Side> {
  const { now } = (await follow(context, [pin])).get(pin)!;
  if (!now) return side;
  const selection = await selectionAt(context, now);
  return {
    ...side,
    files: distinct([...side.files, ...selection.files]),
    holds: (id) => side.holds(id) || (selection.holds(id) && !other.holds(id)),
  };
}

/** Ways from the source to the target through an alias, a barrel, or code that did not use the target before. */
async function detours(
  { graph }: Context,
  dependency: FrozenDependency,
  arriving: readonly GraphEdge[],
  newUses: readonly GraphEdge[],
  source: Side,
  target: Side,
): Promise<Objection[]> {
  // Importing a file that uses the target in one of its functions is not using that function.
  const users = new Set(arriving.flatMap(({ from }) => (from.includes('::') ? [pathOfId(from)] : [])));
  const isForEffect = dependency.edges.every(({ to }) => !to.includes('::'));
  const isNew = new Set(newUses);
  let routes = arriving
    .filter((edge) => isNew.has(edge) || edge.detail === ALIAS || (isForEffect && edge.type === 'IMPORTS'))
    .filter(({ from }) => !users.has(from))
    .sort(inProofOrder)
    .map((edge) => [edge]);
  const met = new Set<string>();
  for (let step = 0; step < MAX_DETOUR_STEPS && routes.length > 0; step++) {
    const byStart = new Map<string, GraphEdge[]>();
    for (const route of routes) {
      const { from } = route[0]!;
      // Making an instance runs its constructor.
      const owner = from.replace(/(?<=::.+)\.(constructor|__init__)$/, '');
      for (const id of [from, owner]) if (!met.has(id) && met.add(id)) byStart.set(id, route);
    }
    const edges = (await graph.edgesTo([...byStart.keys()], CODE_EDGE_TYPES)).sort(inProofOrder);
    routes = edges.filter(({ from }) => !target.holds(from)).map((edge) => [edge, ...byStart.get(edge.to)!]);
    const found = routes.filter(([first]) => source.holds(first!.from));
    if (found.length > 0) return found.map((route) => about(route, 'the dependency only takes a detour:'));
  }
  return [];
}

/** A used file that was renamed and rewritten at once is told by the names that are still used. */
async function renamedTargets(
  { graph }: Context,
  dependency: FrozenDependency,
  { lost }: Side,
  leaving: readonly GraphEdge[],
): Promise<Objection[]> {
  const nameIn = (id: string): string => id.slice(pathOfId(id).length);
  const used = dependency.edges.map(({ to }) => to).filter((id) => lost.includes(pathOfId(id)) && nameIn(id));
  const left = new Set((used.length > 0 ? await graph.nodesById(used) : []).map(({ id }) => id));
  const names = new Set(used.filter((id) => !left.has(id)).map(nameIn));
  return leaving
    .filter(({ from, to }) => names.has(nameIn(to)) && pathOfId(from) !== pathOfId(to))
    .sort(inProofOrder)
    .map((edge) => about([edge], 'a used file is gone, and may only have been renamed:'));
}

/** A file also leaves the graph when it is ignored. Only git can tell that it was deleted. */
async function notKnownDeleted(
  { call, repository, tree }: Context,
  lost: readonly string[],
  base: string | undefined,
): Promise<Objection[]> {
  const paths = distinct(lost).filter((path) => !tree.file(path));
  if (paths.length === 0) return [];
  const diff = base ? await call.bus.request('ingest.diff', { repository, base }).catch(() => '') : '';
  const isDeleted = (path: string): boolean =>
    /^deleted file mode /m.test(narrowedDiff(diff, { level: 'code', key: path, sees: (each) => each === path }));
  return paths
    .filter((path) => !isDeleted(path))
    .map((path) => ({ text: `${path} is no longer indexed, but git does not show it as deleted.`, paths: [path] }));
}

function about(edges: readonly GraphEdge[], words: string): Objection {
  return {
    text: `${words} ${edges.map((edge) => proofLine(proofOf(edge))).join(', then ')}`,
    paths: distinct(edges.flatMap(({ from, to }) => (packageNameOfId(to) ? [from] : [from, to]).map(pathOfId))),
  };
}

function some(objections: readonly Objection[]): Objection[] {
  const named = objections.slice(0, MAX_NAMED);
  const rest = objections.slice(MAX_NAMED);
  if (rest.length === 0) return named;
  return [
    ...named,
    { text: `and ${rest.length} more like these.`, paths: distinct(rest.flatMap(({ paths }) => paths)) },
  ];
}
