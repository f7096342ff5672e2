import { pathOfId } from '../../../../contracts/graph.ts';
import { counted } from '../../../../contracts/operations/answer.ts';
import type { Evidence, Logic } from '../../../../contracts/operations/pages/result.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { groupBy } from '../../../../graph/collections.ts';
import type { Facts } from './facts.ts';
import type { WeighedFile } from './files.ts';
import type { Routine } from './routines.ts';
import { ranked, steered, varied } from './scores.ts';
import type { Pull } from './steering.ts';

const ENTRY = 2;
const DECLARED = 3;
/** Past this, more branches make a function harder and no more important. */
const ENOUGH_BRANCHES = 25;
const SECOND_OF_A_FILE = 0.6;
const SECOND_OF_A_COMPONENT = 0.88;
/** A function that does not match keeps this share of its file's pull. */
const FROM_ITS_FILE = 0.45;
const FROM_ITS_CLASS = 0.7;

/** The functions that decide most and set most in motion, in the files that matter most. */
export function rankLogic(facts: Facts, files: readonly WeighedFile[]): Logic[] {
  const { grouping, steering } = facts;
  const entries = groupBy(facts.entries, ({ id }) => id);
  const claiming = grouping.features.filter(({ source }) => source !== 'derived');
  const all = files.flatMap(({ path, weight }) =>
    (facts.routines.get(path) ?? []).flatMap((routine): Logic[] => {
      const { id, start: line, end, branches, callers, callees, calledAt } = routine;
      const [entry] = entries.get(id) ?? [];
      const claim = claiming.find(({ members }) => members.includes(id));
      const pull = pullOf(facts, routine);
      if (branches + callees === 0 && !entry && !claim && !steering.has(id)) return [];
      const evidence = [
        pull && { text: pull.reason, path, line },
        claim && { text: `member of ${oneLine(claim.name, 60)} (${claim.source})`, path, line },
        entry && { text: `entry point (${entry.kind}: ${oneLine(entry.label, 60)})`, path, line },
        branches > 0 && { text: counted(branches, 'branch', 'branches'), path, line },
        callees > 0 && { text: `calls ${counted(callees, 'other')}`, path, line },
        calledAt && { text: counted(callers, 'caller'), ...calledAt },
      ].filter((each): each is Evidence => Boolean(each));
      const score =
        Math.log(2 + Math.min(branches, ENOUGH_BRANCHES)) *
        Math.log(2 + callees) *
        (1 + Math.log1p(callers) / 2) *
        weight *
        (entry ? ENTRY : 1) *
        (claim ? DECLARED : 1);
      return [{ id, path, line, end, score, evidence }];
    }),
  );
  const inOrder = (items: readonly Logic[]): Logic[] => ranked(items, ({ id }) => id);
  const weighed = inOrder(all).map((each) => ({ ...each, score: steered(steering, each.score, pullOf(facts, each)) }));
  // Under steering, one file or component may well be all that is asked about.
  if (steering.size > 0) return inOrder(varied(inOrder(weighed), ({ path }) => path, SECOND_OF_A_COMPONENT));
  const byFile = inOrder(varied(weighed, ({ path }) => path, SECOND_OF_A_FILE));
  return inOrder(varied(byFile, ({ id }) => grouping.above(id, 'component')[0]?.id ?? '', SECOND_OF_A_COMPONENT));
}

function pullOf({ steering }: Facts, { id }: Pick<Routine, 'id'>): Pull | undefined {
  const path = pathOfId(id);
  const owner = id.slice(0, id.lastIndexOf('.'));
  const through = (holder: string, share: number, what: string): Pull | undefined => {
    const pull = steering.get(holder);
    return (
      pull && {
        strength: pull.strength * share,
        reason: `in a ${what} ${pull.reason.replace(/^matches/, 'that matches')}`,
      }
    );
  };
  return [
    steering.get(id),
    owner.length > path.length ? through(owner, FROM_ITS_CLASS, 'class') : undefined,
    through(path, FROM_ITS_FILE, 'file'),
  ]
    .filter((pull) => pull !== undefined)
    .sort((a, b) => b.strength - a.strength)[0];
}
