import type { Ecosystem } from '../../../../contracts/dependencies.ts';
import { distinct, groupBy } from '../../../../graph/collections.ts';
import type { Entry, Lock, Project } from './lock.ts';

/** A lockfile with each version of a package once. Packages refer to each other by their place in the list. */
export interface Lockfile {
  path: string;
  format: string;
  ecosystem: Ecosystem;
  projects: (Omit<Project, 'needs'> & { needs: { as: string; places: number[] }[] })[];
  packages: Package[];
}

export interface Package extends Omit<Entry, 'needs'> {
  needs: number[];
  relation: 'direct' | 'transitive' | 'unknown';
  /** The one before it on a shortest chain from a project. A chain in production comes before any other. */
  parent?: number;
}

/** Works out who needs what. What only the projects that `isShown` refuses need is left out. */
export function resolveLock(path: string, lock: Lock, isShown: (project: Project) => boolean): Lockfile {
  const { format, ecosystem, entries, isSilentOn } = lock;
  const projects = lock.projects.filter(isShown);
  const rootsOf = (of: Project[], isForProduction = false): string[] =>
    of.flatMap(({ needs }) => needs.flatMap(({ ids, isDevelopment }) => (isForProduction && isDevelopment ? [] : ids)));
  const direct = new Set(rootsOf(projects));
  const needed = reach(entries, direct);
  const inProduction = reach(entries, rootsOf(projects, true));
  const neededByAny = projects.length === lock.projects.length ? needed : reach(entries, rootsOf(lock.projects));

  const kept = [...entries].filter(([id]) => needed.has(id) || !neededByAny.has(id));
  const groups = [
    ...groupBy(kept, ([, { name, version, origin }]) => [name, version, origin.kind, origin.url].join(' ')).values(),
  ];
  const placeOf = new Map(groups.flatMap((group, place) => group.map(([id]) => [id, place] as const)));
  const placesOf = (ids: string[]): number[] => distinct(ids.flatMap((id) => placeOf.get(id) ?? []));
  const parents = new Map<number, number | undefined>();
  for (const [id, parent] of [...inProduction, ...needed]) {
    const place = placeOf.get(id)!;
    if (!parents.has(place)) parents.set(place, parent === undefined ? undefined : placeOf.get(parent));
  }

  const isForDevelopment = ([id, entry]: [string, Entry]): boolean | undefined =>
    entry.isDevelopment ?? (isSilentOn || !needed.has(id) ? undefined : !inProduction.has(id));
  const packages = groups.map((group, place): Package => {
    const uses = group.map(isForDevelopment);
    const isDirect = group.some(([id]) => direct.has(id));
    return {
      ...group[0]![1],
      needs: placesOf(group.flatMap(([, { needs }]) => needs)).filter((other) => other !== place),
      relation: isDirect ? 'direct' : isSilentOn === 'relation' ? 'unknown' : 'transitive',
      parent: isDirect ? undefined : parents.get(place),
      isDevelopment: uses.includes(false) ? false : uses.includes(undefined) ? undefined : true,
    };
  });
  return {
    path,
    format,
    ecosystem,
    projects: projects.map((each) => ({
      ...each,
      needs: each.needs.map(({ as, ids }) => ({ as, places: placesOf(ids) })),
    })),
    packages,
  };
}

export function labelOf({ name, version }: Pick<Package, 'name' | 'version'>): string {
  return version === undefined ? name : `${name}@${version}`;
}

/** From a direct dependency down to the one that needs this package. */
export function chainTo({ packages }: Lockfile, { parent }: Package): string[] {
  const chain: string[] = [];
  for (let place = parent; place !== undefined; place = packages[place]!.parent)
    chain.unshift(labelOf(packages[place]!));
  return chain;
}

/** Breadth first, each with the one that led to it. */
function reach(entries: Lock['entries'], roots: Iterable<string>): Map<string, string | undefined> {
  const reached = new Map<string, string | undefined>(
    [...roots].filter((id) => entries.has(id)).map((id) => [id, undefined]),
  );
  for (const id of reached.keys()) {
    for (const next of entries.get(id)!.needs) if (entries.has(next) && !reached.has(next)) reached.set(next, id);
  }
  return reached;
}
