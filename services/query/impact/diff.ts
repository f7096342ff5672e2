import type { GraphNode } from '../../../contracts/graph.ts';
import { counted } from '../../../contracts/operations/answer.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { listNote } from '../../../graph/answers/views.ts';
import { compare } from '../../../graph/change/comparison.ts';
import { innermostIn } from '../../../graph/change/edits.ts';
import { reachOfImportEdit } from '../../../graph/change/import-edits.ts';
import { changedLinesOf, type Patch, patchesOf } from '../../../graph/change/patches.ts';
import type { Versions } from '../../../graph/change/versions.ts';
import { distinct } from '../../../graph/collections.ts';
import { inSourceOrder } from '../../../graph/nodes.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';
import type { Change } from './change.ts';
import { mayNoLongerLoad, testsImporting, usersOfChangedImports } from './imports.ts';
import { orphansOf } from './orphans.ts';

/** Works whether the index holds the files as they are before the diff or after it. */
export async function changeOfDiff(context: Context, text: string, subject: string): Promise<Change> {
  const patches = patchesOf(context, text);
  const paths = distinct(patches.flatMap(({ from, to }) => [from, to].filter((path) => path !== undefined)));
  const [comparison, sources, nodes] = await Promise.all([
    compare(context, patches),
    context.graph.sources(paths),
    context.graph.nodesInFiles(paths),
  ]);
  const { before, files, edits } = comparison;
  const current = new Map(nodes.sort(inSourceOrder).map((node) => [node.id, node]));
  const indexedPathOf = ({ patch: { from, to } }: Versions): string | undefined =>
    [to, from].find((path) => sources.has(path!));
  const isApplied = ({ patch: { from, to }, after, unread }: Versions): boolean =>
    !unread && (to === undefined ? !sources.has(from!) : from === to ? after === sources.get(to) : sources.has(to));
  const unfit = files.filter(({ unread }) => unread === 'does_not_fit').flatMap((file) => indexedPathOf(file) ?? []);
  const wholeFiles = new Set([
    ...unfit,
    ...files.flatMap((file) => (file.patch.from === file.patch.to ? [] : (indexedPathOf(file) ?? []))),
  ]);

  const applied = files.filter((file) => file.patch.from !== undefined && isApplied(file));
  const formers = await before.graph.nodesInFiles(applied.map(({ patch }) => patch.from!));
  const removed = formers.sort(inSourceOrder).filter(({ id }) => !current.has(id));
  const removedIds = new Set(removed.map(({ id }) => id));

  const changed = new Set<string>();
  const parents = new Map(edits.flatMap(({ after }) => (after ? [[after.node.id, after.node.parent]] : [])));
  const touch = ({ id, parent }: Pick<GraphNode, 'id' | 'parent'>): void => {
    if (current.has(id)) changed.add(id);
    // What is yet to be added changes what is to hold it.
    else if (parent && !removedIds.has(id)) touch({ id: parent, parent: parents.get(parent) });
  };
  const reimporting = new Set<string>();
  const reaches = await Promise.all(edits.map(reachOfImportEdit));
  // A test that changed is one to run, whatever changed in it.
  const ofNames = edits.filter(({ path }, index) => reaches[index] === 'names' && !isTestPath(path));
  const endangered = await mayNoLongerLoad(
    comparison,
    ofNames.map(({ path }) => path),
  );
  for (const [index, edit] of edits.entries()) {
    const reach = reaches[index];
    if (reach === 'symbols') wholeFiles.add(edit.path);
    if (reach === 'names' && !isTestPath(edit.path) && !endangered.has(edit.path)) {
      reimporting.add(edit.path);
      continue;
    }
    const inner = innermostIn(edit);
    const hasLines = edit.file.patch.chunks.length > 0 && !edit.file.unread;
    // Blank lines are no change, while a new mode or bytes that git cannot show are one.
    if (inner.length === 0 && !hasLines) touch(edit);
    for (const node of inner) touch(node);
    const owner = (edit.after ?? edit.before)?.node;
    // The functions around a symbol have changed with it.
    for (let id = owner?.id; id !== undefined; id = current.get(id)?.parent ?? parents.get(id))
      if (/^(?:Function|Method)$/.test(current.get(id)?.type ?? '')) changed.add(id);
  }
  const kept = files.filter(({ patch, unread }) => !unread && patch.from === patch.to && sources.has(patch.to!));
  // Imports lie outside every symbol, so only a change to the file's own lines can have changed one.
  const atTop = kept.filter(({ patch }) => changed.has(patch.to!) || reimporting.has(patch.to!));
  for (const id of await usersOfChangedImports(context, atTop)) changed.add(id);

  const orphans = await orphansOf(context, removed);
  return {
    subject: `${subject} (${patches.length === 0 ? 'there are none' : counted(patches.length, 'file')})`,
    nodes: nodes.filter(({ id, path }) => changed.has(id) || wholeFiles.has(path)),
    listed: [
      ...removed.filter((node) => !removedIds.has(node.parent ?? '')).map((node) => ({ ...node, removed: true })),
      ...nodes.filter(({ id, path, type }) =>
        wholeFiles.has(path) ? type === 'File' : changed.has(id) || reimporting.has(id),
      ),
    ],
    users: [...orphans, ...(await testsImporting(context, [...reimporting]))],
    removed,
    before: applied.flatMap(({ patch, before: former }) =>
      patch.deletions > 0 ? { path: patch.from!, text: former } : [],
    ),
    lines: new Map(
      kept.map((file) => [
        file.patch.to!,
        isApplied(file) ? changedLinesOf(file.patch, 'new') : linesAbove(file.patch),
      ]),
    ),
    notes: [
      ...listNote(
        'Not in the index, so not followed',
        files.flatMap((file) => (indexedPathOf(file) || isApplied(file) ? [] : (file.patch.to ?? file.patch.from!))),
      ),
      ...listNote('The diff does not fit the indexed text, so the whole file counts as changed', unfit),
      ...listNote(
        'Changed imports count for the symbols that use them, and for the tests that import the file',
        [...reimporting].filter((path) => !changed.has(path)),
      ),
      ...(orphans.length > 0
        ? ['Uses of what was removed are matched by name and import, so they are marked heuristic.']
        : []),
    ],
  };
}

/** Where a patch that is not applied lands: the lines that go, and those that an indented new line follows. */
function linesAbove(patch: Patch): number[] {
  const followed = patch.chunks.flatMap(({ changes, oldStart, oldLines }) => {
    let previous = oldLines === 0 ? oldStart : oldStart - 1;
    return changes.flatMap((change) => {
      if (change.type !== 'add') previous = change.type === 'normal' ? change.ln1 : change.ln;
      return change.type !== 'add' ? [] : /^\+\s+\S/.test(change.content) ? previous : 0;
    });
  });
  return [...changedLinesOf(patch, 'old'), ...followed];
}
