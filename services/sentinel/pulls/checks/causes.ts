import { pathOfId } from '../../../../contracts/graph.ts';
import type { Remark } from '../../../../contracts/operations/pulls/review.ts';
import type { Patch } from '../../../../graph/change/patches.ts';
import { distinct, groupBy } from '../../../../graph/collections.ts';
import { roleOf } from '../../alignment/roles.ts';
import type { Subject } from '../subject.ts';

type Place = NonNullable<Remark['cause']>;

/**
 * Gives a way to the changed line that most likely broke a use of `target`. An export, a route or a topic is often lost
 * far from the symbol behind it, so outside that symbol the line with the most of its words is taken.
 */
export function causesIn({
  edits,
  comparison,
  isProduct,
}: Subject): (target: string, reason: string) => Place | undefined {
  const candidates = edits.flatMap((edit) =>
    (['old', 'new'] as const).flatMap((side) =>
      (edit[side === 'old' ? 'before' : 'after']?.changed ?? []).map((line) => ({ edit, side, line })),
    ),
  );
  const byWord = groupBy(
    candidates.flatMap((candidate) => wordsOf(candidate.line.text).map((word) => ({ word, candidate }))),
    ({ word }) => word,
  );
  const byPath = groupBy(candidates, ({ edit }) => edit.before?.node.path ?? edit.path);
  const patches = new Map(comparison.files.map(({ patch }) => [patch.from, patch]));
  const first = candidates.find(({ edit }) => isProduct(edit.path)) ?? candidates[0];

  return (target, reason) => {
    const scores = new Map(first && [[first, 0]]);
    for (const candidate of byPath.get(pathOfId(target)) ?? [])
      scores.set(candidate, (candidate.edit.before ?? candidate.edit.after)!.node.id === target ? 100 : 1.5);
    for (const word of wordsOf(`${target} ${reason.split(',')[0]}`))
      for (const { candidate } of byWord.get(word) ?? [])
        if (!/tests|docs/.test(roleOf(candidate.edit.path))) scores.set(candidate, (scores.get(candidate) ?? 0) + 1);
    const [best] = [...scores].sort(([, a], [, b]) => b - a)[0] ?? [];
    // A file that only moved has no changed line.
    const moved = byPath.has(pathOfId(target)) ? undefined : patches.get(pathOfId(target));
    if (moved) return { path: moved.to ?? moved.from! };
    if (!best) return edits[0] && { path: edits[0].path };
    const { edit, side, line } = best;
    return side === 'new'
      ? { path: edit.path, line: line.number }
      : placeOfRemoved(patches.get(edit.before!.node.path)!, line.number);
  };
}

/** The line that now stands where a removed one was, or the last before it. A file that is gone has none. */
export function placeOfRemoved({ from, to, chunks }: Patch, removed: number): Place {
  if (to === undefined) return { path: from! };
  const chunk = chunks.find(({ oldStart, oldLines }) => removed < oldStart + oldLines)!;
  const at = chunk.changes.findIndex((change) => change.type === 'del' && change.ln === removed);
  const kept = chunk.changes.slice(0, at).filter(({ type }) => type !== 'del').length;
  return { path: to, line: Math.max(1, chunk.newStart + Math.min(kept, Math.max(0, chunk.newLines - 1))) };
}

function wordsOf(text: string): string[] {
  return distinct(text.toLowerCase().match(/[\p{L}\p{N}_]{3,}/gu) ?? []);
}
