import { Access } from '../../../adapters/git/access.ts';
import { messageOf } from '../../../contracts/errors.ts';
import { type Remote, remoteIdOf } from '../../../contracts/remotes.ts';
import type { Store } from '../../../contracts/store.ts';
import type { RemoteOptions } from '../remotes/context.ts';
import { withRequest } from '../remotes/jobs.ts';
import { isName, sourceOf } from '../remotes/registration.ts';

/** Those of a backup's remotes that are here or can be added, each with a first job, and why the others cannot. */
export async function admittedRemotes(
  store: Store,
  { allowed, credentials }: RemoteOptions,
  offered: readonly Remote[],
): Promise<{ remotes: Remote[]; refusals: string[] }> {
  const access = new Access(allowed, credentials);
  const held = await store.records.list('remote');
  const bySource = new Map(held.map((remote) => [sourceOf(remote), remote]));
  // A graph outlasts the loss of all records, and must not keep its own remote from coming back.
  const offeredRoots = new Map(offered.map(({ repository }) => [repository.id, repository.root]));
  const others = (await store.repositories()).filter(({ id, root }) => offeredRoots.get(id) !== root);
  const names = [...others, ...held.map(({ repository }) => repository)];
  const taken = new Set(names.map(({ name }) => remoteIdOf(name)));
  const [remotes, refusals]: [Remote[], string[]] = [[], []];
  for (const { repository, branch, paused } of offered) {
    const { id, name, root } = repository;
    const remote = { repository, branch, paused, jobs: [] };
    try {
      access.endpointOf(root);
    } catch (error) {
      refusals.push(`remote ${name} is not added: ${messageOf(error)}`);
      continue;
    }
    const twin = bySource.get(sourceOf(remote));
    if (twin) remotes.push(twin);
    else if (taken.has(id) || !isName(name) || id !== remoteIdOf(name))
      refusals.push(`remote ${name} is not added: its name is not free. Add it under another, and restore again`);
    else remotes.push(withRequest(remote, { reason: 'add', queue: 'index.backfill' }));
  }
  return { remotes, refusals };
}
