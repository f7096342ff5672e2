import { type GraphNode, pathOfId } from '../../../contracts/graph.ts';
import { counted, shortName } from '../../../contracts/operations/answer.ts';
import type { Affected, getImpact, Impact } from '../../../contracts/operations/get-impact.ts';
import { compareText, distinct, groupBy } from '../../../graph/collections.ts';
import { MAX_FOLLOWED, type Reach, type Spread, spreadOf } from '../../../graph/impact.ts';
import { isRunnableTest, isTestPath } from '../../../graph/search/path-roles.ts';
import { blindSpotsFor, isSource } from '../../../graph/answers/blind-spots.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { type Change, changeOf } from '../impact/change.ts';
import { fixtureNotes, isCalledImplicitly, unusedNotes } from '../unseen-uses.ts';
import { unresolvedUses } from '../uses.ts';
import { listNote, viewOf } from '../../../graph/answers/views.ts';

const DEFAULT_DEPTH = 3;
/** So many starting points and test files come before the affected code, so that a first page shows some of each. */
const LEADING = 8;

type Placed = Reach & { path: string };
type TestFile = { path: string; nearest?: Placed; count: number };

export async function answerImpact(context: Context, input: InputOf<typeof getImpact>): Promise<Impact> {
  const { depth = DEFAULT_DEPTH, sort = 'distance' } = input;
  const change = await changeOf(context, input);
  const spread = await spreadOf(context.graph, change.nodes, change.orphans, depth);
  const paths = distinct([...change.nodes, ...change.listed].map((node) => node.path)).filter(isSource);
  const [sites, blindSpots, unseen] = await Promise.all([
    unresolvedUses(context, spread.names, paths),
    blindSpotsFor(context, spread.names, paths),
    unseenNotes(context, change, spread.reached),
  ]);

  const byPlace = (a: { path: string; line: number; id: string }, b: typeof a): number =>
    compareText(a.path, b.path) || a.line - b.line || compareText(a.id, b.id);
  const reached = spread.reached
    .map((reach) => ({ ...reach, path: pathOfId(reach.id) }))
    .sort((a, b) => a.distance - b.distance || remoteness(a) - remoteness(b) || byPlace(a, b));
  const inTests = groupBy(reached, ({ path }) => isRunnableTest(path));
  const affected = inTests.get(false) ?? [];
  if (sort === 'path') affected.sort(byPlace);
  const tests = testFiles(change.nodes, inTests.get(true) ?? []);
  const known = new Set([...change.nodes, ...reached].map(({ id }) => id));
  const heuristic = sites
    .filter((site) => !known.has(site.from))
    .map(({ from, lines, name }) => ({ id: from, path: pathOfId(from), line: lines[0]!, name }))
    .sort((a, b) => byPlace(a, b) || compareText(a.name, b.name));

  const summary = {
    subject: change.subject,
    depth,
    sort,
    totals: {
      changed: change.listed.length,
      by_distance: Array.from(
        { length: depth },
        (_, index) => affected.filter(({ distance }) => distance === index + 1).length,
      ),
      files: new Set(affected.map(({ path }) => path)).size,
      test_files: tests.length,
      heuristic: heuristic.length,
    },
    notes: [...change.notes, ...unseen, ...limitNotes(spread, depth)],
  };
  const leadingTests = sort === 'tests' ? tests.length : LEADING;
  const all = [
    ...change.listed.slice(0, LEADING),
    ...tests.slice(0, leadingTests),
    ...affected,
    ...tests.slice(leadingTests),
    ...change.listed.slice(LEADING),
    ...heuristic,
  ];
  const shown = context.pager
    .window(all, 60)
    .map((item): Partial<Pick<Impact, 'changed' | 'tests' | 'affected' | 'heuristic'>> => {
      if ('start' in item) return { changed: [{ ...viewOf(item), ...(item.removed && { removed: true }) }] };
      if ('count' in item)
        return {
          tests: [{ ...(item.nearest ? affectedOf(item.nearest) : changedItself(item.path)), count: item.count }],
        };
      return 'distance' in item ? { affected: [affectedOf(item)] } : { heuristic: [item] };
    });
  return context.answer(all.length, shown, (items) => ({
    ...summary,
    changed: items.flatMap((item) => item.changed ?? []),
    tests: items.flatMap((item) => item.tests ?? []),
    affected: items.flatMap((item) => item.affected ?? []),
    heuristic: items.flatMap((item) => item.heuristic ?? []),
    blind_spots: blindSpots,
  }));
}

/** Last come the helpers of tests, and before them mere mentions of a class whose constructor is affected. */
function remoteness({ path, type, via }: Placed): number {
  return 2 * Number(isTestPath(path) && !isRunnableTest(path)) + Number(type === 'REFERENCES' && via?.as === 'class');
}

/** Where the graph ends although the effect may go on. Without these, a short answer would read as "safe". */
async function unseenNotes(context: Context, { target, nodes, listed }: Change, reached: Reach[]): Promise<string[]> {
  const users = reached.map(({ id }) => id);
  const starts = target ? [target] : listed;
  const ids = [...starts.map(({ id }) => id), ...users];
  return [
    ...listNote(
      'Not code, so only its importers are known, and not what else reads it',
      starts.filter(({ path }) => !isSource(path)).map(({ path }) => path),
    ),
    ...listNote(
      'Called without being named, so users of the class may be affected too',
      ids.filter((id) => isCalledImplicitly(id) && !isTestPath(pathOfId(id))).map(shortName),
    ),
    ...fixtureNotes([...nodes.map(({ path }) => path), ...users.map(pathOfId)]),
    ...(target ? await unusedNotes(context, target, users) : []),
  ];
}

/** Those that changed themselves come first, then the nearest, then those with the most affected symbols. */
function testFiles(changed: readonly GraphNode[], reached: Placed[]): TestFile[] {
  const own = distinct(changed.map((node) => node.path))
    .filter((path) => isRunnableTest(path) && isSource(path))
    .sort();
  const others = [...groupBy(reached, ({ path }) => path)]
    .filter(([path]) => !own.includes(path))
    .map(([path, group]) => ({ path, nearest: group[0]!, count: group.length }))
    .sort((a, b) => a.nearest.distance - b.nearest.distance || b.count - a.count);
  return [...own.map((path) => ({ path, count: 1 })), ...others];
}

function affectedOf(reach: Placed): Affected {
  const route: Affected['route'] = [];
  for (let step: Reach | undefined = reach; step; step = step.next)
    route.push({
      type: step.type,
      to: step.to,
      ...(step.via && { via: step.via }),
      ...(step.alias && { alias: true }),
    });
  const { id, path, line, distance, evidence } = reach;
  return { id, path, line, distance, evidence, route };
}

function changedItself(path: string): Affected {
  return { id: path, path, line: 1, distance: 0, evidence: 'exact', route: [] };
}

function limitNotes({ cut, frontier }: Spread, depth: number): string[] {
  return [
    cut > 0 &&
      `The totals are lower bounds: only ${MAX_FOLLOWED} symbols are followed at each distance, which left out the users of ${cut}.`,
    frontier > 0 &&
      `The users of ${counted(frontier, 'symbol')} at distance ${depth} were not followed; a greater depth may find more.`,
  ].filter((note) => note !== false);
}
