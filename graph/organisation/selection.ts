import { CodeatlasError } from '../../contracts/errors.ts';
import { generationOf } from '../../contracts/store.ts';
import type { Call } from '../answers/call.ts';
import { compareText } from '../collections.ts';
import { type Member, type Organisation, organisationOf } from './members.ts';

export interface Chosen {
  repos?: readonly string[];
  project?: string;
}

/** The named repositories, a project's, or else all. The others are the outsiders. */
export async function chosenOrganisation(call: Call, { repos, project }: Chosen): Promise<Organisation> {
  if (!repos?.length) return organisationOf(call, { project });
  if (project !== undefined) throw new CodeatlasError('invalid_input', 'Give repos or project, not both.');
  const chosen: Organisation = { members: [], outsiders: [], notIndexed: [], otherCheckouts: [] };
  const met = new Set<string>();
  const isChosen = ({ repository }: Pick<Member, 'repository'>): boolean =>
    chosen.members.some((member) => member.repository.identity === repository.identity);
  for (const repo of repos) {
    const located = await call.locate(repo);
    const { repository } = located;
    if (met.has(repository.id)) continue;
    met.add(repository.id);
    const generation = await generationOf(call.store, repository.id);
    if (!generation) chosen.notIndexed.push(repository);
    else if (isChosen(located)) chosen.otherCheckouts.push(repository);
    else chosen.members.push({ ...located, generation });
  }
  chosen.members.sort((a, b) => compareText(a.repository.name, b.repository.name));
  const { members } = await organisationOf(call, { asIndexed: true });
  return { ...chosen, outsiders: members.filter((member) => !isChosen(member)) };
}
