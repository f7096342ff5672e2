import { type Deny, EVERY_REPOSITORY } from '../../../contracts/access.ts';
import { denyIdOf } from '../../../contracts/accounts.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type * as operations from '../../../contracts/operations/access/denies.ts';
import { ifIndexed, type Store } from '../../../contracts/store.ts';
import { sightsOf } from '../../../graph/access/sights.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { compareText } from '../../../graph/collections.ts';
import { paged, requireTeams } from './listing.ts';

export async function saveDeny(
  call: Call,
  { repo, glob, teams = [], except = [] }: InputOf<typeof operations.saveDeny>,
): Promise<FoundOf<typeof operations.saveDeny>> {
  await requireTeams(call, [...teams, ...except]);
  const deny = { repo, glob, teams, except };
  const files = await filesMatching(call.store, deny);
  return { deny: await call.store.records.update('deny', denyIdOf(deny), () => deny), files };
}

export async function listDenies(call: Call): Promise<FoundOf<typeof operations.listDenies>> {
  const all = (await call.store.records.list('deny')).sort((a, b) => compareText(denyIdOf(a), denyIdOf(b)));
  return paged(call, all, (denies) => ({ denies }));
}

export async function removeDeny(
  { store }: Call,
  deny: InputOf<typeof operations.removeDeny>,
): Promise<FoundOf<typeof operations.removeDeny>> {
  await store.records.update('deny', denyIdOf(deny), (current) => {
    if (!current) throw new CodeatlasError('not_found', `There is no deny glob ${deny.glob} in ${deny.repo}.`);
    return undefined;
  });
  return deny;
}

/** A mistyped glob hides nothing, and nothing else would tell. */
async function filesMatching(store: Store, deny: Deny): Promise<number> {
  const sights = sightsOf({ grants: [[{ repo: EVERY_REPOSITORY, level: 'code' }]], denies: [deny] });
  let count = 0;
  for (const { id, name } of await store.repositories()) {
    const { globs, sees } = sights(name)!;
    const files = globs.length > 0 ? await ifIndexed(store.read(id, (graph) => graph.files())) : undefined;
    count += files?.filter(({ path }) => !sees(path)).length ?? 0;
  }
  return count;
}
