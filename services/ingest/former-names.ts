import { setTimeout } from 'node:timers/promises';
import { deniedGlobs, levelOf, LEVELS } from '../../contracts/access.ts';
import { type DenyRule, denyIdOf, type Team, TRUST_MILLISECONDS } from '../../contracts/accounts.ts';
import type { Lineage } from '../../contracts/lineage.ts';
import type { Records } from '../../contracts/records.ts';
import type { Repository } from '../../contracts/repository.ts';
import { identitiesAt, lineageOfRemote } from './lineage.ts';

// Grants and deny globs go by name, so under another name a repository could show more than it did. These keep it shut.

/** In lower case. */
export interface Rename {
  from: string;
  to: string;
}

export function renamesOf(formerNames: readonly string[], name: string): Rename[] {
  const [names, to] = [formerNames.map((each) => each.toLowerCase()), name.toLowerCase()];
  return names.includes(to) ? [] : names.map((from) => ({ from, to }));
}

/** The names that restored backups had for a repository which was not here then. */
export function awaitedNames(lineages: readonly Lineage[], repository: Repository): string[] {
  const { identity, isRemote, root, imported } = repository;
  const own = isRemote ? lineageOfRemote(repository) : lineages.find((each) => each.identity === identity);
  const origins = [...(own?.origins ?? []), ...(isRemote ? [] : identitiesAt(root))];
  const isSame = (other: Lineage): boolean =>
    other.identity === identity ||
    other.commits.some((commit) => own?.commits.includes(commit)) ||
    [...other.origins, ...other.awaited!.origins].some((origin) => origins.includes(origin)) ||
    // A bundle's origin starts the identity of its source, and ends that of each import.
    (!!imported && (other.identity.startsWith(imported.origin) || other.identity.endsWith(`-${imported.origin}`)));
  return lineages.flatMap((each) => (each.awaited && isSame(each) ? each.awaited.names : []));
}

/** It must end before the repository is stored under `name`. */
export async function carryAccess(records: Records, formerNames: readonly string[], name: string): Promise<void> {
  const renames = renamesOf(formerNames, name);
  if (renames.length === 0) return;
  const copies = (await records.list('deny')).flatMap((rule) => copiesOf(rule, renames));
  const gaining = (await records.list('team')).filter((team) => withoutGain(team, renames) !== team);
  for (const copy of copies) await records.update('deny', denyIdOf(copy), (held) => joinedRule(held, copy));
  for (const team of gaining) await records.update('team', team.name, (held) => held && withoutGain(held, renames));
  // Until then a replica may go by the rules as they were.
  if (copies.length + gaining.length > 0) await setTimeout(TRUST_MILLISECONDS);
}

export function copiesOf(rule: DenyRule, renames: readonly Rename[]): DenyRule[] {
  const binds = (name: string): boolean => deniedGlobs({ grants: [], denies: [rule] }, name).length > 0;
  return renames.filter(({ from, to }) => binds(from) && !binds(to)).map(({ to }) => ({ ...rule, repo: to }));
}

/** One glob has one rule for each name, which must hold for whoever either held for. */
export function joinedRule(held: DenyRule | undefined, other: DenyRule): DenyRule {
  if (!held) return other;
  const teams = held.teams.length > 0 && other.teams.length > 0 ? [...new Set([...held.teams, ...other.teams])] : [];
  return { ...held, teams, except: held.except.filter((team) => other.except.includes(team)) };
}

export function withoutGain(given: Team, renames: readonly Rename[]): Team {
  return renames.reduce((team, { from, to }) => {
    const level = levelOf({ grants: [given.grants], denies: [] }, from);
    if (LEVELS.indexOf(levelOf({ grants: [team.grants], denies: [] }, to)) <= LEVELS.indexOf(level)) return team;
    return { ...team, grants: [...team.grants.filter(({ repo }) => repo !== to), { repo: to, level }] };
  }, given);
}
