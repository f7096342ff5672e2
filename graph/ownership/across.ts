import type { OwningTeams } from '../../contracts/operations/owning-teams.ts';
import type { Call } from '../answers/call.ts';
import { distinct, groupBy } from '../collections.ts';
import { acrossRepositories, inEach, type Member } from '../organisation/members.ts';
import { DIALECTS, ownersOf } from './owners.ts';

/** The owners of the first so many repositories are told. */
const MOST_REPOSITORIES = 25;

const hasCodeowners = acrossRepositories(async ({ tree }) =>
  Object.values(DIALECTS).some(({ locations }) => locations.some((path) => tree.file(path))),
);

/** Who owns these places, by repository. */
export async function owningTeamsOf(
  call: Call,
  members: readonly Member[],
  places: readonly { repository: string; path: string }[],
): Promise<OwningTeams> {
  const byRepository = new Map([...groupBy(places, ({ repository }) => repository)].slice(0, MOST_REPOSITORIES));
  const all = await hasCodeowners(
    call,
    members.filter(({ repository }) => byRepository.has(repository.name)),
  );
  const owned = all.flatMap(({ member, result }) => (result ? member : []));
  const found = await inEach(call, owned, async (context) => {
    const paths = distinct(byRepository.get(context.repository.name)!.map(({ path }) => path));
    return distinct([...(await ownersOf(context, paths)).byPath.values()].flatMap(({ owners }) => owners)).sort();
  });
  const owners = new Map(found.map(({ header, result }) => [header.name, result]));
  return all.map(({ header }) => ({ repository: header.name, owners: owners.get(header.name) ?? [] }));
}
