import { type Access, deniedGlobs } from '../../../contracts/access.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { sharedBy } from '../../../contracts/operations/pulls/policy.ts';
import type { ReviewPolicy } from '../../../contracts/pulls.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { RemoteContext } from '../remotes/context.ts';
import { type HostedPull, type Site, siteOf, type Visibility } from './host.ts';

/** Each costs a request to the host. */
const MOST_LOOKED_UP = 50;

/**
 * The other repositories that a comment may tell of: those that the policy says its readers see. Where anybody can read
 * the comment, the host must also say that anybody can read them, since a repository can turn public at any time.
 */
export async function othersFor(
  { store, access }: RemoteContext,
  pull: HostedPull,
  { repository, policy, audience }: { repository: Repository; policy: ReviewPolicy; audience: Visibility },
): Promise<Repository[]> {
  const listed = sharedBy(repository, policy, await store.repositories());
  if (audience === 'private') return listed;

  const siteAt = ({ root }: Repository): Site | undefined => {
    try {
      return siteOf(access, root, pull.site.base.url);
    } catch (error) {
      if (error instanceof CodeatlasError) return undefined;
      throw error;
    }
  };
  const open: Repository[] = [];
  for (const other of listed.filter(siteAt).slice(0, MOST_LOOKED_UP))
    if (['public', audience].includes(await pull.visibilityOf(siteAt(other)!.parts))) open.push(other);
  return open;
}

/**
 * The review runs with these rights, so nothing hidden reaches a count, a level or the gate. Whoever reads the comment
 * can read all of its own repository on the host. In the others, every deny glob holds, whichever team it is for.
 */
export async function accessTo(
  { store }: RemoteContext,
  repository: Repository,
  others: Repository[],
): Promise<Access> {
  const all = { grants: [], denies: await store.records.list('deny') };
  return {
    grants: [[repository, ...others].map(({ name }) => ({ repo: name.toLowerCase(), level: 'code' }))],
    denies: others.flatMap(({ name }) => deniedGlobs(all, name).map((glob) => ({ repo: name.toLowerCase(), glob }))),
  };
}
