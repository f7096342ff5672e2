import type { GraphNode } from '../../../contracts/graph.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { TargetMissed } from '../../../graph/answers/miss.ts';
import { lackOf, type Sight } from '../../../graph/answers/sight.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { featuresOf } from '../../../graph/features/features.ts';
import { type Group, namedId } from '../../../graph/features/model.ts';
import { groupsFor, select, selectionOf } from '../../../graph/features/selection.ts';
import { decisionsOf, type PlacedDecision } from '../../../graph/intent/decisions.ts';
import { inSourceOrder } from '../../../graph/nodes.ts';
import { isWithin } from '../../../graph/tree.ts';

/** What is reviewed: a feature, or what a decision in force asks for that no feature holds. */
export interface Subject {
  id: string;
  name: string;
  group?: Group;
  files: readonly string[];
  holds(id: string): boolean;
  /** Those in force, oldest first. */
  decisions: PlacedDecision[];
  proposals: PlacedDecision[];
}

export function whyIntentIsUnread(sight: Sight): string {
  return `decisions, anchors, rules and annotations need ${lackOf(sight)}`;
}

/** Works a thing out once for a call. Records may change between calls, while the graph does not. */
export function perCall<Result>(compute: (context: Context) => Promise<Result>): (context: Context) => Promise<Result> {
  const results = new WeakMap<Context, Promise<Result>>();
  return (context) => results.get(context) ?? results.set(context, compute(context)).get(context)!;
}

/** The features, the largest first, and then what is decided but not built. */
export const subjectsOf = perCall(async (context): Promise<Subject[]> => {
  const [grouping, all] = await Promise.all([featuresOf(context), decisionsOf(context)]);
  const subjects = grouping.features.map((group): Subject => {
    const { id, name, files, holds } = selectionOf(grouping, group);
    return { id, name, group, files, holds, decisions: [], proposals: [] };
  });
  const built = [...subjects];
  for (const decision of all.filter(({ isInForce, status }) => isInForce || status === 'proposed')) {
    const homes = built.filter((subject) => concerns(decision, subject));
    for (const home of homes) (decision.isInForce ? home.decisions : home.proposals).push(decision);
    if (homes.length > 0 || !decision.isInForce) continue;
    const { id, name } = decision.feature?.pin ?? { id: decision.id, name: decision.title };
    subjects.push({ id, name, files: [], holds: () => false, decisions: [decision], proposals: [] });
  }
  return subjects;
});

/** The subjects in or around what `text` names, or all without it. `start` and `decision` are what it names. */
export async function subjectsNamed(
  context: Context,
  text: string | undefined,
): Promise<{ subjects: Subject[]; start?: GraphNode; decision?: PlacedDecision }> {
  const all = await subjectsOf(context);
  if (text === undefined) return { subjects: all };
  const slug = namedId('feature', text);
  const decided = all.filter(
    ({ id, name, group, decisions }) =>
      decisions.some((each) => each.id === text) || (!group && (id === text || namedId('feature', name) === slug)),
  );
  if (decided.length > 0) return { subjects: decided, decision: decided[0]!.decisions.find(({ id }) => id === text) };
  const grouping = await featuresOf(context);
  const selection = await select(context, grouping, text, 'feature');
  const groups = new Set(groupsFor(grouping, selection, 'feature'));
  if (groups.size === 0) {
    const advice = 'it is not product code, and no feature claims it.';
    throw new TargetMissed({ target: oneLine(text), reason: 'unsuitable', advice, candidates: [] });
  }
  return {
    subjects: all.filter(({ group }) => group && groups.has(group)),
    start: selection.level === 'function' ? selection.node : undefined,
  };
}

/** Its files and symbols, in source order. */
export async function nodesOf({ graph }: Context, { files, holds }: Subject): Promise<GraphNode[]> {
  const nodes = files.length > 0 ? await graph.nodesInFiles(files) : [];
  return nodes.filter(({ id }) => holds(id)).sort(inSourceOrder);
}

export function countsOf<Name extends string>(names: readonly Name[], found: readonly Name[]): Record<Name, number> {
  const counts = names.map((name) => [name, found.filter((each) => each === name).length]);
  return Object.fromEntries(counts) as Record<Name, number>;
}

/** A decision for one feature may name the code of others, without becoming theirs. */
function concerns(decision: PlacedDecision, { id, files, holds }: Subject): boolean {
  if (decision.feature) return decision.feature.now?.id === id;
  const checked = [...decision.constraints, ...decision.prohibitions].flatMap(({ check }) =>
    check ? ['symbol' in check ? check.symbol : check.from] : [],
  );
  const named = [...decision.governs, ...decision.steps.flatMap(({ symbol }) => symbol ?? []), ...checked];
  return named.some(({ now, pin }) => {
    const code = now ?? pin;
    if (!code) return false;
    if (code.type === 'Directory') return files.some((path) => isWithin(path, code.id));
    return code.id === id || holds(code.id) || files.includes(code.id);
  });
}
