import type { RecordRow, RowOf } from '../../../contracts/bundles.ts';
import { isInForce } from '../../../contracts/decisions.ts';
import type { Pin, Provenance } from '../../../contracts/pins.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { compareText } from '../../../graph/collections.ts';
import { visibleGroups } from '../../../graph/features/saved.ts';
import { pathOfId } from '../../../contracts/graph.ts';
import { seenDecisions } from '../../../graph/intent/decisions.ts';
import { seesAll } from '../../../graph/intent/pins.ts';
import { annotationThreads } from '../../../graph/intent/threads.ts';

/** The notes, decisions and saved groups that stand now, without their history. No other kind of record ever goes. */
export async function recordRows(context: Context, withSource: boolean): Promise<RecordRow[]> {
  const { call, repository, sight } = context;
  const { records } = call.store;
  const [threads, seen, grouping] = await Promise.all([
    annotationThreads(records, repository.identity),
    seenDecisions(context),
    records.get('grouping', repository.identity),
  ]);
  const notes = threads
    .map(({ entries }) => entries.at(-1)!)
    .filter(({ status }) => status === 'active')
    .sort((a, b) => compareText(a.id, b.id))
    .map(({ id, type, text, target, author }): RecordRow => {
      const shown =
        target.kind === 'range' && !withSource ? { ...target, range: { ...target.range, quote: '' } } : target;
      return { kind: 'note', id, type, text, target: shown, author: authorOf(author) };
    });
  const decisions = seen
    .filter((decision) => isInForce(decision) || decision.status === 'proposed')
    .map(({ id, status, feature, versions }): RecordRow => {
      const { author, replaces: _replaces, ...version } = versions.at(-1)!;
      return { kind: 'decision', id, status, feature, ...version, author: authorOf(author) };
    });
  const groups = visibleGroups(grouping, sight).map(({ source: _source, ...group }): RecordRow => ({
    kind: 'saved_group',
    ...group,
  }));

  const pinned = structuredClone([...notes, ...decisions]).filter((row) => seesAll(sight, pinsWithin(row)));
  for (const { body } of pinned.flatMap(pinsWithin)) {
    if (!body) continue;
    body.twins = body.twins.filter((id) => sight.sees(pathOfId(id)));
    // It is a line of the code.
    if (!withSource) delete body.probe;
  }
  return [...pinned, ...groups];
}

function authorOf({ name, at, revision }: Provenance): RowOf<'note'>['author'] {
  return { name, at, revision };
}

/** Wherever they stand, so that a new place for a pin cannot slip past the sight. */
function pinsWithin(value: unknown): Pin[] {
  if (typeof value !== 'object' || value === null) return [];
  return 'paths' in value ? [value as Pin] : Object.values(value).flatMap(pinsWithin);
}
