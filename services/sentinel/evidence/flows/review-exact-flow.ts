import {
  type Flow,
  FLOW_STATUSES,
  type Flows,
  type FlowStep,
  type reviewExactFlow,
} from '../../../../contracts/operations/evidence/review-exact-flow.ts';
import type { Context, InputOf } from '../../../../graph/answers/context.ts';
import { listNote } from '../../../../graph/answers/views.ts';
import { distinct, groupBy } from '../../../../graph/collections.ts';
import { isAbout } from '../../../../graph/intent/decisions.ts';
import { languageOf } from '../../../../languages/registry.ts';
import { countsOf, whyIntentIsUnread, subjectsNamed } from '../subjects.ts';
import { evidenceIn } from './bodies.ts';
import { codeFlows, decidedFlow } from './flows.ts';

/** Of one flow among several. */
const BRIEF_STEPS = 10;

export async function answerFlows(context: Context, input: InputOf<typeof reviewExactFlow>): Promise<Flows> {
  const { subjects, start, decision: asked } = await subjectsNamed(context, input.feature);
  const all: Flow[] = [];
  let leftOut = 0;
  for (const subject of subjects) {
    for (const decision of subject.decisions) {
      const isWanted = asked ? decision === asked : !start || isAbout(decision, start.id);
      if (isWanted && decision.steps.length > 0 && !all.some(({ id }) => id === decision.id))
        all.push(await decidedFlow(context, subject, decision));
    }
    if (asked?.steps.length) continue;
    const found = await codeFlows(context, subject, start);
    all.push(...found.flows);
    leftOut += found.leftOut;
  }

  // What is intended, and what goes against it, comes before the chains that nothing was said about.
  const rank = ({ status, source }: Flow): number =>
    Number(status !== 'differs_from_intent') * 2 + Number(source === 'code');
  const listed = all.filter(({ status }) => status === (input.status ?? status)).sort((a, b) => rank(a) - rank(b));
  const isWhole = ({ source, id }: Flow): boolean => listed.length === 1 || source === 'decision' || id === start?.id;
  // Which steps are shown is worked out for this page alone.
  const items = listed.flatMap((flow) =>
    flow.steps.slice(0, isWhole(flow) ? undefined : BRIEF_STEPS).map((_, place) => ({ flow, place })),
  );
  const window = context.pager.window(items);
  const steps = new Map(
    distinct(window.map(({ flow }) => flow)).map((flow) => [flow, isWhole(flow) ? flow.steps : brief(flow.steps)]),
  );
  const body = {
    looked_at: {
      features: subjects.length,
      flows: all.length,
      steps: all.reduce((sum, { total_steps }) => sum + total_steps, 0),
      flows_left_out: leftOut,
    },
    statuses: countsOf(
      FLOW_STATUSES,
      all.map(({ status }) => status),
    ),
    notes: await notesOn(context, distinct(subjects.flatMap(({ files }) => files))),
  };
  return context.answer(items.length, window, (shown) => ({
    ...body,
    flows: [...groupBy(shown, ({ flow }) => flow)].map(([flow, own]) => ({
      ...flow,
      steps: own.map(({ place }) => steps.get(flow)![place]!),
    })),
  }));
}

/** The steps nearest to the start, in their order. A step's caller is always among them. */
function brief(steps: readonly FlowStep[]): FlowStep[] {
  const kept = new Set(steps.toSorted((a, b) => a.depth - b.depth).slice(0, BRIEF_STEPS));
  return steps.filter((step) => kept.has(step));
}

async function notesOn(context: Context, files: readonly string[]): Promise<string[]> {
  const { tests } = await evidenceIn(context);
  return [
    ...(context.sight.level === 'code' ? [] : [`Intent was not checked: ${whyIntentIsUnread(context.sight)}.`]),
    ...(tests.length > 0 ? [] : ['There is no test evidence. `codeatlas verify` runs the tests, or CI uploads it.']),
    ...listNote(
      'Calls may be missing from',
      files.filter((path) => !languageOf(path) || context.tree.file(path)?.status !== 'indexed'),
    ),
  ];
}
