import { CodeatlasError } from '../../../contracts/errors.ts';
import { needsCode } from '../../../contracts/imported.ts';
import { INDEXER_VERSION } from '../../../contracts/version.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { isWithin } from '../../../graph/tree.ts';
import type { Inventory } from './locks/read.ts';

/** Raise it when the same files would give another inventory. */
const VERSION = `2 ${INDEXER_VERSION}`;

/** The packages as they are locked now, from the files that the caller sees. */
export async function inventoryOf({ call, repository, header, sight }: Context): Promise<Inventory> {
  if (sight.level !== 'code') throw needsCode(call.operation.name, repository);
  const [cache, name] = [call.store.derived(repository.id), `dependencies ${sight.key}`];
  const kept: { version: string; digest: string; inventory: Inventory } | null = JSON.parse(
    (await cache.get(name)) ?? 'null',
  );
  const known = kept?.version === VERSION ? kept.digest : undefined;
  const { digest, files } = await call.bus.request('ingest.dependency_files', {
    repository,
    revision: header.revision,
    known,
  });
  if (!files) return kept!.inventory;
  const inventory = await (await import('./locks/read.ts')).readInventory(files, sight);
  await cache.put(name, JSON.stringify({ version: VERSION, digest, inventory }));
  return inventory;
}

/** The part at a path. A path with nothing in it is refused, because it would read as clean. */
export function inventoryAt(context: Context, { lockfiles, gaps }: Inventory, typed: string | undefined): Inventory {
  if (typed === undefined) return { lockfiles, gaps };
  for (const folder of context.pathsFor(typed)) {
    const isInside = ({ path }: { path: string }): boolean => isWithin(path, folder);
    // A workspace member's packages are in a lockfile above it.
    const serving = lockfiles.filter(
      (each) => isInside(each) || each.projects.some(({ manifest }) => manifest && isWithin(manifest, folder)),
    );
    const part = {
      lockfiles: serving,
      gaps: gaps.filter((gap) => isInside(gap) || serving.some(({ path }) => path === gap.path)),
    };
    if (part.lockfiles.length + part.gaps.length > 0) return part;
  }
  throw new CodeatlasError('not_found', `There is no lockfile at ${JSON.stringify(typed)} or below it.`);
}
