import { pathOfId } from '../../../../contracts/graph.ts';
import { counted } from '../../../../contracts/operations/answer.ts';
import type { RankedFile } from '../../../../contracts/operations/pages/result.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { groupBy } from '../../../../graph/collections.ts';
import { isBlank } from '../../../../graph/features/folders.ts';
import { CATCH_ALL, wordsIn } from '../../../../graph/features/names.ts';
import { branchesOf, type Facts, recentChangesOf } from './facts.ts';
import { ranked, steered, varied } from './scores.ts';

export interface WeighedFile extends RankedFile {
  /** Its score without steering. */
  weight: number;
}

/** The files of one recursive walk all use each other, which makes none of them central to the repository. */
const A_NEIGHBOUR = 0.3;
const SECOND_OF_A_COMPONENT = 0.92;
const LEAST_KEPT = 0.6;
const WAY_IN = 1.5;
const DECLARED = 1.5;
const HELPER = 0.45;
/** With more entry points than this in as many files, being one tells little. */
const FEW_WAYS_IN = 10;

/** A file matters when much depends on it, it ties much together, it decides much, and people keep working on it. */
export function rankFiles({ tree }: Context, facts: Facts): WeighedFile[] {
  const { graph, grouping, centrality, history, steering } = facts;
  const uses = groupBy(graph.links, ({ from }) => from);
  const usersOf = groupBy(graph.links, ({ to }) => to);
  const components = new Map(graph.paths.map((path) => [path, grouping.above(path, 'component')[0]?.id ?? '']));
  const componentOf = (path: string): string => components.get(path)!;
  const entries = groupBy(facts.entries, ({ id }) => pathOfId(id));
  const filesOfKind = groupBy([...entries.values()], ([first]) => first!.kind);
  const anchored = new Set(grouping.features.flatMap(({ anchors }) => anchors.map(({ path }) => path)));
  const files = graph.paths
    .map((path) => tree.file(path)!)
    .filter((file) => !isBlank(file))
    .map(({ path, lineCount }) => {
      const [users, branches, changes] = [
        facts.users.get(path) ?? 0,
        branchesOf(facts, path),
        recentChangesOf(facts, path),
      ];
      const [entry] = entries.get(path) ?? [];
      const outsiders = (usersOf.get(path) ?? []).filter(({ from }) => componentOf(from) !== componentOf(path)).length;
      const ties =
        Math.log1p(outsiders + A_NEIGHBOUR * (users - outsiders)) + Math.log1p(uses.get(path)?.length ?? 0) / 2;
      const score =
        (0.5 + ties + Math.log1p(centrality.files.get(path)! * graph.paths.length) / 2) *
        Math.log1p(branches + lineCount / 50) ** 2 *
        (1 + Math.log1p(history.files.get(path)?.heat ?? 0) / 4) *
        (entry && filesOfKind.get(entry.kind)!.length <= FEW_WAYS_IN ? WAY_IN : 1) *
        (anchored.has(path) ? DECLARED : isHelper(path) ? HELPER : 1);
      const reasons = [
        steering.get(path)?.reason,
        entry && `entry point (${entry.kind}: ${oneLine(entry.label, 60)})`,
        anchored.has(path) && 'declares a feature',
        users > 0 && `used by ${counted(users, 'file')}`,
        branches > 0 && counted(branches, 'branch', 'branches'),
        changes > 1 && `${changes} changes in a year`,
      ].filter((reason) => typeof reason === 'string');
      return { path, score, lines: lineCount, feature: grouping.featuresHolding(path)[0]?.id, reasons };
    });
  const inOrder = <File extends RankedFile>(list: readonly File[]): File[] => ranked(list, ({ path }) => path);
  const weighed = inOrder(files).map((file) => ({ ...file, weight: file.score }));
  if (steering.size === 0)
    return inOrder(varied(weighed, ({ path }) => componentOf(path), SECOND_OF_A_COMPONENT, LEAST_KEPT));
  return inOrder(weighed.map((file) => ({ ...file, score: steered(steering, file.weight, steering.get(file.path)) })));
}

function isHelper(path: string): boolean {
  return wordsIn(path).some((word) => CATCH_ALL.test(word));
}
