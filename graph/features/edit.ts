import { refuse } from '../../contracts/errors.ts';
import { GROUP_LEVELS, type GroupLevel, type SavedGroup } from '../../contracts/features.ts';
import { pathOfId } from '../../contracts/graph.ts';
import type { GroupingEdit } from '../../contracts/operations/structure/map.ts';
import type { Context } from '../answers/context.ts';
import { distinct } from '../collections.ts';
import { nodeMap } from '../nodes.ts';
import { featuresOf } from './features.ts';
import { type Group, type Grouping, namedId } from './model.ts';
import { afterMoves } from './moves.ts';
import { type Author, type Plan, quoted, requireCurrent, requireOpen } from './save.ts';
import { lastStep, visibleGroups } from './saved.ts';

/** What one gesture in the viewer comes to. Unlike a save, it also takes members out of the groups that held them. */
export async function planEdit(
  context: Context,
  { revision, edit }: { revision: string; edit: GroupingEdit },
  author: Author,
): Promise<Plan> {
  const { call, repository, sight } = context;
  const record = await call.store.records.get('grouping', repository.identity);
  const saved = visibleGroups(record, sight);
  requireCurrent(revision, saved);

  let changes: Pick<Plan, 'groups' | 'removed' | 'isUndo'>;
  if (edit.kind === 'undo') {
    const step = lastStep(record, sight) ?? refuse('There is nothing to undo.');
    changes = { groups: step.before, removed: step.after.map(({ id }) => id), isUndo: true };
  } else {
    const draft = new Draft(await featuresOf(context), await afterMoves(context, saved), author);
    await apply(context, draft, edit);
    changes = draft.changes();
  }
  const touched = new Set([...changes.groups.map(({ id }) => id), ...changes.removed]);
  for (const earlier of saved.filter(({ id }) => touched.has(id))) requireOpen(earlier, sight, author);
  return { identity: repository.identity, sight, revision, ...changes };
}

async function apply(context: Context, draft: Draft, edit: Exclude<GroupingEdit, { kind: 'undo' }>): Promise<void> {
  const { grouping } = draft;
  const known = (id: string): Group => grouping.group(id) ?? refuse(`There is no group ${quoted(id)}.`);
  switch (edit.kind) {
    case 'rename': {
      const group = known(edit.id);
      requireFreeName(grouping, group.level, edit.name, group);
      draft.open(group).name = edit.name;
      return;
    }
    case 'move': {
      const target = known(edit.to);
      return draft.move(edit.members, await filesOfMembers(context, grouping, target.level, edit.members), target);
    }
    case 'create': {
      const { level, name, members } = edit;
      requireFreeName(grouping, level, name);
      const target = { id: namedId(level, name), level, name, files: [] };
      return draft.move(members, await filesOfMembers(context, grouping, level, members), target);
    }
    case 'merge': {
      const target = known(edit.into);
      for (const group of distinct(edit.groups).map(known)) {
        if (group === target || group.level !== target.level) refuse(`${group.id} cannot be merged into ${target.id}.`);
        if (group.source === 'declared')
          refuse(`Anchors in the code declare ${quoted(group.name)}. Change those to merge it.`);
        draft.move(group.level === 'feature' ? group.members : group.children, group.files, target);
        draft.remove(group.id, target);
      }
      return;
    }
    case 'reset':
      for (const id of edit.groups)
        if (!draft.saved.some((each) => each.id === id)) refuse(`Nothing is saved as ${quoted(id)}.`);
      for (const id of edit.groups) draft.remove(id);
  }
}

/** The saved groups, as an edit changes them. */
class Draft {
  readonly #changed = new Map<string, SavedGroup>();
  readonly #removed = new Set<string>();

  constructor(
    readonly grouping: Grouping,
    readonly saved: readonly SavedGroup[],
    readonly author: Author,
  ) {}

  /** A copy to change. */
  open({ id, level, name, files }: Pick<Group, 'id' | 'level' | 'name' | 'files'>): SavedGroup {
    if (!this.#changed.has(id)) {
      const earlier = this.saved.filter((each) => each.id === id);
      const all = (list: 'members' | 'entryPoints' | 'connects' | 'paths'): string[] =>
        distinct(earlier.flatMap((each) => each[list]));
      const description = earlier.findLast((each) => each.description)?.description;
      this.#changed.set(id, {
        id,
        level,
        name,
        ...(description && { description }),
        members: all('members'),
        entryPoints: all('entryPoints'),
        connects: all('connects'),
        paths: distinct([...all('paths'), ...files]).sort(),
        ...this.author,
        savedAt: new Date().toISOString(),
      });
    }
    return this.#changed.get(id)!;
  }

  move(members: readonly string[], files: readonly string[], target: Parameters<Draft['open']>[0]): void {
    const moving = new Set(members);
    for (const holder of this.#naming('members', moving)) {
      if (holder.id === target.id) continue;
      holder.members = holder.members.filter((id) => !moving.has(id));
      this.#removeIfEmpty(holder);
    }
    const group = this.open(target);
    group.members = distinct([...group.members, ...members]);
    group.paths = distinct([...group.paths, ...files]).sort();
  }

  /** Forgets what was saved of a group. Connections to one that is gone then lead to its heir, or go too. */
  remove(id: string, heir?: Group): void {
    if (this.#removed.has(id)) return;
    this.#removed.add(id);
    if (!heir && this.#standsAlone(id)) return;
    for (const holder of this.#naming('members', new Set([id]))) {
      holder.members = holder.members.filter((each) => each !== id);
      this.#removeIfEmpty(holder);
    }
    for (const user of this.#naming('connects', new Set([id]))) {
      const others = user.connects.filter((each) => each !== id);
      user.connects = heir && heir.id !== user.id ? distinct([...others, heir.id]) : others;
      user.paths = distinct([...user.paths, ...(heir?.files ?? [])]).sort();
    }
  }

  changes(): Pick<Plan, 'groups' | 'removed'> {
    return {
      groups: [...this.#changed.values()].filter(({ id }) => !this.#removed.has(id)),
      removed: [...this.#removed],
    };
  }

  #naming(list: 'members' | 'connects', ids: ReadonlySet<string>): SavedGroup[] {
    return this.saved
      .filter((group) => group[list].some((id) => ids.has(id)))
      .map((group) => this.open({ ...group, files: [] }));
  }

  #removeIfEmpty({ id, members }: SavedGroup): void {
    if (members.length === 0 && !this.#standsAlone(id)) this.remove(id);
  }

  /** It would be there without having been saved. */
  #standsAlone(id: string): boolean {
    const source = this.grouping.group(id)?.source;
    return source === 'derived' || source === 'declared';
  }
}

/** Refuses what a group of this level cannot be given. */
async function filesOfMembers(
  { graph }: Context,
  grouping: Grouping,
  level: GroupLevel,
  members: readonly string[],
): Promise<string[]> {
  const lower = GROUP_LEVELS[GROUP_LEVELS.indexOf(level) + 1];
  if (lower) {
    return members.flatMap((id) => {
      const group = grouping.group(id);
      return group?.level === lower ? group.files : refuse(`There is no ${lower} ${quoted(id)}.`);
    });
  }
  const nodes = await nodeMap(graph, members);
  return members.map((id) => {
    const node = nodes.get(id) ?? refuse(`There is no file or symbol ${quoted(id)}.`);
    const anchor = node.marks?.anchors?.find(({ kind }) => kind === 'feature');
    if (anchor)
      refuse(`The anchor at ${node.path}:${anchor.line} decides where ${node.name} belongs. Change it to move it.`);
    return pathOfId(id);
  });
}

function requireFreeName(grouping: Grouping, level: GroupLevel, name: string, own?: Group): void {
  const id = namedId(level, name);
  const taken = grouping.at(level).find((each) => each !== own && (each.id === id || namedId(level, each.name) === id));
  if (taken) refuse(`The ${level} ${quoted(taken.name)} has that name, or was made under it. Choose another.`);
}
