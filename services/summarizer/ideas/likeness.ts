import type { StoredIdea } from '../../../contracts/ideas.ts';
import { tellingConcepts } from '../reasoning/words.ts';

/** Shares of their words that two ideas have in common. */
const ALIKE = 0.8;
const ALIKE_ON_THE_SAME_GROUND = 0.55;

const stems = new WeakMap<StoredIdea, Set<string>>();

/** Whether one is the other in mostly the same words. Only a model can tell one in other words. */
export function areAlike(one: StoredIdea, other: StoredIdea): boolean {
  const share = likenessOf(one, other);
  if (one.id === other.id || share >= ALIKE) return true;
  return share >= ALIKE_ON_THE_SAME_GROUND && groundOf(one).some((cited) => groundOf(other).includes(cited));
}

/** From 0 to 1, whatever the order and the endings of their words. */
export function likenessOf(one: StoredIdea, other: StoredIdea): number {
  const [own, others] = [stemsOf(one), stemsOf(other)];
  return (2 * [...own].filter((stem) => others.has(stem)).length) / (own.size + others.size || 1);
}

function stemsOf(idea: StoredIdea): Set<string> {
  if (!stems.has(idea)) stems.set(idea, new Set(tellingConcepts(`${idea.title} ${idea.text}`).map(({ term }) => term)));
  return stems.get(idea)!;
}

function groundOf({ citations, plans }: StoredIdea): string[] {
  return [
    ...citations.map(({ repository, id }) => `${repository.identity} ${id}`),
    ...plans.map(({ repository, path }) => `${repository?.identity} ${path}`),
  ];
}
