import { CodeatlasError } from '../../contracts/errors.ts';
import { MOST_PLANS, type PlanFolder, type PlanOutline, type SentPlan } from '../../contracts/ideas.ts';
import { organisationId } from '../../contracts/operations/organisation/span.ts';
import type { Repository } from '../../contracts/repository.ts';
import { kept } from '../analysis/kept.ts';
import type { Call } from '../answers/call.ts';
import type { Context } from '../answers/context.ts';
import { repositoryAround } from '../answers/locate.ts';
import { listNote, oneLine } from '../answers/views.ts';
import { compareText } from '../collections.ts';
import { acrossRepositories, type Member } from '../organisation/members.ts';
import { digestOf, senderOf } from '../organisation/origins.ts';
import { hasContent } from '../tree.ts';
import { isPlan } from './plan-names.ts';

export interface FoundPlan {
  /** Absent for a plan that was sent. */
  member?: Member;
  /** The repository whose opt-out holds for it. */
  repository?: Repository;
  /** `place` is a hash of its whole path on the sender's disk, whichever folder around it was sent. */
  sent?: SentPlan & { place: string };
  path: string;
  hash: string;
  outline: PlanOutline;
  /** The id of its `plan_summary`. */
  summaryId: string;
}

export interface FoundPlans {
  plans: FoundPlan[];
  notes: string[];
}

const plansAcross = acrossRepositories(kept('plans', plansIn));

export async function indexedPlans(call: Call, members: readonly Member[]): Promise<FoundPlans> {
  const found = await plansAcross(call, members);
  const all = found.flatMap(({ member, result }) =>
    result.read.map((plan): FoundPlan => {
      const { repository } = member;
      return { ...plan, member, repository, summaryId: `${repository.identity}/${plan.hash}/${plan.path}` };
    }),
  );
  const unread = found.flatMap(({ header, result }) => result.unread.map((text) => organisationId(header.name, text)));
  const more =
    all.length > MOST_PLANS ? [`Only the first ${MOST_PLANS} plans are read. Choose fewer repositories.`] : [];
  return { plans: all.slice(0, MOST_PLANS), notes: [...listNote('Could not read', unread), ...more] };
}

export async function sentPlans(call: Call, name: string): Promise<FoundPlans & { folder: PlanFolder }> {
  const { records } = call.store;
  const folder = await records.get('plan_folder', folderId(call, name));
  if (!folder) throw unsentFolder(name);
  const ids = folder.paths.map((path) => sentPlanId(call, name, path));
  const [stored, known] = await Promise.all([records.getMany('sent_plan', ids), call.store.repositories()]);
  const plans = [...stored.values()].map((sent): FoundPlan => {
    const { path, hash, outline } = sent;
    const repository = repositoryAround(known, `${name}/${path}`);
    const summaryId = `sent-${senderId(call)}/${hash}/${digestOf(path)}`;
    return { sent: { ...sent, place: digestOf(`${name}/${path}`) }, repository, path, hash, outline, summaryId };
  });
  const skipped = folder.skipped.map(({ path, reason }) => `${path} (${reason})`);
  return {
    folder,
    plans: plans.sort((a, b) => compareText(a.path, b.path)),
    notes: listNote('Could not read', skipped),
  };
}

export async function sentFolders(call: Call): Promise<string[]> {
  return (await call.store.records.list('plan_folder', `${senderId(call)}/`)).map(({ name }) => name).sort();
}

export function folderId(call: Call, name: string): string {
  return `${senderId(call)}/${digestOf(name)}`;
}

export function sentPlanId(call: Call, folder: string, path: string): string {
  return `${folderId(call, folder)}/${digestOf(path)}`;
}

export function unsentFolder(name: string): CodeatlasError {
  return new CodeatlasError(
    'not_found',
    `No plans were sent from ${JSON.stringify(oneLine(name))}. A service reads no folder: run \`codeatlas scout DIR\`, or send them with save_plans.`,
  );
}

function senderId(call: Call): string {
  return digestOf(senderOf(call));
}

async function plansIn({
  graph,
  tree,
}: Context): Promise<{ read: Pick<FoundPlan, 'path' | 'hash' | 'outline'>[]; unread: string[] }> {
  const files = tree.files.filter(({ path }) => isPlan(path)).slice(0, MOST_PLANS + 1);
  if (files.length === 0) return { read: [], unread: [] };
  const sources = await graph.sources(files.filter(hasContent).map(({ path }) => path));
  const { outlineOf } = await import('./outline.ts');
  return {
    read: files.flatMap(({ path, hash }) =>
      sources.has(path) ? { path, hash, outline: outlineOf(path, sources.get(path)!) } : [],
    ),
    unread: files.flatMap((file) =>
      sources.has(file.path)
        ? []
        : `${file.path} (${hasContent(file) ? 'this token sees only its name' : file.reason})`,
    ),
  };
}
