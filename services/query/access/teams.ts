import { levelOf } from '../../../contracts/access.ts';
import { denyIdOf, type Team } from '../../../contracts/accounts.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type * as operations from '../../../contracts/operations/access/teams.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { compareText, distinct } from '../../../graph/collections.ts';
import { paged, requireTeams, unknown } from './listing.ts';

type OneTeam = FoundOf<typeof operations.saveTeam>;

export async function saveTeam(
  { store }: Call,
  { name, groups, group_scope }: InputOf<typeof operations.saveTeam>,
): Promise<OneTeam> {
  const team = await store.records.update('team', name, (current) => ({
    name,
    grants: current?.grants ?? [],
    groups: distinct(groups?.filter(Boolean) ?? current?.groups ?? []),
    groupScope: group_scope ?? current?.groupScope ?? 'read',
  }));
  return { team: viewOf(team) };
}

export async function listTeams(call: Call): Promise<FoundOf<typeof operations.listTeams>> {
  const all = (await call.store.records.list('team')).sort((a, b) => compareText(a.name, b.name));
  return paged(call, all.map(viewOf), (teams) => ({ teams }));
}

/** The team goes last, so that an interrupted removal can be repeated, and a later namesake inherits nothing. */
export async function removeTeam(
  call: Call,
  { name }: InputOf<typeof operations.removeTeam>,
): Promise<FoundOf<typeof operations.removeTeam>> {
  const { records } = call.store;
  await requireTeams(call, [name]);
  const denies = await records.list('deny');
  // Its members may see those paths through another team, and would lose the rule with this one.
  const binding = denies.find(({ teams }) => teams.includes(name));
  if (binding) {
    const rule = `the deny glob ${binding.glob} in ${binding.repo}`;
    throw new CodeatlasError('invalid_input', `Removing ${name} would lift ${rule}. Change or remove that first.`);
  }
  const without = (names: string[]): string[] => names.filter((each) => each !== name);
  for (const rule of denies.filter(({ except }) => except.includes(name))) {
    await records.update('deny', denyIdOf(rule), (now) => now && { ...now, except: without(now.except) });
  }
  for (const person of (await records.list('person')).filter(({ teams }) => teams.includes(name))) {
    await records.update('person', person.name, (now) => now && { ...now, teams: without(now.teams) });
  }
  await records.update('team', name, () => undefined);
  return { name };
}

export async function saveGrant(
  call: Call,
  { team: name, repo, level }: InputOf<typeof operations.saveGrant>,
): Promise<OneTeam> {
  const team = await changeGrants(call, name, (grants) => [
    ...grants.filter((grant) => grant.repo !== repo),
    { repo, level },
  ]);
  const probe = { grants: [[{ repo, level: 'code' as const }]], denies: [] };
  const isUsed = (await call.store.repositories()).some((each) => levelOf(probe, each.name) === 'code');
  return { team, note: isUsed ? undefined : `No repository that you see matches ${repo} yet.` };
}

export async function removeGrant(
  call: Call,
  { team: name, repo }: InputOf<typeof operations.removeGrant>,
): Promise<OneTeam> {
  const team = await changeGrants(call, name, (grants) => {
    if (grants.some((grant) => grant.repo === repo)) return grants.filter((grant) => grant.repo !== repo);
    throw new CodeatlasError('not_found', `The team ${name} has no grant for ${repo}.`);
  });
  return { team };
}

async function changeGrants(
  { store }: Call,
  name: string,
  change: (grants: Team['grants']) => Team['grants'],
): Promise<operations.TeamView> {
  const team = await store.records.update('team', name, (current) => {
    if (!current) throw unknown('team', name);
    return { ...current, grants: change(current.grants).sort((a, b) => compareText(a.repo, b.repo)) };
  });
  return viewOf(team);
}

function viewOf({ name, grants, groups, groupScope }: Team): operations.TeamView {
  return { name, grants, groups, group_scope: groupScope };
}
