import type { Context } from '../../../../graph/answers/context.ts';
import type { Wanted } from '../excerpts.ts';
import type { Place, Places } from '../places.ts';
import type { Reading } from '../reading.ts';

/** What every section of a brief starts from. */
export interface Work extends Places {
  context: Context;
  reading: Reading;

  /** The likeliest of the places. */
  main: Place[];
  wanted: Wanted;
  /** The lines of the places' files. There are none at the level `metadata`. */
  sources: ReadonlyMap<string, string[]>;
}
