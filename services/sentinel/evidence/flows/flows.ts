import { type GraphEdge, type GraphNode, pathOfId } from '../../../../contracts/graph.ts';
import { counted, shortName } from '../../../../contracts/operations/answer.ts';
import type { Flow, FlowStep } from '../../../../contracts/operations/evidence/review-exact-flow.ts';
import { placed } from '../../../../contracts/operations/evidence/shapes.ts';
import type { Step } from '../../../../contracts/operations/structure/get-feature-trace.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { distinct } from '../../../../graph/collections.ts';
import { hasFailed } from '../../../../graph/evidence/model.ts';
import { featuresOf } from '../../../../graph/features/features.ts';
import { wholeChainsOf } from '../../../../graph/features/trace.ts';
import { outcomeOf } from '../../../../graph/intent/checks.ts';
import type { PlacedDecision } from '../../../../graph/intent/decisions.ts';
import { edgesAcross } from '../../../../graph/intent/dependencies.ts';
import { type Subject, subjectsOf } from '../subjects.ts';
import { bodiesOf, hasRun, perFeature, wholesOf } from './bodies.ts';
import { type IntendedStep, intendedSteps } from './intended.ts';

/** The flow that a decision states, as the code has it. */
export async function decidedFlow(context: Context, subject: Subject, decision: PlacedDecision): Promise<Flow> {
  const [intended, grouping, subjects, bans] = await Promise.all([
    intendedSteps(context, decision),
    featuresOf(context),
    subjectsOf(context),
    bansOf(context, [decision]),
  ]);
  const homes = subjects.filter(({ decisions }) => decisions.includes(decision));
  const steps = intended.map((step): FlowStep => {
    const id = step.symbol?.now?.id;
    const isOutside = id && homes.some(({ group }) => group) && !homes.some(({ holds }) => holds(id));
    const ban = step.edges?.map(({ from, to }) => bans.get(linkKey(from, to))).find(Boolean);
    return {
      ...decidedStep(step),
      ...(ban && { differs: ban }),
      ...(isOutside && { leaves_for: grouping.featuresHolding(id)[0]?.name ?? 'no feature' }),
    };
  });
  const [flow] = await judged(context, subject, [{ id: decision.id, name: decision.title, source: 'decision', steps }]);
  return flow!;
}

/** The call chains of a feature from its ways in, or from `start`, each followed to its end. */
export function codeFlows(context: Context, subject: Subject, start?: GraphNode): Promise<CodeFlows> {
  return start ? flowsFrom(context, subject, start) : flowsOfFeature(context, subject);
}

interface CodeFlows {
  flows: Flow[];
  leftOut: number;
}

const flowsOfFeature = perFeature(flowsFrom);

async function flowsFrom(context: Context, subject: Subject, start?: GraphNode): Promise<CodeFlows> {
  if (!subject.group) return { flows: [], leftOut: 0 };
  const grouping = await featuresOf(context);
  const [{ chains, leftOut }, bans] = await Promise.all([
    wholeChainsOf(context, grouping, subject.group, start),
    bansOf(context, subject.decisions),
  ]);
  const drafts = chains.map((chain): Draft => {
    const { id, entry } = chain[0]!;
    const steps = chain.map((step) => codeStep(step, bans));
    return { id, name: oneLine(entry?.label ?? shortName(id), 80), source: 'code', steps };
  });
  return { flows: await judged(context, subject, drafts), leftOut };
}

type Draft = Pick<Flow, 'id' | 'name' | 'source' | 'steps'>;

function decidedStep({ text, symbol, outcome, reason, edges = [] }: IntendedStep): FlowStep {
  const now = symbol?.now;
  const [first] = edges;
  const isAbsent = !symbol || (!now && outcome !== 'not_checked');
  return {
    depth: 0,
    id: now?.id ?? symbol?.name,
    text: oneLine(text),
    ...(first ? { path: pathOfId(first.from), line: first.lines[0] } : now && { path: now.path, line: now.start }),
    ...(first && { edge: edgeOf(edges) }),
    ...(isAbsent && { only_in_decision: true }),
    ...((outcome === 'missing' || outcome === 'broken') && { differs: reason }),
    ...(outcome === 'not_checked' && { not_checked: reason }),
    ...(outcome === 'prose' && { not_checked: 'it names no code' }),
  };
}

function edgeOf(edges: readonly GraphEdge[]): FlowStep['edge'] {
  return {
    from: edges[0]!.from,
    how: edges.every(({ type }) => type === 'CALLS') ? 'calls' : 'passes',
    evidence: edges.every(({ evidence }) => evidence === 'exact') ? 'exact' : 'inferred',
    ...(edges.length > 1 && { through: edges.slice(1).map(({ from }) => from) }),
  };
}

function codeStep(step: Step, bans: ReadonlyMap<string, string>): FlowStep {
  const { depth, id, path, line, from, how, evidence, leaves_for, repeated, unresolved } = step;
  const differs = bans.size > 0 ? banOn(step, bans) : undefined;
  const edge = from === undefined ? undefined : { from, how: how!, evidence: evidence! };
  return { depth, id, path, line, edge, leaves_for, repeated, unresolved, differs };
}

function banOn({ id, from }: Step, bans: ReadonlyMap<string, string>): string | undefined {
  // A chain shows the constructor where the edge ends in its class.
  const targets = [id, id.replace(/\.(?:constructor|__init__)$/, '')];
  return bans.get(id) ?? targets.map((to) => from && bans.get(linkKey(from, to))).find(Boolean);
}

/** What decisions forbid and the code has, by the id of a symbol or the `linkKey` of an edge. */
async function bansOf(context: Context, decisions: readonly PlacedDecision[]): Promise<Map<string, string>> {
  const bans = new Map<string, string>();
  for (const { id, constraints, prohibitions } of decisions) {
    for (const { text, check } of [...constraints, ...prohibitions]) {
      const ban = `it breaks "${oneLine(text)}" (${id})`;
      if (check?.kind === 'symbol_absent' && (await outcomeOf(context, check)).verdict === 'broken')
        bans.set(check.symbol.now!.id, ban);
      if (check?.kind !== 'forbidden_dependency' || !check.from.now || !check.to.now) continue;
      for (const { from, to } of await edgesAcross(context, check.from.now, check.to.now)) {
        // A package is no step, so the step is the function that uses it.
        bans.set(check.to.now.path ? linkKey(from, to) : from, ban);
      }
    }
  }
  return bans;
}

function linkKey(from: string, to: string): string {
  return `${from}\n${to}`;
}

async function judged(context: Context, subject: Subject, drafts: readonly Draft[]): Promise<Flow[]> {
  const ids = drafts.flatMap(({ steps }) => steps.flatMap(({ id, path }) => (id && path ? id : [])));
  const nodes = await context.graph.nodesById(distinct(ids));
  // A chain goes on into the methods that are called, while a decision names a class for what its methods do.
  const named = drafts.some(({ source }) => source === 'decision') ? nodes : [];
  const bodies = new Map([...(await bodiesOf(context, nodes)), ...(await wholesOf(context, named))]);
  const feature = { id: subject.id, name: subject.name };
  return drafts.map((draft) => {
    const { steps } = draft;
    let hasFailure = false;
    for (const step of steps.filter(({ path }) => path)) {
      const body = bodies.get(step.id!);
      const fresh = body?.tests.filter(({ isStale }) => !isStale).map(({ test }) => test) ?? [];
      const failed = fresh.find(hasFailed);
      step.body = body?.status ?? 'no_body';
      step.test = (failed ?? fresh[0])?.id;
      hasFailure ||= Boolean(failed) && !step.leaves_for;
    }
    return { ...draft, feature, total_steps: steps.length, ...statusOf(steps, hasFailure) };
  });
}

function statusOf(steps: readonly FlowStep[], hasFailure: boolean): Pick<Flow, 'status' | 'reason'> {
  const differing = steps.find(({ differs }) => differs);
  if (differing) return { status: 'differs_from_intent', reason: placed(differing, differing.differs!) };
  const inside = steps.filter(({ body, leaves_for }) => body && body !== 'no_body' && !leaves_for);
  const bodies = [...new Map(inside.map(({ id, body }) => [id, body!])).values()];
  const ran = bodies.filter(hasRun).length;
  const stale = bodies.filter((body) => body === 'stale').length;
  const unknown = bodies.filter((body) => body === 'no_evidence').length;
  const unchecked = steps.filter(({ not_checked }) => not_checked).length;
  const unresolved = [...new Map(steps.map((step) => [step.unresolved && step.id, step.unresolved ?? 0])).values()];
  const blind = unresolved.reduce((sum, count) => sum + count, 0);
  const own = `its ${counted(bodies.length, 'function')} in the feature`;
  const tested = unknown === bodies.length ? `no test evidence for ${own}` : `tests ran ${ran} of ${own}`;
  const reason = [
    bodies.length > 0 ? tested : 'none of its steps is a function of the feature',
    unknown > 0 && unknown < bodies.length && `no evidence for ${unknown}`,
    hasFailure && 'a test that ran it fails',
    stale > 0 && `${stale} stale`,
    unchecked > 0 && `${counted(unchecked, 'step')} not checked`,
    blind > 0 && `${counted(blind, 'unresolved call')} not followed`,
  ]
    .filter(Boolean)
    .join('; ');
  if (ran === 0) return { status: 'static_only', reason };
  return {
    status: ran === bodies.length && !hasFailure && unchecked === 0 ? 'verified' : 'partially_verified',
    reason,
  };
}
