import { pathOfId } from '../../../contracts/graph.ts';
import type { Alignment } from '../../../contracts/operations/alignment/check-alignment.ts';
import { shortName } from '../../../contracts/operations/answer.ts';
import { isSource } from '../../../graph/answers/blind-spots.ts';
import type { Comparison } from '../../../graph/change/comparison.ts';
import type { Edit } from '../../../graph/change/edits.ts';
import type { LeftBehind } from '../../../graph/change/left-behind.ts';
import { compareText } from '../../../graph/collections.ts';
import { testEvidenceOf } from '../../../graph/evidence/evidence.ts';
import { type Reach, spreadOf } from '../../../graph/impact.ts';
import { runnableTestsAmong } from '../../../graph/test-code.ts';
import { isWiring } from './scope.ts';

const DEPTH = 3;

/** Those that changed come first, then those that were seen to run the code, and then the nearest by the graph. */
export async function testsToRun(
  { before, after }: Comparison,
  edits: readonly Edit[],
  left: readonly LeftBehind[],
): Promise<{ tests: Alignment['tests']; hasEvidence: boolean }> {
  const nodes = edits.flatMap((edit) => (edit.after && !isWiring(edit) ? edit.after.node : []));
  const users = left.map(({ id, line, target }): Reach => ({
    id,
    line,
    distance: 1,
    evidence: 'exact',
    type: 'CALLS',
    to: target,
  }));
  const [{ reached }, evidence] = await Promise.all([
    spreadOf(after.graph, nodes, users, DEPTH),
    testEvidenceOf(before),
  ]);
  const changed = new Set(edits.flatMap(({ before: part }) => part?.node.id ?? []));
  const originOf = ({ next, to }: Reach): string => (next ? originOf(next) : to);
  const tests: (Alignment['tests'][number] & { isInlineTest?: boolean })[] = [
    ...edits.flatMap(({ file: { patch } }) => (patch.to ? { path: patch.to, reason: 'it changed' } : [])),
    // They also ran what the graph cannot follow.
    ...evidence
      .testsOf((id) => changed.has(id))
      .flatMap(({ path, ran }) =>
        path && after.tree.file(path)
          ? { path, reason: `was seen to run ${shortName(ran.find((id) => changed.has(id))!)}` }
          : [],
      ),
    ...reached
      .sort((a, b) => a.distance - b.distance || compareText(a.id, b.id))
      .map((reach) => ({
        path: pathOfId(reach.id),
        isInlineTest: reach.isInlineTest,
        reason: `${reach.distance === 1 ? 'uses' : 'reaches'} ${shortName(originOf(reach))}`,
      })),
  ];
  const runnable = await runnableTestsAmong(
    after.graph,
    tests.map(({ path }) => path),
  );
  const seen = new Set<string>();
  return {
    tests: tests
      .filter(
        ({ path, isInlineTest }) =>
          (isInlineTest || runnable.has(path)) && isSource(path) && !seen.has(path) && seen.add(path),
      )
      .map(({ path, reason }) => ({ path, reason })),
    hasEvidence: evidence.tests.length > 0,
  };
}
