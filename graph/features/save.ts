import { CodeatlasError, refuse } from '../../contracts/errors.ts';
import { GROUP_LEVELS, type GroupLevel, type SavedGroup } from '../../contracts/features.ts';
import { pathOfId } from '../../contracts/graph.ts';
import { missVerdict } from '../../contracts/operations/answer.ts';
import type { GroupChange } from '../../contracts/operations/structure/features.ts';
import { noteRemoval } from '../../contracts/removals.ts';
import type { Call } from '../answers/call.ts';
import type { Context } from '../answers/context.ts';
import { TargetMissed } from '../answers/miss.ts';
import type { Sight } from '../answers/sight.ts';
import { requireTarget } from '../answers/targets.ts';
import { oneLine } from '../answers/views.ts';
import { codeUnder } from '../analysis/file-roles.ts';
import { distinct } from '../collections.ts';
import type { TargetKind } from '../lookup.ts';
import { ROOT } from '../tree.ts';
import { featuresOf } from './features.ts';
import { type Grouping, namedId } from './model.ts';
import { lastStep, revisionOf, visibleGroups } from './saved.ts';

/** Changes that are checked against the graph and ready to be stored. Working them out has no effects. */
export interface Plan {
  identity: string;
  sight: Sight;
  revision: string;
  groups: SavedGroup[];
  removed: string[];
  /** It takes the caller's last step back, and is no step itself. */
  isUndo?: true;
}

/** A model that names groups or finds features saves them as a person does, under its own `source`. */
export type Author = Pick<SavedGroup, 'source' | 'author'>;

const MAX_SAVED_GROUPS = 2000;
const MAX_STEPS = 20;

export async function planSave(
  context: Context,
  { revision, groups = [], remove = [] }: { revision: string; groups?: GroupChange[]; remove?: string[] },
  author: Author,
): Promise<Plan> {
  const { call, repository, sight } = context;
  const grouping = await featuresOf(context);
  const saved = visibleGroups(await call.store.records.get('grouping', repository.identity), sight);
  requireCurrent(revision, saved);
  if (groups.length + remove.length === 0) refuse('Nothing to save: give groups, or ids to remove.');
  for (const id of remove) if (!saved.some((each) => each.id === id)) refuse(`Nothing is saved as ${quoted(id)}.`);

  const changes = groups.map((change) => ({ ...change, ...identify(change, grouping, saved) }));
  const ids = [...changes.map(({ id }) => id), ...distinct(remove)];
  for (const id of ids) {
    if (ids.indexOf(id) !== ids.lastIndexOf(id)) refuse(`${id} is named twice.`);
    for (const earlier of saved.filter((each) => each.id === id)) requireOpen(earlier, sight, author);
  }
  const planned = new Map<string, SavedGroup>();
  const groupId = (text: string, level: GroupLevel): string => {
    const named = [...changes.filter((each) => each.level === level), ...grouping.at(level)];
    const exact = named.filter(({ id }) => id === text || id === namedId(level, text));
    const found = distinct(
      (exact.length > 0 ? exact : named.filter(({ name }) => namedId(level, name) === namedId(level, text))).map(
        ({ id }) => id,
      ),
    );
    if (found.length > 1) refuse(`${quoted(text)} is ambiguous: ${found.join(', ')}.`);
    return found[0] ?? refuse(`There is no ${level} ${quoted(text)}.`);
  };
  // From the bottom up, since a component tells of the files of its features.
  for (const change of changes.sort((a, b) => GROUP_LEVELS.indexOf(b.level) - GROUP_LEVELS.indexOf(a.level))) {
    const { id, level, name } = change;
    const earlier = saved.filter((each) => each.id === id);
    const before = (list: 'members' | 'entryPoints' | 'connects'): string[] =>
      distinct(earlier.flatMap((each) => each[list]));
    if (level !== 'feature' && (change.entry_points ?? change.connects))
      refuse(`Only a feature has entry_points and connects, and ${id} is a ${level}.`);
    const lower = GROUP_LEVELS[GROUP_LEVELS.indexOf(level) + 1];
    const given = lower
      ? change.members?.map((text) => groupId(text, lower))
      : await placesOf(context, change.members, ['symbol', 'file', 'folder']);
    const members = distinct(given ?? before('members'));
    const entryPoints = (await placesOf(context, change.entry_points, ['symbol', 'file'])) ?? before('entryPoints');
    const connects = distinct(change.connects?.map((text) => groupId(text, 'feature')) ?? before('connects'));
    const existing = grouping.group(id);
    const standsAlone = existing?.source === 'derived' || existing?.source === 'declared';
    if (members.length === 0 && !standsAlone) refuse(`The ${level} ${quoted(name)} needs members.`);
    const filesOf = (other: string): string[] => planned.get(other)?.paths ?? grouping.group(other)?.files ?? [];
    const paths = [
      ...(standsAlone ? existing.files : []),
      ...(lower ? members.flatMap(filesOf) : await filesBehind(context, [...members, ...entryPoints])),
      ...connects.flatMap((other) => grouping.group(other)?.files ?? []),
    ];
    const description = oneLine(
      change.description ?? earlier.findLast((each) => each.description)?.description ?? '',
      1000,
    );
    const fields = { id, level, name, members, entryPoints, connects, paths: distinct(paths).sort() };
    planned.set(id, { ...fields, ...(description && { description }), ...author, savedAt: new Date().toISOString() });
  }
  // A feature may connect to one that the same call makes.
  for (const group of planned.values()) {
    group.paths = distinct([...group.paths, ...group.connects.flatMap((id) => planned.get(id)?.paths ?? [])]).sort();
  }
  return { identity: repository.identity, sight, revision, groups: [...planned.values()], removed: distinct(remove) };
}

/** Replaces only what the caller sees, so whatever is hidden from it stays as it is. */
export async function commitSave({ store }: Pick<Call, 'store'>, plan: Plan): Promise<void> {
  const ids = new Set([...plan.groups.map(({ id }) => id), ...plan.removed]);
  await store.records.update('grouping', plan.identity, (record) => {
    const visible = visibleGroups(record, plan.sight);
    requireCurrent(plan.revision, visible);
    const replaced = new Set(visible.filter(({ id }) => ids.has(id)));
    if (visible.length - replaced.size + plan.groups.length > MAX_SAVED_GROUPS) {
      throw new CodeatlasError('limit_exceeded', `A repository can have ${MAX_SAVED_GROUPS} saved groups.`);
    }
    const groups = [...(record?.groups ?? []).filter((group) => !replaced.has(group)), ...plan.groups];
    const undone = plan.isUndo && lastStep(record, plan.sight);
    const steps = plan.isUndo
      ? (record?.steps ?? []).filter((step) => step !== undone)
      : [...(record?.steps ?? []), { before: [...replaced], after: plan.groups }].slice(-MAX_STEPS);
    return groups.length + steps.length > 0 ? { groups, steps } : undefined;
  });
  for (const id of plan.removed) await noteRemoval(store.records, 'grouping', `${plan.identity}/${id}`);
}

function identify(
  change: GroupChange,
  grouping: Grouping,
  saved: readonly SavedGroup[],
): Pick<SavedGroup, 'id' | 'level' | 'name'> {
  if (change.id === undefined) {
    const { level = 'feature', name = refuse('A group needs a name or an id.') } = change;
    // One that was renamed keeps its id, and answers to its new name.
    const renamed = saved.find((each) => each.level === level && namedId(level, each.name) === namedId(level, name));
    return { id: renamed?.id ?? namedId(level, name), level, name };
  }
  const known = grouping.group(change.id) ?? saved.find(({ id }) => id === change.id);
  if (!known) refuse(`There is no group ${quoted(change.id)}. To make one, give a name and no id.`);
  if (change.level && change.level !== known.level) refuse(`${known.id} cannot become a ${change.level}.`);
  return { id: known.id, level: known.level, name: change.name ?? known.name };
}

export function requireCurrent(revision: string, saved: readonly SavedGroup[]): void {
  if (revision === revisionOf(saved)) return;
  refuse(
    `The revision ${quoted(revision)} is outdated, so nothing was saved. Read the features again, and save with the revision that they come with.`,
  );
}

export function requireOpen(earlier: SavedGroup, sight: Sight, { source }: Author): void {
  if (source === 'model' && earlier.source !== 'model') {
    throw new CodeatlasError('forbidden', `A model cannot replace ${earlier.id}, which it did not write.`);
  }
  // A folder may have gained hidden files since.
  if (sight.key !== '' && earlier.members.some((member) => member.endsWith('/'))) {
    throw new CodeatlasError(
      'forbidden',
      `${earlier.id} holds whole folders, so only a caller who sees the whole repository can change it.`,
    );
  }
  if (sight.level !== 'code') {
    throw new CodeatlasError('forbidden', `Changing ${earlier.id} needs access to the repository's code.`);
  }
}

/** For a caller who sees only a part, a folder means the files that it sees there now. */
async function placesOf(
  context: Context,
  texts: readonly string[] | undefined,
  kinds: TargetKind[],
): Promise<string[] | undefined> {
  if (!texts) return undefined;
  const places: string[][] = [];
  for (const text of texts) {
    const { id, type } = await requireTarget(context, text, kinds).catch((error: unknown) => {
      if (!(error instanceof TargetMissed)) throw error;
      const { miss } = error;
      const some = miss.candidates.slice(0, 5).map((candidate) => candidate.id);
      return refuse(
        `${missVerdict(miss, miss.candidates.length)}${some.length > 0 ? ` Candidates: ${some.join(', ')}` : ''}`,
      );
    });
    if (id === ROOT) refuse('The whole repository cannot be a member. Name its folders.');
    const files = type === 'Directory' ? await filesBehind(context, [`${id}/`]) : [id];
    if (files.length === 0) refuse(`The folder ${id} holds no code.`);
    places.push(type === 'Directory' && context.sight.key === '' ? [`${id}/`] : files);
  }
  return distinct(places.flat());
}

async function filesBehind(context: Context, members: readonly string[]): Promise<string[]> {
  const lists = members.map(async (member) =>
    member.endsWith('/') ? codeUnder(context, member.slice(0, -1)) : [pathOfId(member)],
  );
  return (await Promise.all(lists)).flat();
}

export function quoted(text: string): string {
  return JSON.stringify(oneLine(text));
}
