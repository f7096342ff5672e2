import type { BlindSpots } from '../../../contracts/operations/answer.ts';
import type { FileRecord } from '../../../contracts/repository.ts';
import { blindSpotsOf, isSource } from '../../../graph/answers/blind-spots.ts';
import type { Context } from '../../../graph/answers/context.ts';

/** What a search of this caller's could not look at. */
export function limitsOf({ tree, sight }: Context): { notes: string[]; blind_spots?: BlindSpots } {
  const spots = blindSpotsOf(tree.where(isSkippedCode));
  const note = sight.level === 'code' ? 'Only the files that you may see were searched.' : 'Only names were searched.';
  return { notes: sight.key === '' ? [] : [note], ...(spots && { blind_spots: spots }) };
}

function isSkippedCode({ status, path }: FileRecord): boolean {
  return status === 'skipped' && isSource(path);
}
