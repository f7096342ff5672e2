import type { GraphNode } from '../../../../contracts/graph.ts';
import { counted, shortName } from '../../../../contracts/operations/answer.ts';
import { fileGraphOf } from '../../../../graph/analysis/file-graph.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { distinct, groupBy } from '../../../../graph/collections.ts';
import { featuresOf } from '../../../../graph/features/features.ts';
import { couplingsOf, hiddenAmong } from '../../../../graph/history/couplings.ts';
import type { History } from '../../../../graph/history/model.ts';
import { evidenceIn } from '../flows/bodies.ts';
import type { Subject } from '../subjects.ts';
import { isFunction } from '../../../../graph/nodes.ts';
import { type Draft, reached } from './draft.ts';

const MAX_OF_A_KIND = 10;
/** About three changes in the last few months. */
const LEAST_HEAT = 2.5;
const LEAST_CHANGES = 5;
const LONG_FUNCTION = 60;

/** Change alone is no fault. It is worth a suggestion where it meets a long function, or one that no test ran. */
export async function fromChurn(context: Context, history: History, subjects: readonly Subject[]): Promise<Draft[]> {
  const hot = distinct(subjects.flatMap(({ files }) => files))
    .flatMap((path) => (history.files.has(path) ? { path, ...history.files.get(path)! } : []))
    .filter(({ heat, changes }) => heat >= LEAST_HEAT && changes.length >= LEAST_CHANGES)
    .sort((a, b) => b.heat - a.heat);
  if (hot.length === 0) return [];
  const [evidence, nodes] = await Promise.all([
    evidenceIn(context),
    context.graph.nodesInFiles(hot.map(({ path }) => path)),
  ]);
  const functions = groupBy(
    nodes.filter(isFunction).sort((a, b) => lengthOf(b) - lengthOf(a) || a.start - b.start),
    ({ path }) => path,
  );
  const drafts = hot.flatMap(({ path, heat, changes }): Draft[] => {
    const holders = subjects.filter(({ files }) => files.includes(path));
    const own = (functions.get(path) ?? []).filter(({ id }) => holders.some(({ holds }) => holds(id)));
    const untested = own.filter(({ id }) => evidence.ofFunction(id).status === 'not_covered');
    const target = untested[0] ?? own.find((node) => lengthOf(node) >= LONG_FUNCTION);
    if (!target) return [];
    const { id, name } = holders.find(({ holds }) => holds(target.id))!;
    const last = new Date(changes[0]!.time * 1000).toISOString().slice(0, 10);
    const fault = untested[0]
      ? `no test ran ${shortName(target.id)}${untested.length > 1 ? `, nor ${untested.length - 1} more` : ''}`
      : `${shortName(target.id)} has ${lengthOf(target)} lines`;
    return [
      {
        kind: 'churn',
        title: `${untested[0] ? 'Test' : `Split ${shortName(target.id)} in`} ${path}, a file that keeps changing`,
        feature: { id, name },
        value: 2 + reached(heat, [6, 15]) + Number(untested.length > 0),
        effort: untested[0] ? 2 + reached(untested.length, [10, 40]) : 3 + reached(lengthOf(target), [150, 400]),
        evidence: [
          { path, line: 1, text: `changed in ${counted(changes.length, 'commit')}, last on ${last}` },
          { path, line: target.start, text: fault },
        ],
      },
    ];
  });
  return drafts.slice(0, MAX_OF_A_KIND);
}

/** Product files that change together, though no edge of any kind joins them. */
export async function fromCoupling(context: Context, history: History, subjects: readonly Subject[]): Promise<Draft[]> {
  const { paths, links } = await fileGraphOf(context);
  const product = new Set(paths);
  const asked = new Set(subjects.flatMap(({ files }) => files));
  const linked = new Set(links.map(({ from, to }) => [from, to].sort().join('\n')));
  const pairs = history
    .coChanges()
    .filter(
      ({ a, b }) => product.has(a) && product.has(b) && (asked.has(a) || asked.has(b)) && !linked.has(`${a}\n${b}`),
    );
  const hidden = hiddenAmong(await couplingsOf(context, pairs)).slice(0, MAX_OF_A_KIND);
  const grouping = await featuresOf(context);
  return hidden.map(({ from, to, together, strength }): Draft => {
    const { id, name } = subjects.find(({ files }) => files.includes(from) || files.includes(to))!;
    const isAcross = !grouping.featuresHolding(from).some((feature) => grouping.featuresHolding(to).includes(feature));
    const others = new Set(history.files.get(to)!.changes);
    const latest = history.files.get(from)!.changes.find((commit) => others.has(commit))!;
    return {
      kind: 'hidden_coupling',
      title: `Give what ${from} and ${to} share one home`,
      feature: { id, name },
      value: 1 + Number(isAcross) + Number(strength >= 0.5) + Number(together >= 10),
      effort: 3,
      evidence: [
        {
          path: from,
          line: 1,
          text: `${counted(together, 'commit')} changed both, which is ${Math.round(strength * 100)}% of their changes; the latest is ${latest.id.slice(0, 10)}`,
        },
        {
          path: to,
          line: 1,
          text: `no import or call joins them${isAcross ? ', and they are in different features' : ''}`,
        },
      ],
    };
  });
}

function lengthOf({ start, end }: GraphNode): number {
  return end - start + 1;
}
