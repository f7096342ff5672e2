import { randomBytes } from 'node:crypto';
import type { ChangeTask, Objection, TaskStatus } from '../../../contracts/change-tasks.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type * as operations from '../../../contracts/operations/intent/change-tasks.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { compareText } from '../../../graph/collections.ts';
import { featuresOf } from '../../../graph/features/features.ts';
import { select } from '../../../graph/features/selection.ts';
import { proofOf } from '../../../graph/features/views.ts';
import { freeze } from '../../../graph/intent/freeze.ts';
import { seesAll } from '../../../graph/intent/pins.ts';
import { objectionsTo } from '../../../graph/intent/rescan.ts';
import { hashOfSecret, isSameHash } from '../access/secrets.ts';
import { forbidden, newId, provenanceOf, withId, writing } from './writing.ts';

const LIVE: readonly TaskStatus[] = ['open', 'claimed', 'needs-review'];
const KEPT_REPORTS = 20;
const EDGES_IN_A_LIST = 3;
const EDGES_OF_ONE = 20;
const SHORTEST_ENTRY_BYTES = 150;

export function createChangeTask(call: Call, input: InputOf<typeof operations.createChangeTask>): Promise<unknown> {
  return writing(call, async (context) => {
    const grouping = await featuresOf(context);
    const from = await select(context, grouping, input.from, 'feature');
    const to = await select(context, grouping, input.to, from.group?.level ?? 'feature');
    const [dependency, seen] = await Promise.all([freeze(context, from, to), seenTasks(context)]);
    const same = seen.find(
      (task) =>
        LIVE.includes(task.status) &&
        task.dependency.from.pin.id === from.id &&
        task.dependency.to.pin.id === to.id &&
        changedFiles(context, task).length === 0,
    );
    const id = newId('T', [dependency.from.members, dependency.to.members, from.id, to.id, dependency.files], seen);
    const task: ChangeTask = {
      id,
      goal: input.goal,
      dependency,
      author: provenanceOf(context),
      status: 'open',
      reports: [],
    };
    return async () => answerWith(same ?? (await updateTask(context, id, (rival) => rival ?? task)));
  });
}

export async function listChangeTasks(
  context: Context,
  { id, status }: InputOf<typeof operations.listChangeTasks>,
): Promise<FoundOf<typeof operations.listChangeTasks>> {
  const seen = await seenTasks(context);
  const found = id
    ? [withId(seen, id, 'change task')]
    : seen.filter((task) => (status ? status === 'all' || task.status === status : LIVE.includes(task.status)));
  const window = context.pager
    .window(found, SHORTEST_ENTRY_BYTES)
    .map((task) => viewOf(context, task, id ? EDGES_OF_ONE : EDGES_IN_A_LIST));
  return context.answer(found.length, window, (tasks) => ({ tasks }));
}

export function claimChangeTask(call: Call, input: InputOf<typeof operations.claimChangeTask>): Promise<unknown> {
  return writing(call, async (context) => {
    const task = withId(await seenTasks(context), input.id, 'change task');
    if (!context.header.fresh)
      throw new CodeatlasError('unavailable', `The graph is not fresh, so the files of ${task.id} cannot be compared.`);
    const changed = changedFiles(context, task);
    if (changed.length > 0)
      throw new CodeatlasError(
        'invalid_input',
        `${task.id} is out of date: ${oneLine(changed.join(', '))} changed since. Create it again.`,
      );
    const key = randomBytes(6).toString('hex');
    const claim = { by: provenanceOf(context), keyHash: hashOfSecret(key) };
    return async () => {
      const claimed = await updateTask(context, task.id, (now) => {
        requireStatus(now!, ['open'], 'claimed');
        return { ...now!, status: 'claimed', claim };
      });
      return async (now) => ({ task: viewOf(now, claimed, EDGES_OF_ONE), key });
    };
  });
}

export function reportChangeResult(call: Call, input: InputOf<typeof operations.reportChangeResult>): Promise<unknown> {
  const { summary, checks = [] } = input;
  const requireReportable = (task: ChangeTask): void => {
    requireStatus(task, ['claimed', 'needs-review'], 'reported on');
    if (!isSameHash(task.claim!.keyHash, hashOfSecret(input.key)))
      throw forbidden(`That is not the key that the claimant of ${task.id} was given.`);
  };
  return writing(call, async (context) => {
    const task = withId(await seenTasks(context), input.id, 'change task');
    requireReportable(task);
    const failures = checks
      .filter(({ passed }) => !passed)
      .map(({ name }) => `the check ${JSON.stringify(name)} failed.`);
    const objections: Objection[] = [
      ...(await objectionsTo(context, task.dependency, task.author.revision)),
      ...(checks.length > 0 ? failures : ['no check was reported.']).map((text) => ({ text, paths: [] })),
    ];
    const report = { by: provenanceOf(context), summary, checks, objections };
    const status = objections.length === 0 ? 'verified' : 'needs-review';
    return async () =>
      answerWith(
        await updateTask(context, task.id, (now) => {
          requireReportable(now!);
          return { ...now!, status, reports: [...now!.reports, report].slice(-KEPT_REPORTS) };
        }),
      );
  });
}

export function cancelChangeTask(call: Call, input: InputOf<typeof operations.cancelChangeTask>): Promise<unknown> {
  return writing(call, async (context) => {
    const { id, author } = withId(await seenTasks(context), input.id, 'change task');
    const by = provenanceOf(context);
    if (author.kind === 'person' && by.kind !== 'person')
      throw forbidden(`A person asked for ${id}, so an agent cannot cancel it.`);
    return async () =>
      answerWith(
        await updateTask(context, id, (now) => {
          requireStatus(now!, LIVE, 'cancelled');
          return { ...now!, status: 'cancelled', cancellation: { by, reason: input.reason } };
        }),
      );
  });
}

async function seenTasks({ call, repository, sight }: Context): Promise<ChangeTask[]> {
  return (await call.store.records.list('change_task', `${repository.identity}/`))
    .filter(({ dependency }) => seesAll(sight, [dependency.from.pin, dependency.to.pin]))
    .sort((a, b) => compareText(b.author.at, a.author.at) || compareText(a.id, b.id));
}

function updateTask(
  { call, repository }: Context,
  id: string,
  change: (task: ChangeTask | undefined) => ChangeTask,
): Promise<ChangeTask> {
  return call.store.records.update('change_task', `${repository.identity}/${id}`, change);
}

function requireStatus({ id, status, claim }: ChangeTask, allowed: readonly TaskStatus[], verb: string): void {
  if (allowed.includes(status)) return;
  if (status === 'open') throw new CodeatlasError('invalid_input', `${id} is open. Claim it first.`);
  if (LIVE.includes(status))
    throw new CodeatlasError('invalid_input', `${id} was claimed already, by ${claim!.by.name} at ${claim!.by.at}.`);
  throw new CodeatlasError('invalid_input', `${id} is ${status}, so it cannot be ${verb}.`);
}

function changedFiles({ tree }: Context, { status, dependency }: ChangeTask): string[] {
  if (status !== 'open') return [];
  return dependency.files.filter(({ path, hash }) => tree.file(path)?.hash !== hash).map(({ path }) => path);
}

function answerWith(task: ChangeTask): (context: Context) => Promise<{ task: operations.TaskView }> {
  return async (context) => ({ task: viewOf(context, task, task.status === 'open' ? EDGES_OF_ONE : EDGES_IN_A_LIST) });
}

function viewOf(context: Context, task: ChangeTask, edgeLimit: number): operations.TaskView {
  const { id, status, goal, author, claim, cancellation } = task;
  const { from, to, edges } = task.dependency;
  const report = task.reports.at(-1);
  const objections = report?.objections.filter(({ paths }) => paths.every((path) => context.sight.sees(path)));
  return {
    id,
    status,
    from: { id: from.pin.id, name: from.pin.name },
    to: { id: to.pin.id, name: to.pin.name },
    edge_count: edges.length,
    edges: edges.slice(0, edgeLimit).map(proofOf),
    goal,
    author,
    changed_files: changedFiles(context, task),
    claimant: claim?.by,
    report: report && { ...report, objections: objections!.map(({ text }) => text) },
    cancellation,
  };
}
