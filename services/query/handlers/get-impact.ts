import { type GraphNode, pathOfId } from '../../../contracts/graph.ts';
import { counted, shortName } from '../../../contracts/operations/answer.ts';
import type { Affected, getImpact, Impact } from '../../../contracts/operations/get-impact.ts';
import type { Touched } from '../../../contracts/operations/impact-keys.ts';
import { compareText, distinct, groupBy } from '../../../graph/collections.ts';
import { MAX_FOLLOWED, type Reach, type Spread, spreadOf } from '../../../graph/impact.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';
import { blindSpotsFor, isSource, isSourceFile } from '../../../graph/answers/blind-spots.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { isTemplate, MOST_TEMPLATES } from '../../../graph/templates.ts';
import { runnableTestsAmong } from '../../../graph/test-code.ts';
import { outlinedLanguageFor, outlinedLanguageOf } from '../../../languages/registry.ts';
import { affectedOf } from '../impact/affected.ts';
import { type Change, changeOf } from '../impact/change.ts';
import { keysOfImpact } from '../impact/keys.ts';
import { defaultDepth, listsCode } from '../impact/profiles.ts';
import { fixtureNotes, isCalledImplicitly, templateNotes, unusedNotes } from '../unseen-uses.ts';
import { unresolvedUses } from '../uses.ts';
import { listNote, viewOf } from '../../../graph/answers/views.ts';

/** So many starting points, test files, keys and crossings come before the affected code, so that a first page shows some of each. */
const LEADING = 8;
/** A name with more unresolved sites than this, such as `name` or `save`, mostly means something else. */
const MOST_NAMESAKES = 20;

type Placed = Reach & { path: string };
type TestFile = { path: string; nearest?: Placed; count: number };

export async function answerImpact(context: Context, input: InputOf<typeof getImpact>): Promise<Impact> {
  const { profile = 'all', depth = defaultDepth(profile), sort = 'distance', project } = input;
  const change = await changeOf(context, input);
  const spread = await spreadOf(context.graph, change.nodes, change.users, depth);
  const paths = distinct([...change.nodes, ...change.listed].map((node) => node.path)).filter((path) =>
    isCode(context, path),
  );
  const showsCode = listsCode(profile);
  const outside = await keysOfImpact(context, change, spread.reached, { depth, profile, project });
  const [sites, blindSpots, unseen, runnable] = await Promise.all([
    unresolvedUses(context, spread.names, paths),
    blindSpotsFor(context, spread.names, paths),
    unseenNotes(context, change, spread.reached, outside.keys),
    runnableTestsAmong(
      context.graph,
      [...change.nodes, ...spread.reached].map(({ id }) => pathOfId(id)),
    ),
  ]);

  const byPlace = (a: { path: string; line: number; id: string }, b: typeof a): number =>
    compareText(a.path, b.path) || a.line - b.line || compareText(a.id, b.id);
  const reached: Placed[] = (showsCode ? spread.reached : [])
    .map((reach) => ({ ...reach, path: pathOfId(reach.id) }))
    .sort((a, b) => a.distance - b.distance || remoteness(a, runnable) - remoteness(b, runnable) || byPlace(a, b));
  const inTests = groupBy(reached, ({ path, isInlineTest }) => isInlineTest || runnable.has(path));
  const affected = inTests.get(false) ?? [];
  if (sort === 'path') affected.sort(byPlace);
  const tests = testFiles(
    showsCode ? change.nodes.filter(({ path }) => runnable.has(path)) : [],
    inTests.get(true) ?? [],
  );
  const known = new Set([...change.nodes, ...spread.reached].map(({ id }) => id));
  const namesakes = sites
    .filter((site) => !known.has(site.from))
    .map(({ from, lines, name }) => ({ id: from, path: pathOfId(from), line: lines[0]!, name }))
    .sort((a, b) => byPlace(a, b) || compareText(a.name, b.name));
  const near = new Set([
    ...paths,
    ...spread.reached.flatMap(({ id, distance }) => (distance === 1 ? pathOfId(id) : [])),
  ]);
  const byName = groupBy(namesakes, ({ name }) => name);
  const byWorth = groupBy(namesakes, ({ name, path }) => near.has(path) || byName.get(name)!.length <= MOST_NAMESAKES);
  const heuristic = byWorth.get(true) ?? [];
  const commonNames = listNote(
    'Common names, whose unresolved sites are listed only in files that use the change; find_references has all',
    distinct((byWorth.get(false) ?? []).map(({ name }) => name)),
  );

  const { keys } = outside;
  const [crossings, doubtfulCrossings] = byCertainty(outside.crossings);
  const [chains, doubtfulChains] = byCertainty(outside.chains);
  const downstream = outside.downstream.toSorted(
    (a, b) => compareText(a.repository, b.repository) || a.distance - b.distance || byPlace(a, b),
  );

  const summary = {
    subject: change.subject,
    depth,
    sort,
    profile,
    owners: outside.owners,
    totals: {
      changed: change.listed.length,
      by_distance: Array.from(
        { length: depth },
        (_, index) => affected.filter(({ distance }) => distance === index + 1).length,
      ),
      files: new Set(affected.map(({ path }) => path)).size,
      test_files: tests.length,
      heuristic: namesakes.length,
      keys: keys.length,
      crossings: crossings.length,
      heuristic_crossings: doubtfulCrossings.length,
      repositories: distinct(crossings.map(({ to }) => to.repository)).sort(),
      downstream: downstream.length,
      chains: chains.length,
      heuristic_chains: doubtfulChains.length,
    },
    notes: [...change.notes, ...unseen, ...commonNames, ...limitNotes(spread, depth), ...outside.notes],
  };
  const leadingTests = sort === 'tests' ? tests.length : LEADING;
  const all = [
    ...change.listed.slice(0, LEADING),
    ...tests.slice(0, leadingTests),
    ...chains,
    ...keys.slice(0, showsCode ? LEADING : undefined),
    ...crossings.slice(0, 2 * LEADING),
    ...affected,
    ...crossings.slice(2 * LEADING),
    ...downstream,
    ...keys.slice(showsCode ? LEADING : keys.length),
    ...tests.slice(leadingTests),
    ...change.listed.slice(LEADING),
    ...doubtfulChains,
    ...doubtfulCrossings,
    ...heuristic,
  ];
  const shown = context.pager.window(all, 60).map((item): Partial<Impact> => {
    if ('start' in item) return { changed: [{ ...viewOf(item), ...(item.removed && { removed: true }) }] };
    if ('count' in item)
      return {
        tests: [{ ...(item.nearest ? affectedOf(item.nearest) : changedItself(item.path)), count: item.count }],
      };
    if ('steps' in item) return { chains: [item] };
    if ('hop' in item) return { crossings: [item] };
    if ('verb' in item) return { keys: [item as Touched] };
    if ('name' in item) return { heuristic: [item] };
    return 'route' in item ? { downstream: [item] } : { affected: [affectedOf(item)] };
  });
  return context.answer(all.length, shown, (items) => {
    const beyond = {
      crossings: items.flatMap((item) => item.crossings ?? []),
      downstream: items.flatMap((item) => item.downstream ?? []),
      chains: items.flatMap((item) => item.chains ?? []),
    };
    const ends = [...beyond.crossings.flatMap(({ from, to }) => [from, to]), ...beyond.downstream, ...beyond.chains];
    return {
      ...summary,
      span: outside.spanCiting?.(
        ends.map(({ repository }) => repository).filter((name) => name !== context.header.name),
      ),
      changed: items.flatMap((item) => item.changed ?? []),
      tests: items.flatMap((item) => item.tests ?? []),
      affected: items.flatMap((item) => item.affected ?? []),
      keys: items.flatMap((item) => item.keys ?? []),
      ...beyond,
      heuristic: items.flatMap((item) => item.heuristic ?? []),
      blind_spots: blindSpots,
    };
  });
}

/** A file that a change removes has no record. */
function isCode({ tree }: Context, path: string): boolean {
  const file = tree.file(path);
  return file ? isSourceFile(file) : isSource(path);
}

function isOutlined({ tree }: Context, path: string): boolean {
  const file = tree.file(path);
  return (file ? outlinedLanguageOf(file) : outlinedLanguageFor(path)) !== undefined;
}

function byCertainty<Item extends { certain: boolean }>(items: Item[]): [certain: Item[], heuristic: Item[]] {
  return [items.filter(({ certain }) => certain), items.filter(({ certain }) => !certain)];
}

/** Last come the helpers of tests, and before them mere mentions of a class whose constructor is affected. */
function remoteness({ path, type, via }: Placed, runnable: ReadonlySet<string>): number {
  return 2 * Number(isTestPath(path) && !runnable.has(path)) + Number(type === 'REFERENCES' && via?.as === 'class');
}

/** Where the graph ends although the effect may go on. Without these, a short answer would read as "safe". */
async function unseenNotes(
  context: Context,
  { target, nodes, listed }: Change,
  reached: Reach[],
  keys: Touched[],
): Promise<string[]> {
  const users = reached.map(({ id }) => id);
  const starts = target ? [target] : listed;
  const ids = [...starts.map(({ id }) => id), ...users];
  return [
    ...listNote(
      'Not code, so only its importers are known, and not what else reads it',
      starts
        .filter(({ path }) => !isCode(context, path) && !isTemplate(path) && !keys.some((key) => key.path === path))
        .map(({ path }) => path),
    ),
    ...listNote(
      'Only outlined, so dependents and tests are known by imports and by name alone',
      distinct(starts.map(({ path }) => path)).filter((path) => isOutlined(context, path)),
    ),
    ...listNote(
      'Called without being named, so users of the class may be affected too',
      ids.filter((id) => isCalledImplicitly(id) && !isTestPath(pathOfId(id))).map(shortName),
    ),
    ...templateNotes([...nodes, ...listed].map(({ path }) => path)),
    ...fixtureNotes([...nodes.map(({ path }) => path), ...users.map(pathOfId)]),
    ...(target ? await unusedNotes(context, target, users) : []),
  ];
}

/** Those that changed themselves come first, then the nearest, then those with the most affected symbols. */
function testFiles(changed: readonly GraphNode[], reached: Placed[]): TestFile[] {
  const own = distinct(changed.map((node) => node.path))
    .filter(isSource)
    .sort();
  const others = [...groupBy(reached, ({ path }) => path)]
    .filter(([path]) => !own.includes(path))
    .map(([path, group]) => ({ path, nearest: group[0]!, count: group.length }))
    .sort((a, b) => a.nearest.distance - b.nearest.distance || b.count - a.count);
  return [...own.map((path) => ({ path, count: 1 })), ...others];
}

function changedItself(path: string): Affected {
  return { id: path, path, line: 1, distance: 0, evidence: 'exact', route: [] };
}

function limitNotes({ cut, frontier, unsearchedTemplates }: Spread, depth: number): string[] {
  return [
    cut > 0 &&
      `The totals are lower bounds: only ${MAX_FOLLOWED} symbols are followed at each distance, which left out the users of ${cut}.`,
    unsearchedTemplates > 0 &&
      `The totals are lower bounds: only ${MOST_TEMPLATES} templates are followed at each distance, which left out the users of ${unsearchedTemplates}.`,
    frontier > 0 &&
      `The users of ${counted(frontier, 'symbol')} at distance ${depth} were not followed; a greater depth may find more.`,
  ].filter((note) => note !== false);
}
