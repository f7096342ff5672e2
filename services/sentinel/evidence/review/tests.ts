import { type GraphNode, pathOfId } from '../../../../contracts/graph.ts';
import { counted, shortName } from '../../../../contracts/operations/answer.ts';
import type { Gap, Place, Row } from '../../../../contracts/operations/evidence/shapes.ts';
import { filesByRole } from '../../../../graph/analysis/file-roles.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { remembered } from '../../../../graph/answers/remember.ts';
import { distinct } from '../../../../graph/collections.ts';
import { hasFailed, type TestResult } from '../../../../graph/evidence/model.ts';
import { inSourceOrder, isFunction, nodeMap } from '../../../../graph/nodes.ts';
import { bodiesOf, evidenceIn, hasRun, perFeature, wholesOf } from '../flows/bodies.ts';
import { nodesOf, type Subject } from '../subjects.ts';

/** What tests say of a subject. */
export interface Testing {
  present: Omit<Row, 'aspect'>;
  passing: Omit<Row, 'aspect'>;
  stale: Omit<Row, 'aspect'>;
  gaps: Gap[];
  /** Its functions, and those among them that were measured and that no test ran. */
  functions: GraphNode[];
  uncovered: GraphNode[];
  /** Where to start reading it. */
  home?: Place;
}

const usersIn = remembered(async () => new WeakMap<object, string[]>());

export const testingOf = perFeature(assessTesting);

async function assessTesting(context: Context, subject: Subject): Promise<Testing> {
  const nodes = await nodesOf(context, subject);
  const bodies = await bodiesOf(context, nodes);
  const functions = nodes.filter(({ id }) => bodies.has(id));
  const withStatus = (...statuses: string[]): GraphNode[] =>
    functions.filter((node) => statuses.includes(bodies.get(node.id)!.status));
  const tests = distinct([...bodies.values()].flatMap((body) => body.tests.map(({ test }) => test)));
  const outdated = tests.filter(({ isCurrent }) => !isCurrent);
  const uncovered = withStatus('not_covered');
  const home = homeOf(subject, nodes);
  const gaps: Gap[] = [];

  const present: Testing['present'] =
    tests.length > 0
      ? {
          answer: 'yes',
          reason: `${testsLabel(tests)} ran ${withStatus('passed', 'failed', 'ran', 'stale').length} of its ${counted(functions.length, 'function')}`,
        }
      : await presenceOf(context, subject, nodes, functions.length > 0 && uncovered.length === functions.length);

  // Nobody knows which test of a suite failed, so its failure is not laid at this feature's door.
  const failed = tests.filter((test) => test.isCurrent && test.grain !== 'suite' && hasFailed(test));
  const failedNodes = await nodeMap(
    context.graph,
    failed.map(({ id }) => id),
  );
  for (const { id, path } of failed) {
    const line = failedNodes.get(id)?.start ?? 1;
    gaps.push({ kind: 'failing_test', allows: 'partial', text: `${shortName(id)} fails`, path, line });
  }
  const outcome = passingOf(tests, failed);
  const unrun = outcome.answer === 'yes' ? await unrunTestOf(context, functions, tests) : undefined;
  const passing: Testing['passing'] = unrun
    ? { answer: 'not_checked', reason: `${outcome.reason}, but ${unrun} uses it and has not been run` }
    : outcome;
  if (outdated.length > 0) {
    const [changed] = withStatus('stale');
    const place = changed ? { path: changed.path, line: changed.start } : home;
    gaps.push({ kind: 'stale_evidence', allows: 'unverified', text: stalenessOf(outdated), ...place });
  } else if (passing.answer === 'not_checked' && subject.files.length > 0) {
    const text = present.answer === 'no' ? present.reason : passing.reason;
    gaps.push({ kind: present.answer === 'no' ? 'untested' : 'no_evidence', allows: 'unverified', text, ...home });
  }
  if (tests.length > 0) {
    const ids = namedIn(subject);
    const named = nodes.filter(({ id }) => ids.has(id));
    const wholes = await wholesOf(context, named);
    for (const { id, path, start } of named) {
      const body = bodies.get(id) ?? wholes.get(id);
      if (!body || hasRun(body.status) || body.status === 'stale') continue;
      const text = `a decision names ${shortName(id)}, but ${body.reason ?? 'no test ran it'}`;
      gaps.push({ kind: body.reason ? 'no_evidence' : 'untested', allows: 'unverified', text, path, line: start });
    }
  }

  const stale: Testing['stale'] =
    outdated.length > 0
      ? { answer: 'yes', reason: stalenessOf(outdated) }
      : tests.length > 0
        ? { answer: 'no', reason: 'nothing that its tests ran or loaded has changed since' }
        : { answer: 'not_checked', reason: 'it has no test evidence' };
  return { present, passing, stale, gaps, functions, uncovered, home };
}

function homeOf({ group }: Subject, nodes: readonly GraphNode[]): Place | undefined {
  const [anchor] = group?.anchors ?? [];
  if (anchor) return { path: anchor.path, line: anchor.line };
  const node = nodes.find(({ id }) => id === group?.entryPoints[0]?.id) ?? nodes.find(isFunction) ?? nodes[0];
  return node && { path: node.path, line: node.start };
}

function passingOf(tests: readonly TestResult[], failed: readonly TestResult[]): Testing['passing'] {
  const unknown = (reason: string): Testing['passing'] => ({ answer: 'not_checked', reason });
  if (failed.length > 0) return { answer: 'no', reason: `${failed.length} of ${testsLabel(tests)} failed` };
  if (tests.length === 0) return unknown('no test is known to have run it; see `codeatlas verify`');
  if (tests.some(({ isCurrent }) => !isCurrent)) return unknown('code has changed since its tests ran');
  if (tests.some(hasFailed)) return unknown('the suite that ran it has failures, which may lie elsewhere');
  const passed = tests.filter(({ outcome }) => outcome === 'passed');
  if (passed.length === 0 || tests.some(({ outcome }) => outcome === 'unknown'))
    return unknown('tests ran it, but their outcome is not known');
  return { answer: 'yes', reason: `${testsLabel(passed)} passed` };
}

/** A test that is new, or that a run for another feature left out, may be the one that fails. */
async function unrunTestOf(
  context: Context,
  functions: readonly GraphNode[],
  own: readonly TestResult[],
): Promise<string | undefined> {
  const { tests, surveys } = await evidenceIn(context);
  const ids = functions.map(({ id }) => id);
  const isWhole = surveys.some(
    ({ measured, haveTestsChanged }) => !haveTestsChanged && ids.some((id) => measured.has(id)),
  );
  if (isWhole || own.some(({ grain }) => grain === 'suite')) return undefined;
  const known = new Set(tests.map(({ id }) => id));
  const edges = await context.graph.edgesTo(ids, ['CALLS']);
  const users = distinct(edges.map(({ from }) => from)).filter((id) => !known.has(id) && !known.has(pathOfId(id)));
  const nodes = await context.graph.nodesById(users);
  return nodes.filter(({ role }) => role === 'test').sort(inSourceOrder)[0]?.id;
}

/** Without a run, only direct use shows. Tests may well reach it through other code. */
async function presenceOf(
  context: Context,
  { group }: Subject,
  nodes: readonly GraphNode[],
  isUncovered: boolean,
): Promise<Testing['present']> {
  if (!group || nodes.length === 0) return { answer: 'not_checked', reason: 'it has no code' };
  if (isUncovered) return { answer: 'no', reason: 'all tests were run, and none ran any of its functions' };
  const testFiles = new Set((await filesByRole(context)).get('test')?.map(({ path }) => path));
  if (testFiles.size === 0) return { answer: 'no', reason: 'the index has no test files' };
  const known = await usersIn(context);
  if (!known.has(group)) {
    const ids = nodes.map(({ id }) => id);
    const edges = await context.graph.edgesTo(ids, ['CALLS', 'REFERENCES', 'EXTENDS']);
    known.set(group, distinct(edges.map(({ from }) => pathOfId(from)).filter((path) => testFiles.has(path))).sort());
  }
  const users = known.get(group)!;
  return users.length > 0
    ? { answer: 'yes', reason: `it is used in ${counted(users.length, 'test file')}, such as ${users[0]}` }
    : { answer: 'not_checked', reason: 'no test uses it directly, and none is known to have run it' };
}

/** The ids of the code that its decisions ask for. */
function namedIn({ decisions }: Subject): Set<string> {
  const mentions = decisions.flatMap(({ steps, constraints }) => [
    ...steps.map(({ symbol }) => symbol),
    ...constraints.map(({ check }) => (check?.kind === 'symbol_exists' ? check.symbol : undefined)),
  ]);
  return new Set(mentions.flatMap((mention) => mention?.now?.id ?? []));
}

function stalenessOf(outdated: readonly TestResult[]): string {
  const { id, isChanged, changedCode } = outdated[0]!;
  return `${shortName(isChanged ? id : changedCode[0]!)} has changed since ${testsLabel(outdated)} ran`;
}

function testsLabel(tests: readonly TestResult[]): string {
  const nouns = { test: 'test', file: 'test file', suite: 'suite' };
  return distinct(tests.map(({ grain }) => grain))
    .map((grain) => counted(tests.filter((test) => test.grain === grain).length, nouns[grain]))
    .join(' and ');
}
