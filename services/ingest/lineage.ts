import { statSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { firstCommit, originOf } from '../../adapters/git/checkout.ts';
import { type Address, parseAddress, placeOf } from '../../contracts/address.ts';
import { joinedLineage, type Lineage } from '../../contracts/lineage.ts';
import type { Repository } from '../../contracts/repository.ts';
import type { Store } from '../../contracts/store.ts';
import { hashOf } from '../../graph/file-content.ts';

// Records are kept by identity, and nothing may be written into a folder. So a folder is recognised by what it is.

/** The identity of a folder that is new to the catalogue, or that holds other commits than were indexed. */
export async function claimIdentity(store: Store, root: string): Promise<string> {
  const lineage = await lineageOfFolder(store, root);
  await keepLineage(store, lineage);
  return lineage.identity;
}

/** What the folder shows now, under the identity of the repository that it is known to be, or else a new one. */
export async function lineageOfFolder(store: Store, root: string): Promise<Lineage> {
  const git = statSync(join(root, '.git'), { bigint: true, throwIfNoEntry: false });
  const [commit, origin] = git ? await Promise.all([firstCommit(root), originOf(root)]) : [];
  const { ino, birthtimeNs } = statSync(root, { bigint: true });
  const seen = {
    commits: commit ? [markOf(commit)] : [],
    // Without a time of birth, the next clone could get the same inode.
    clones: git?.birthtimeNs ? [markOf(`${git.ino} ${git.birthtimeNs}`)] : [],
    origins: origin ? identitiesAt(origin) : [],
    folders: [markOf(`${ino} ${birthtimeNs}`)],
  };
  const [lineages, repositories] = await Promise.all([store.records.list('lineage'), store.repositories()]);
  const known = lineages
    .filter(({ identity }) => !repositories.some((each) => each.isRemote && each.identity === identity))
    .sort((a, b) => (a.identity < b.identity ? -1 : 1));
  const by = (field: keyof typeof seen, among = known): Lineage | undefined =>
    among.find((lineage) => seen[field].some((mark) => lineage[field].includes(mark)));
  // A folder that had commits and now has unrelated ones holds another repository.
  const plain = commit ? known.filter(({ commits }) => commits.length === 0) : known;
  const earlier = by('commits') ?? by('clones') ?? by('origins') ?? by('folders', plain);
  return { identity: earlier?.identity ?? seen.commits[0] ?? seen.folders[0]!, name: basename(root), ...seen };
}

export function lineageOfRemote({ identity, name }: Repository): Lineage {
  return { identity, name, commits: [], clones: [], origins: [identity], folders: [] };
}

export async function keepLineage({ records }: Store, lineage: Lineage): Promise<void> {
  await records.update('lineage', lineage.identity, (held) => (held ? joinedLineage(held, lineage) : lineage));
}

export function identityOfRemote(address: Address): string {
  return markOf(placeOf(address));
}

/** That of a remote at this URL or folder, or none when no remote can be there. */
export function identitiesAt(place: string): string[] {
  try {
    return [identityOfRemote(parseAddress(isAbsolute(place) ? pathToFileURL(place).href : place))];
  } catch {
    return [];
  }
}

function markOf(text: string): string {
  return hashOf(text).slice(0, 16);
}
