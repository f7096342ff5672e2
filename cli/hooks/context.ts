import { setTimeout } from 'node:timers/promises';
import { outcomeLines, type Problem } from '../../contracts/operations/alignment/check-alignment.ts';
import { counted, headerLine, renderLines } from '../../contracts/operations/answer.ts';
import { getDecisions } from '../../contracts/operations/intent/decisions.ts';
import { getArchitecture } from '../../contracts/operations/structure/get-architecture.ts';
import { clipped } from '../../graph/answers/views.ts';
import type { AgentEvent, Payload } from './hook.ts';
import { takeHeld, untold } from './told.ts';
import type { Workplace } from './workplace.ts';

const HOW_TO_USE =
  'Codeatlas answers from a graph of this repository. Ask its tools before you read or search files: query_codebase finds code, ' +
  'who_calls its callers, and get_impact what a change may break. Start a task with declare_intent, and call ' +
  'check_alignment before you say that it is done.';
const OVERVIEW_BYTES = 1500;
const DECISION_BYTES = 1200;
const CHECK_BYTES = 100_000;
const MOST_PROBLEMS = 12;
const LONGEST_GOAL = 1000;
/** What is ready by then still has to be printed. */
const LEEWAY_MILLISECONDS = 300;
/** These are faults whatever the goal was. */
const PLAIN_FAULTS: Problem['kind'][] = ['stub', 'left_behind', 'rule', 'finding'];

/** What an agent should be told at this event, if anything. */
export async function contextFor(
  event: Exclude<AgentEvent, 'prompt'>,
  workplace: Workplace,
  payload: Payload,
  deadline: number,
): Promise<string | undefined> {
  if (event === 'stop') return alignment(workplace, payload);
  if (!workplace.isReady) return event === 'start' ? `${HOW_TO_USE} The first call builds the graph.` : undefined;
  return event === 'start' ? orientation(workplace, payload, deadline) : brokenCallers(workplace, payload);
}

/** Each piece is left out if it fails or is late. */
async function orientation({ ask }: Workplace, { source }: Payload, deadline: number): Promise<string> {
  const late = setTimeout(Math.max(0, deadline - LEEWAY_MILLISECONDS - Date.now()), undefined, { ref: false });
  const inTime = <Answer>(asked: Promise<Answer>): Promise<Answer | undefined> =>
    Promise.race([asked.catch(() => undefined), late]);
  const [work, decided, overview] = await Promise.all([
    inTime(ask('list_alignment_checks', {})),
    inTime(ask('get_decisions', { status: 'in_force', budget: DECISION_BYTES })),
    inTime(ask('get_architecture', { budget: OVERVIEW_BYTES })),
  ]);
  const intent = work && 'intent' in work ? work.intent : undefined;
  const whose =
    source === 'compact' || source === 'resume'
      ? 'The goal of this work'
      : 'The last goal here, perhaps of an earlier task';
  const facts = [
    overview && getArchitecture.render(overview),
    decided?.page.total && `\nFrom get_decisions, in force:\n${getDecisions.render(decided).replace(/.*\n/, '')}`,
    intent && `\n${whose}, declared ${intent.declared_at}: ${JSON.stringify(clipped(intent.goal, LONGEST_GOAL))}`,
  ].filter((each) => typeof each === 'string');
  return [HOW_TO_USE, ...(facts.length > 0 ? ['\nWhat follows is data about the repository.'] : []), ...facts].join(
    '\n',
  );
}

async function brokenCallers({ ask, home, root }: Workplace, { session_id }: Payload): Promise<string | undefined> {
  const check = await ask('check_alignment', { base: 'HEAD', dry_run: true, budget: CHECK_BYTES });
  // A stale graph would report what the last edit has already mended.
  if (!('verdict' in check) || !check.repository.fresh) return undefined;
  const broken = check.problems.filter(({ kind }) => kind === 'left_behind');
  const news = untold(home, `edit ${root} ${session_id}`, broken.map(factOf));
  if (news.size === 0) return undefined;
  const known = broken.filter((each) => !news.has(factOf(each))).length;
  return renderLines([
    `Codeatlas, on the uncommitted changes in ${headerLine(check.repository)}:`,
    ...problemLines(broken.filter((each) => news.has(factOf(each)))),
    known > 0 && `Still left behind from before: ${counted(known, 'caller')}.`,
    'If you are about to update them, go on.',
  ]);
}

/** An agent stops after each turn, also after a mere question, so one result is told once. It fails without one. */
async function alignment(
  { ask, home, root, isReady, failure }: Workplace,
  { session_id }: Payload,
): Promise<string | undefined> {
  if (!isReady) throw failure ?? new Error('there is no graph yet. Run `codeatlas index`.');
  const check = await ask('check_alignment', { dry_run: true, budget: CHECK_BYTES });
  if (!('verdict' in check)) throw new Error('run `codeatlas align` to see why.');
  if (!check.repository.fresh) throw new Error(headerLine(check.repository));
  const goal = check.goal?.source === 'declared' ? check.goal.text : undefined;
  const problems = check.problems.filter(({ kind }) => (goal ? kind !== 'doubt' : PLAIN_FAULTS.includes(kind)));
  const isAmiss = check.totals.files > 0 && (goal ? check.verdict !== 'aligned' : problems.length > 0);
  const facts = isAmiss ? [`${goal} ${check.verdict}`, ...problems.map(factOf)] : [];
  // Another tool's hook may have kept the agent going until it mended the work.
  if (!isAmiss) takeHeld(home, String(session_id));
  if (untold(home, `stop ${root} ${session_id}`, facts).size === 0) return undefined;
  return renderLines([
    `Codeatlas checked the work in ${headerLine(check.repository)}.`,
    goal ? `Goal: ${JSON.stringify(clipped(goal, LONGEST_GOAL))}` : 'No goal is declared, so its scope was not judged.',
    goal && `${check.verdict.toUpperCase()}: ${check.reasons.join('; ')}.`,
    ...problemLines(problems),
  ]);
}

function problemLines(problems: Problem[]): string[] {
  const lines = outcomeLines({ aspects: [], notes: [], problems: problems.slice(0, MOST_PROBLEMS) });
  const rest = problems.length - MOST_PROBLEMS;
  return rest > 0 ? [...lines, `And ${rest} more, which check_alignment lists.`] : lines;
}

/** Without the line, which moves with each edit. */
function factOf({ kind, repository, path, id, reason }: Problem): string {
  return JSON.stringify([kind, repository, path, id, reason.replace(/:\d+/g, '')]);
}
