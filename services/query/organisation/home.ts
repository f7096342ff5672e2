import type { Call, Located } from '../../../graph/answers/call.ts';
import { repositoryAround } from '../../../graph/answers/locate.ts';

export const NO_HOME =
  'The current folder is in no indexed repository, so it was not searched; `codeatlas index` adds it.';

/**
 * The repository that is named, or that the caller works in. A folder that is not known yet may well hold many
 * checkouts, so it is indexed only when there is nothing else to search.
 */
export async function homeOf(call: Call): Promise<{ home?: Located; isUnindexedFolder: boolean }> {
  const { store, input, session } = call;
  if (input.repo !== undefined) return { home: await call.locate(input.repo), isUnindexedFolder: false };
  if (session.folder === undefined) return { isUnindexedFolder: false };
  const known = await store.repositories();
  const isAtHome = known.length === 0 || repositoryAround(known, session.folder) !== undefined;
  return { home: isAtHome ? await call.locate(undefined) : undefined, isUnindexedFolder: !isAtHome };
}
