import { extname } from 'node:path';
import { skippedFile, type SourceFile } from '../source.ts';
import { admittedBy } from './indexable.ts';
import type { Listing } from './listing.ts';

const REASON = 'outside the sparse checkout';
/** A checkout is often sparse because the whole is too large to index. */
const MOST_OF_AN_EXTENSION = 1000;

/**
 * The source files that sparse checkouts keep off the disk, and that would otherwise be indexed. Unless they count as
 * skipped, a function that only they call seems to have no callers.
 */
export async function absentSource(listings: ReadonlyMap<string, Listing>): Promise<Map<string, SourceFile>> {
  const absent = new Map<string, SourceFile>();
  const checkouts = new Set(Array.from(listings.values(), ({ rules }) => rules?.checkout));
  const paths = [...checkouts].flatMap((checkout) => checkout?.outsideSparse ?? []);
  if (paths.length === 0) return absent;

  const { isSource } = await import('../../../graph/answers/blind-spots.ts');
  const admits = admittedBy(async (inherited) => (listings.get(inherited.prefix) ?? { rules: inherited }).rules);
  const counts = new Map<string, number>();
  for (const path of paths) {
    const count = counts.get(extname(path)) ?? 0;
    if (count === MOST_OF_AN_EXTENSION || !isSource(path) || !(await admits(path))) continue;
    counts.set(extname(path), count + 1);
    const file = skippedFile(path, REASON);
    absent.set(file.path, file);
  }
  return absent;
}
