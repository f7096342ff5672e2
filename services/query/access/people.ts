import { OPERATOR, stateOfToken } from '../../../contracts/accounts.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type * as operations from '../../../contracts/operations/access/teams.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { compareText, distinct } from '../../../graph/collections.ts';
import { paged, requireTeams, unknown } from './listing.ts';
import { revoke } from './tokens.ts';

export async function savePerson(
  call: Call,
  { name, join = [], leave = [] }: InputOf<typeof operations.savePerson>,
): Promise<FoundOf<typeof operations.savePerson>> {
  if (name === OPERATOR) throw new CodeatlasError('invalid_input', `The name ${name} stands for CODEATLAS_TOKEN.`);
  await requireTeams(call, [...join, ...leave]);
  const person = await call.store.records.update('person', name, (current) => ({
    name,
    teams: distinct([...(current?.teams ?? []), ...join])
      .filter((team) => !leave.includes(team))
      .sort(),
  }));
  return { person };
}

export async function listPeople(
  call: Call,
  { team }: InputOf<typeof operations.listPeople>,
): Promise<FoundOf<typeof operations.listPeople>> {
  if (team) await requireTeams(call, [team]);
  const all = (await call.store.records.list('person'))
    .filter(({ teams }) => !team || teams.includes(team))
    .sort((a, b) => compareText(a.name, b.name));
  return paged(call, all, (people) => ({ people }));
}

/** The tokens go first, so that a later namesake does not bring them back. */
export async function removePerson(
  { store: { records } }: Call,
  { name }: InputOf<typeof operations.removePerson>,
): Promise<FoundOf<typeof operations.removePerson>> {
  if (!(await records.get('person', name))) throw unknown('person', name);
  const active = (await records.list('token')).filter(
    (each) => each.person === name && stateOfToken(each) === 'active',
  );
  for (const { id } of active) await revoke(records, id);
  await records.update('person', name, () => undefined);
  return { name, revoked: active.length };
}
