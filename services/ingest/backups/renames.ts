import { deniedGlobs, levelOf, LEVELS } from '../../../contracts/access.ts';
import { denyIdOf, type DenyRule, type Team } from '../../../contracts/accounts.ts';
import type { ListedRepository } from '../../../contracts/backups.ts';
import { removalIdOf } from '../../../contracts/removals.ts';
import type { Entry } from './file.ts';
import type { Setting } from './plan.ts';

interface Rename {
  from: string;
  to: string;
}

/** Grants and deny globs go by name, so under another name a repository could show more than it did. These keep it shut. */
export function underNamesHere(
  entries: readonly Entry[],
  repositories: readonly ListedRepository[],
  { moves, removals }: Setting,
): Entry[] {
  const renames = repositories
    .map((each) => ({ from: each.name.toLowerCase(), to: moves.mark(each).name.toLowerCase() }))
    .filter(({ from, to }) => from !== to);
  return entries.flatMap((entry) => {
    const { kind, id, value } = entry;
    if (kind === 'team') return { ...entry, value: renames.reduce(withoutGain, value as Team) };
    if (kind !== 'deny' || removals.has(removalIdOf(kind, id))) return entry;
    const rule = value as DenyRule;
    const binds = (name: string): boolean => deniedGlobs({ grants: [], denies: [rule] }, name).length > 0;
    const copies = renames.filter(({ from, to }) => binds(from) && !binds(to)).map(({ to }) => ({ ...rule, repo: to }));
    return [entry, ...copies.map((copy) => ({ kind, id: denyIdOf(copy), value: copy }))];
  });
}

function withoutGain(team: Team, { from, to }: Rename): Team {
  const access = { grants: [team.grants], denies: [] };
  const level = levelOf(access, from);
  if (LEVELS.indexOf(levelOf(access, to)) <= LEVELS.indexOf(level)) return team;
  return { ...team, grants: [...team.grants.filter(({ repo }) => repo !== to), { repo: to, level }] };
}
