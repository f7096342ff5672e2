import { denyIdOf, type DenyRule, type Team } from '../../../contracts/accounts.ts';
import type { Lineage } from '../../../contracts/lineage.ts';
import { removalIdOf } from '../../../contracts/removals.ts';
import { copiesOf, joinedRule, renamesOf, withoutGain } from '../former-names.ts';
import type { Entry } from './file.ts';
import type { Setting } from './plan.ts';

/** A backup's records of access, such that no repository shows more under its name here, now or when it arrives. */
export function underNamesHere(entries: readonly Entry[], { moves, removals }: Setting): Entry[] {
  const renames = [...moves.formerNames].flatMap(([name, formerNames]) => renamesOf(formerNames, name));
  const denies = entries.filter(({ kind }) => kind === 'deny');
  const rules = new Map(denies.map(({ id, value }) => [id, value as DenyRule]));
  for (const { value } of denies.filter(({ id }) => !removals.has(removalIdOf('deny', id)))) {
    for (const copy of copiesOf(value as DenyRule, renames))
      rules.set(denyIdOf(copy), joinedRule(rules.get(denyIdOf(copy)), copy));
  }
  const awaited = moves.absent.map(({ identity, name, origins }): Lineage => {
    return { identity, name, commits: [], clones: [], origins: [], folders: [], awaited: { names: [name], origins } };
  });
  return [
    ...entries
      .filter(({ kind }) => kind !== 'deny')
      .map((entry) => (entry.kind === 'team' ? { ...entry, value: withoutGain(entry.value as Team, renames) } : entry)),
    ...[...rules].map(([id, value]) => ({ kind: 'deny', id, value })),
    ...awaited.map((value) => ({ kind: 'lineage', id: value.identity, value })),
  ];
}
