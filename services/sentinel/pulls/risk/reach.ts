import { type GraphNode, pathOfId, qualifiedNameOfId } from '../../../../contracts/graph.ts';
import { counted, shortName } from '../../../../contracts/operations/answer.ts';
import type { Factor } from '../../../../contracts/operations/pulls/review.ts';
import { entryPointsOf } from '../../../../graph/analysis/entry-points.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { innermostIn } from '../../../../graph/change/edits.ts';
import type { LeftBehind } from '../../../../graph/change/left-behind.ts';
import { distinct } from '../../../../graph/collections.ts';
import { testEvidenceOf } from '../../../../graph/evidence/evidence.ts';
import { type Reach, type Spread, spreadOf } from '../../../../graph/impact.ts';
import { isFunction, nodeMap } from '../../../../graph/nodes.ts';
import { isTestPath } from '../../../../graph/search/path-roles.ts';
import { isTestCode } from '../../../../graph/test-code.ts';
import { unresolvedIn } from '../../alignment/judge.ts';
import { roleOf } from '../../alignment/roles.ts';
import type { Draft, Subject } from '../subject.ts';
import { shareOf } from './share.ts';

const MOST_FOLLOWED = 60;
const BLAST_DEPTH = 2;
const TEST_DEPTH = 5;
const FILES_REACHED = { medium: 10, high: 40 };
const MANY_GAPS = 5;

interface Changed {
  node: GraphNode;
  isNew: boolean;
  lines: number;
  spread: Spread;
}

export interface Reaches {
  /** The symbols of the product that changed, the largest edits first, each with what depends on it. */
  changed: Changed[];
  /** How many more there are. */
  unfollowed: number;
}

export async function reachesOf({ comparison: { after }, edits, isProduct }: Subject): Promise<Reaches> {
  // What only moved or was renamed does what it did, and a caller that it left behind counts by itself.
  const own = edits.filter((edit) => edit.after && edit.kind !== 'renamed' && isProduct(edit.path));
  const parents = await nodeMap(
    after.graph,
    own.flatMap((edit) => edit.after!.node.parent ?? []),
  );
  const byId = new Map<string, Omit<Changed, 'spread'>>();
  for (const edit of own) {
    const parent = parents.get(edit.after!.node.parent!);
    // A function inside another is used through it. A class is not changed for all its users by one new field.
    const nodes =
      parent && isFunction(parent)
        ? [parent]
        : isFunction(edit.after!.node)
          ? [edit.after!.node]
          : innermostIn({ ...edit, before: undefined });
    for (const node of distinct(nodes).filter((each) => each.type !== 'File' && !isTestCode(each))) {
      const known = byId.get(node.id);
      const isNew = own.some((each) => each.id === node.id && each.kind === 'added');
      byId.set(node.id, { node, isNew, lines: (known?.lines ?? 0) + edit.added.length + edit.removed.length });
    }
  }
  const all = [...byId.values()].sort((a, b) => b.lines - a.lines);
  const changed: Changed[] = [];
  for (const each of all.slice(0, MOST_FOLLOWED))
    changed.push({ ...each, spread: await spreadOf(after.graph, [each.node], [], TEST_DEPTH) });
  return { changed, unfollowed: all.length - changed.length };
}

export async function blastRadiusOf(
  { comparison, edits, isProduct }: Subject,
  { changed, unfollowed }: Reaches,
  left: readonly LeftBehind[],
  consumers: readonly Draft[],
): Promise<Factor> {
  const name = 'blast radius';
  const touched = new Set(comparison.files.map(({ patch }) => patch.to));
  const isOutside = (reach: Reach): boolean =>
    reach.distance <= BLAST_DEPTH &&
    !isTest(reach) &&
    isProduct(pathOfId(reach.id)) &&
    !touched.has(pathOfId(reach.id));
  const reaching = changed
    .filter(({ isNew }) => !isNew)
    .map(({ node, spread }) => {
      const users = spread.reached.filter(isOutside);
      return { node, users, files: distinct(users.map(({ id }) => pathOfId(id))) };
    })
    .filter(({ users }) => users.length > 0)
    .sort((a, b) => b.files.length - a.files.length);
  const { size } = new Set([
    ...reaching.flatMap(({ files }) => files),
    ...left.map(({ path }) => path).filter((path) => !touched.has(path) && isProduct(path)),
  ]);
  const broken = distinct(consumers.flatMap(({ kind, repository }) => (kind === 'breaks' ? repository! : [])));
  const level =
    broken.length > 0 || size >= FILES_REACHED.high ? 'high' : size >= FILES_REACHED.medium ? 'medium' : 'low';
  const blind =
    unresolvedIn(edits) ?? (unfollowed > 0 && `${counted(unfollowed, 'more changed symbol')} were not followed`);
  const names = changed.filter(({ isNew }) => !isNew).flatMap(({ spread }) => spread.names);
  const sites = (await comparison.after.graph.unresolvedByName(distinct(names))).filter(
    ({ from }) => !isTestPath(pathOfId(from)),
  );
  const parts = [
    size === 0
      ? 'no other file of the product was found to depend on what changed'
      : `${counted(size, 'other file depends', 'other files depend')} on what changed, within ${BLAST_DEPTH} steps`,
    broken.length > 0 && `it breaks ${oneLine(broken.join(', '), 80)}`,
    sites.length > 0 && `${counted(sites.length, 'unresolved use')} of the same names may add to that`,
    blind,
  ];
  return {
    name,
    level: blind && level === 'low' ? 'not_checked' : level,
    summary: `${parts.filter(Boolean).join('; ')}.`,
    evidence: reaching.map(({ node, users: [first], files }) => ({
      path: node.path,
      line: node.start,
      text: `${shortName(node.id)} reaches ${counted(files.length, 'file')}, as at ${pathOfId(first!.id)}:${first!.line}`,
    })),
  };
}

export async function testGapsOf({ comparison, edits }: Subject, { changed, unfollowed }: Reaches): Promise<Factor> {
  const name = 'test gaps';
  const functions = changed.filter(({ node }) => isFunction(node));
  const unresolved = unresolvedIn(edits);
  if (functions.length === 0) {
    const level = unresolved || changed.some(({ node }) => node.type === 'Class') ? 'not_checked' : 'low';
    return {
      name,
      level,
      summary: `${unresolved ?? (changed.length > 0 ? 'no changed line was placed in a function' : 'no function of the product changed')}.`,
      evidence: [],
    };
  }
  const { before, after } = comparison;
  const [now, former] = await Promise.all([testEvidenceOf(after), testEvidenceOf(before)]);
  const named = await after.graph.unresolvedByName(distinct(functions.map(({ node }) => node.name)));
  const inTests = new Set(named.filter(({ from }) => isTestPath(pathOfId(from))).map((site) => site.name));
  const unreached = functions.flatMap((each) => {
    const { node, spread } = each;
    const [measured, earlier] = [now.ofFunction(node.id), former.ofFunction(node.id)];
    const isMeasured = measured.status === 'not_covered';
    const mayBeRun =
      measured.tests.length + earlier.tests.length > 0 || spread.reached.some(isTest) || inTests.has(node.name);
    return mayBeRun && !isMeasured ? [] : { ...each, isMeasured };
  });
  // A test that calls a route, a command or a framework's hook leaves no edge to it.
  const ways = new Set(
    unreached.length > 0 ? (await entryPointsOf(after)).flatMap(({ id, kind }) => (kind === 'export' ? [] : id)) : [],
  );
  const gaps = unreached.filter(
    ({ node, spread, isMeasured }) =>
      isMeasured || !(named.some((site) => site.name === node.name) || isOpenEnded(node, spread, ways)),
  );
  const unknown = unreached.filter((each) => !gaps.includes(each));
  const tests = distinct(
    edits.flatMap(({ path, after: part }) => (roleOf(path) === 'tests' || (part && isTestCode(part.node)) ? path : [])),
  );
  const weighty = gaps.filter(({ isMeasured }) => isMeasured || tests.length === 0).length;
  const isUntested = tests.length === 0 && unreached.length > 0;
  const level =
    weighty >= MANY_GAPS ? 'high' : weighty > 0 || isUntested || gaps.length >= MANY_GAPS ? 'medium' : 'low';
  const share = ({ length }: unknown[]): string => shareOf(length, functions.length, 'changed function');
  const parts = [
    unreached.length === 0 && `tests seem to reach ${share(functions)}`,
    gaps.length > 0 && `no test reaches ${share(gaps)}`,
    unknown.length > 0 && `could not tell for ${share(unknown)}, which a test may call without naming`,
    tests.length > 0 ? `tests changed in ${counted(tests.length, 'file')}` : 'no test changed',
    now.tests.length === 0 && 'no run is measured, so this is by the graph alone',
    unfollowed > 0 && `${counted(unfollowed, 'more changed symbol')} were not followed`,
    unresolved,
  ];
  return {
    name,
    level: unresolved || (unfollowed > 0 && level === 'low') ? 'not_checked' : level,
    summary: `${parts.filter(Boolean).join('; ')}.`,
    evidence: [...gaps, ...(isUntested ? unknown : [])].map(({ node, isNew, isMeasured }) => ({
      path: node.path,
      line: node.start,
      text: `no test ${isMeasured ? 'ran' : 'is known to reach'} ${isNew ? 'the new ' : ''}${shortName(node.id)}`,
    })),
  };
}

/** Whether a way to it may begin outside the graph: past the depth, at a way in, or at a method that nothing names. */
function isOpenEnded(node: GraphNode, { reached, frontier, cut }: Spread, ways: ReadonlySet<string>): boolean {
  const used = new Set(reached.map(({ to }) => to));
  const isMember = (id: string): boolean => !!qualifiedNameOfId(id)?.includes('.');
  return frontier + cut > 0 || [node, ...reached].some(({ id }) => ways.has(id) || (isMember(id) && !used.has(id)));
}

function isTest({ id, isInlineTest }: Reach): boolean {
  return isInlineTest || isTestPath(pathOfId(id));
}
