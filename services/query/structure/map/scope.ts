import { GROUP_LEVELS, type GroupLevel, LEVELS } from '../../../../contracts/features.ts';
import { pathOfId, qualifiedNameOfId } from '../../../../contracts/graph.ts';
import type { PartName } from '../../../../contracts/operations/structure/shapes.ts';
import { fileGraphOf, usersIn } from '../../../../graph/analysis/file-graph.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { compareText, distinct } from '../../../../graph/collections.ts';
import type { Grouping } from '../../../../graph/features/model.ts';
import {
  breadcrumbOf,
  groupsFor,
  nameOf,
  select,
  type Selection,
  selectionOf,
} from '../../../../graph/features/selection.ts';
import { fileNameOf, folderOf, ROOT } from '../../../../graph/tree.ts';

export type Level = (typeof LEVELS)[number];

/** The functions of more code than this are too many to choose from, and too slow to read. */
const MOST_LINES_AS_FUNCTIONS = 10_000;
const A_FEW = 3;

export function isGroupLevel(level: string): level is GroupLevel {
  return GROUP_LEVELS.some((each) => each === level);
}

/** A repository opens on its first level with a few parts, a folder on its files, and anything else among its siblings. */
export function openingLevel(grouping: Grouping, selection: Selection | undefined): Level {
  if (selection) return selection.level === 'folder' ? 'module' : selection.level;
  return GROUP_LEVELS.find((level) => grouping.at(level).length >= A_FEW) ?? 'module';
}

/** What a level of groups or files shows the parts of: the selection if it is coarser, and otherwise what holds it. */
export async function scopeAt(
  context: Context,
  grouping: Grouping,
  selection: Selection | undefined,
  level: GroupLevel | 'module',
): Promise<Selection | undefined> {
  if (!selection || selection.id === ROOT) return undefined;
  const rank = LEVELS.indexOf(level);
  if (selection.level === 'folder' || LEVELS.indexOf(selection.level) < rank) return selection;
  const above = GROUP_LEVELS[rank - 1];
  const [holder] = above ? groupsFor(grouping, selection, above) : [];
  if (holder || level !== 'module') return holder && selectionOf(grouping, holder);

  // No feature holds a test or a document, so it shows among the files of its folder.
  const path = pathOfId(selection.id);
  const folder = folderOf(path);
  const files = context.tree
    .under(folder)
    .map((file) => file.path)
    .filter((each) => folderOf(each) === folder);
  const held = new Set(files);
  return { id: folder, name: folder, level: 'folder', files, holds: (id) => held.has(pathOfId(id)) };
}

/** The code whose functions are shown. Of too much code, that is the file which most others use. */
export async function functionScope(
  context: Context,
  grouping: Grouping,
  selection: Selection | undefined,
): Promise<{ scope: Selection | undefined; isNarrowed: boolean }> {
  if (selection?.level === 'function') {
    return { scope: await select(context, grouping, pathOfId(selection.id), 'feature'), isNarrowed: false };
  }
  const files = filesOf(grouping, selection);
  const linesOf = (path: string): number => context.tree.file(path)!.lineCount;
  if (files.length <= 1 || files.reduce((sum, path) => sum + linesOf(path), 0) <= MOST_LINES_AS_FUNCTIONS) {
    return { scope: selection, isNarrowed: false };
  }
  const users = usersIn(await fileGraphOf(context));
  const weightOf = (path: string): number => (1 + (users.get(path) ?? 0)) * linesOf(path);
  const [main] = files.toSorted((a, b) => weightOf(b) - weightOf(a) || compareText(a, b));
  return { scope: await select(context, grouping, main!, 'feature'), isNarrowed: true };
}

export function filesOf(grouping: Grouping, scope: Selection | undefined): readonly string[] {
  return scope?.files ?? distinct(grouping.systems.flatMap(({ files }) => files));
}

/** From the system down to the selection itself. */
export function trailOf(grouping: Grouping, selection: Selection): PartName[] {
  const above = breadcrumbOf(grouping, selection).map((part) =>
    part.level === 'module' ? { ...part, name: fileNameOf(part.id) } : part,
  );
  return [...above, { ...nameOf(selection), name: qualifiedNameOfId(selection.id) ?? selection.name }];
}
