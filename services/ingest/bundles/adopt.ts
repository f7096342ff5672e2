import pLimit from 'p-limit';
import type { RecordRow, RowOf } from '../../../contracts/bundles.ts';
import type { Decision } from '../../../contracts/decisions.ts';
import { asImportedName, isImportedName } from '../../../contracts/imported.ts';
import type { ImportReport } from '../../../contracts/operations/bundles/import-bundle.ts';
import type { Provenance } from '../../../contracts/pins.ts';
import type { Records } from '../../../contracts/records.ts';
import type { FileRecord, Repository } from '../../../contracts/repository.ts';
import { updateThread } from '../../../graph/intent/threads.ts';
import { fileSummaryId, stampOf } from '../../../graph/summaries/summaries.ts';
import { FileTree } from '../../../graph/tree.ts';
import type { Contents } from './contents.ts';

const WRITES_AT_ONCE = 8;

/**
 * Stores the summaries of `same`, the repository's files that have the bundle's text, and gives their number. What the
 * repository's own model wrote always stays.
 */
export async function adoptSummaries(
  records: Records,
  repository: Repository,
  same: readonly FileRecord[],
  { fileSummaries, groupSummaries }: Contents,
): Promise<number> {
  const summarized = same.filter(({ path }) => fileSummaries.has(path));
  const stored = await pLimit(WRITES_AT_ONCE).map(summarized, (file) => {
    const summary = fileSummaries.get(file.path)!;
    return records.update('file_summary', fileSummaryId(repository, file), (held) =>
      held && !isImportedName(held.model) ? held : { ...summary, model: asImportedName(summary.model) },
    );
  });
  let taken = stored.filter(({ model }) => isImportedName(model)).length;

  const tree = FileTree.of([...same]);
  const offered = groupSummaries
    .filter(({ paths }) => paths.every((path) => tree.file(path)))
    .map(({ kind: _kind, ...group }) => ({
      ...group,
      model: asImportedName(group.model),
      stamp: stampOf(tree, group.paths),
    }));
  if (offered.length > 0) {
    const { groups } = await records.update('group_summaries', repository.identity, (held) => {
      const offeredIds = new Set(offered.map(({ id }) => id));
      const kept = (held?.groups ?? []).filter(({ id, model }) => !isImportedName(model) || !offeredIds.has(id));
      const versions = new Set(kept.map(({ id, stamp }) => stamp + id));
      return { groups: [...kept, ...offered.filter(({ id, stamp }) => !versions.has(stamp + id))] };
    });
    const versions = new Set(offered.map(({ id, stamp }) => stamp + id));
    taken += groups.filter(({ id, stamp, model }) => isImportedName(model) && versions.has(stamp + id)).length;
  }
  if (taken > 0)
    await records.update('summary_revision', repository.identity, (head) => ({ revision: (head?.revision ?? 0) + 1 }));
  return taken;
}

/** Adds those that the repository lacks. None counts as a person's, and no decision is in force or replaces another. */
export async function adoptRecords(
  records: Records,
  { identity }: Repository,
  rows: readonly RecordRow[],
): Promise<Omit<ImportReport['taken'], 'summaries'>> {
  const taken = { notes: 0, decisions: 0, groups: 0 };
  const threads = await records.list('annotation', `${identity}/`);
  const known = new Set(threads.flatMap(({ entries }) => entries.map(({ id }) => id)));
  for (const { kind: _kind, author, ...note } of rows.filter((row) => row.kind === 'note')) {
    if (known.has(note.id)) continue;
    known.add(note.id);
    const entry = { ...note, author: provenanceOf(author), status: 'active' as const, events: [] };
    await updateThread(records, identity, note.id, (held) => held ?? { entries: [entry] });
    taken.notes++;
  }

  const decisions = rows.filter((row) => row.kind === 'decision').map(proposalOf);
  if (decisions.length > 0) {
    await records.update('decisions', identity, (held = { decisions: [] }) => {
      const added = missingFrom(held.decisions, decisions);
      taken.decisions = added.length;
      return { decisions: [...held.decisions, ...added] };
    });
  }

  const groups = rows
    .filter((row) => row.kind === 'saved_group')
    .map(({ kind: _kind, author, ...group }) => ({
      ...group,
      author: asImportedName(author),
      source: 'agent' as const,
    }));
  if (groups.length > 0) {
    await records.update('grouping', identity, (held = { groups: [] }) => {
      const added = missingFrom(held.groups, groups);
      taken.groups = added.length;
      return { ...held, groups: [...held.groups, ...added] };
    });
  }
  return taken;
}

function proposalOf({ kind: _kind, status: _status, id, feature, author, ...version }: RowOf<'decision'>): Decision {
  return { id, feature, versions: [{ ...version, author: provenanceOf(author) }], status: 'proposed', events: [] };
}

function provenanceOf(author: RowOf<'note'>['author']): Provenance {
  return { ...author, kind: 'agent', name: asImportedName(author.name) };
}

function missingFrom<Item extends { id: string }>(held: readonly { id: string }[], offered: readonly Item[]): Item[] {
  const ids = new Set(held.map(({ id }) => id));
  return offered.filter(({ id }) => !ids.has(id) && ids.add(id));
}
