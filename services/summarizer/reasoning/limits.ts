import type { BlindSpots } from '../../../contracts/operations/answer.ts';
import { blindSpotsOf, isSkippedCode } from '../../../graph/answers/blind-spots.ts';
import type { Context } from '../../../graph/answers/context.ts';

/** What a search of this caller's could not look at. Hidden files are as if they did not exist. */
export function limitsOf({ tree, sight }: Context): { notes: string[]; blind_spots?: BlindSpots } {
  const spots = blindSpotsOf(tree.where(isSkippedCode));
  return { notes: sight.level === 'code' ? [] : ['Only names were searched.'], ...(spots && { blind_spots: spots }) };
}
