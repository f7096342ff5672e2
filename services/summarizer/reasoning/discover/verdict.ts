import type { Discovery, Member, Overlap } from '../../../../contracts/operations/reasoning/discover-feature.ts';
import { wordsOf } from '../../../../contracts/search-terms.ts';
import { groupBy } from '../../../../graph/collections.ts';
import type { Group, Grouping } from '../../../../graph/features/model.ts';
import type { Word } from '../words.ts';

/** Of the core members, for a feature to cover them. */
const COVERING_SHARE = 0.75;

/**
 * All product code is in some derived feature, so such a one counts only if the description has its name, and covers
 * only if the members are in half of its files.
 */
export function verdictOn(
  members: readonly Member[],
  grouping: Grouping,
  words: readonly Word[],
): Pick<Discovery, 'verdict' | 'features'> {
  const core = members.filter(({ role }) => role === 'core');
  if (core.length === 0) return { verdict: 'not_found', features: [] };
  const described = new Set(words.flatMap(({ terms }) => terms));
  const paths = new Set(members.map(({ path }) => path));

  const relationOf = (feature: Group, held: number): Overlap['relation'] => {
    const holdsCore = held >= COVERING_SHARE * core.length;
    if (feature.source !== 'derived') return holdsCore ? 'covers' : 'overlaps';
    if (!wordsOf(feature.name).every(({ terms }) => terms.every((term) => described.has(term)))) return 'surrounds';
    const touched = feature.files.filter((path) => paths.has(path)).length;
    return holdsCore && 2 * touched >= feature.files.length ? 'covers' : 'overlaps';
  };
  const claims = core.flatMap(({ id }) => featuresOn(grouping, id).map((claim) => ({ id, ...claim })));
  const features = [...groupBy(claims, ({ feature }) => feature)].map(([feature, held]): Overlap => {
    const { id, name, source } = feature;
    const relation = relationOf(feature, held.filter(({ isWhole }) => isWhole).length);
    return { id, name, source, relation, members: held.map((each) => each.id) };
  });
  const has = (wanted: Overlap['relation']): boolean => features.some(({ relation }) => relation === wanted);
  return { verdict: has('covers') ? 'already_covered' : has('overlaps') ? 'partial_overlap' : 'new', features };
}

/** The features that hold a node, or something inside a symbol. */
export function featuresOn(grouping: Grouping, id: string): { feature: Group; isWhole: boolean }[] {
  const holding = grouping.featuresHolding(id);
  const inside = grouping.features.filter(
    (feature) =>
      feature.source !== 'derived' &&
      !holding.includes(feature) &&
      feature.members.some((member) => member.startsWith(`${id}.`)),
  );
  return [...holding, ...inside].map((feature) => ({ feature, isWhole: holding.includes(feature) }));
}
