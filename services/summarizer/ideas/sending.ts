import type * as z from 'zod';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { MOST_PLANS, type PlanFolder, type SentPlan } from '../../../contracts/ideas.ts';
import type { forgetPlans, savePlans } from '../../../contracts/operations/ideas/plans.ts';
import { withPlainEnds } from '../../../contracts/text.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { InputOf } from '../../../graph/answers/context.ts';
import { clipped } from '../../../graph/answers/views.ts';
import { distinct } from '../../../graph/collections.ts';
import { outlineOf } from '../../../graph/ideas/outline.ts';
import { folderId, sentFolders, sentPlanId, unsentFolder } from '../../../graph/ideas/plans.ts';
import { digestOf } from '../../../graph/organisation/origins.ts';
import { maskSecrets } from '../../../languages/secrets.ts';
import type { Summarizer } from '../summarizer.ts';

/** A prompt seldom has room for more. */
const STORED_CHARACTERS = 40_000;
const MOST_FOLDERS = 50;

type Stored = z.output<typeof savePlans.output>;

export async function answerSavePlans(
  _summarizer: Summarizer,
  call: Call,
  { folder: name, plans, skipped = [], adds }: InputOf<typeof savePlans>,
): Promise<Stored> {
  const { records } = call.store;
  const folders = await sentFolders(call);
  if (folders.length >= MOST_FOLDERS && !folders.includes(name)) {
    throw new CodeatlasError(
      'limit_exceeded',
      `You have sent ${MOST_FOLDERS} folders, the most. forget_plans removes one.`,
    );
  }
  const before = await records.get('plan_folder', folderId(call, name));
  const earlier = (adds && before) || { paths: [], skipped: [] };
  const paths = distinct([...earlier.paths, ...plans.map(({ path }) => path)]);
  if (paths.length > MOST_PLANS)
    throw new CodeatlasError('limit_exceeded', `A folder may have at most ${MOST_PLANS} plans.`);

  const ids = plans.map(({ path }) => sentPlanId(call, name, path));
  const known = await records.getMany('sent_plan', ids);
  for (const [index, { path, text: given, checkouts = [], opts_out }] of plans.entries()) {
    const text = maskSecrets(withPlainEnds(given), 'plan.md');
    const marks = { path, hash: digestOf(text), checkouts, ...(opts_out && { optsOut: true as const }) };
    const stored = known.get(ids[index]!);
    if (
      stored &&
      digestOf(stored.hash, stored.checkouts, stored.optsOut) === digestOf(marks.hash, checkouts, marks.optsOut)
    )
      continue;
    const plan: SentPlan = { ...marks, outline: outlineOf(path, text), text: clipped(text, STORED_CHARACTERS) };
    await records.update('sent_plan', ids[index]!, () => plan);
  }
  const at = new Date().toISOString();
  const folder: PlanFolder = { name, paths, skipped: [...earlier.skipped, ...skipped].slice(0, MOST_PLANS), at };
  await records.update('plan_folder', folderId(call, name), () => folder);
  await deletePlans(call, name, before?.paths.filter((path) => !paths.includes(path)) ?? []);
  return { folder: name, plans: paths.length };
}

export async function answerForgetPlans(
  _summarizer: Summarizer,
  call: Call,
  { folder: name }: InputOf<typeof forgetPlans>,
): Promise<Stored> {
  const folder = await call.store.records.get('plan_folder', folderId(call, name));
  if (!folder) throw unsentFolder(name);
  await deletePlans(call, name, folder.paths);
  await call.store.records.update('plan_folder', folderId(call, name), () => undefined);
  return { folder: name, plans: folder.paths.length };
}

async function deletePlans(call: Call, folder: string, paths: readonly string[]): Promise<void> {
  for (const path of paths)
    await call.store.records.update('sent_plan', sentPlanId(call, folder, path), () => undefined);
}
