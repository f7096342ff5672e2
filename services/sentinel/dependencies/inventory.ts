import picomatch from 'picomatch';
import type { AuditSettings, Ecosystem } from '../../../contracts/dependencies.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { INDEXER_VERSION } from '../../../contracts/version.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { isWithin } from '../../../graph/tree.ts';
import type { Gap } from './locks/lock.ts';
import { pythonName } from './locks/python-names.ts';
import type { Inventory } from './locks/read.ts';
import type { Package } from './locks/resolve.ts';

/** Raise it when the same files would give another inventory. */
const VERSION = `1 ${INDEXER_VERSION}`;

/** The packages as they are locked now, from the files that the caller sees. */
export async function inventoryOf({ call, repository, header, sight }: Context): Promise<Inventory> {
  if (sight.level !== 'code') {
    const { name } = call.operation;
    throw new CodeatlasError(
      'forbidden',
      `${name} needs the level code, and this token sees ${repository.name} as metadata.`,
    );
  }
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
    const part = { lockfiles: lockfiles.filter(isInside), gaps: gaps.filter(isInside) };
    if (part.lockfiles.length + part.gaps.length > 0) return part;
  }
  throw new CodeatlasError('not_found', `There is no lockfile at ${JSON.stringify(typed)} or below it.`);
}

export type Screening = (ecosystem: Ecosystem, locked: Package) => Pick<Gap, 'kind' | 'reason'> | undefined;

/** Tells why no advisory is looked up for a package. Only what passes may ever leave the machine. */
export function screeningOf({ mirrors, privatePackages }: AuditSettings): Screening {
  const matcher = (patterns: string[]): ((name: string) => boolean) =>
    picomatch(
      patterns.flatMap((each) => [each, `${each.replace(/\/$/, '')}/**`]),
      { nocase: true, dot: true },
    );
  const [isPrivate, isPrivateInPython] = [matcher(privatePackages), matcher(privatePackages.map(pythonName))];
  const isMirror = (url: string): boolean => mirrors.some((each) => `${url}/`.startsWith(each.replace(/\/?$/, '/')));
  return (ecosystem, { name, version, origin: { kind, url: first, alternatives = [] } }) => {
    if (kind !== 'registry')
      return {
        kind: 'not_from_registry',
        reason: `it comes from ${{ git: 'git', url: 'a URL', path: 'a path' }[kind]}`,
      };
    const url = [first ?? [], alternatives].flat().find((each) => !isMirror(each));
    if (url !== undefined) {
      const registry = /^\w+:\/\/[^/]+/.exec(url)?.[0] ?? url;
      return {
        kind: 'private',
        reason: `it may come from ${registry}, which is not public, and not among osv_mirrors`,
      };
    }
    if ((ecosystem === 'PyPI' ? isPrivateInPython : isPrivate)(name))
      return { kind: 'private', reason: 'the settings mark it as private' };
    return version === undefined ? { kind: 'unpinned', reason: 'no exact version is pinned' } : undefined;
  };
}
