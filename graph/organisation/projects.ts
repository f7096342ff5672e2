import { CodeatlasError } from '../../contracts/errors.ts';
import { type Project, projectIdOf } from '../../contracts/projects.ts';
import type { Repository } from '../../contracts/repository.ts';
import type { Store } from '../../contracts/store.ts';
import { compareText } from '../collections.ts';

const LISTED_NAMES = 20;

/** A project as one caller sees it. */
export interface SeenProject {
  project: Project;
  /** Every checkout of its members that the caller sees. Never empty. */
  repositories: Repository[];
}

/** In the order of their names. `known` are the repositories that the caller sees. */
export async function projectsSeen(store: Store, known: readonly Repository[]): Promise<SeenProject[]> {
  return (await store.records.list('project'))
    .flatMap((project) => seenOf(project, known) ?? [])
    .sort((a, b) => compareText(a.project.name, b.project.name));
}

export async function requireProject(store: Store, known: readonly Repository[], name: string): Promise<SeenProject> {
  const project = await store.records.get('project', projectIdOf(name));
  const seen = project && seenOf(project, known);
  if (seen) return seen;
  const names = (await projectsSeen(store, known)).map(({ project }) => project.name);
  const rest = names.length > LISTED_NAMES ? ` and ${names.length - LISTED_NAMES} more` : '';
  const choices =
    names.length > 0 ? `Known projects: ${names.slice(0, LISTED_NAMES).join(', ')}${rest}.` : 'There are no projects.';
  throw new CodeatlasError('not_found', `Unknown project ${JSON.stringify(name)}. ${choices}`);
}

export function standsFor(repository: Repository, member: Project['members'][number]): boolean {
  // Each branch of a remote is a repository in its own right, which access is granted to by itself.
  return repository.id === member.id || (!repository.isRemote && repository.identity === member.identity);
}

function seenOf(project: Project, known: readonly Repository[]): SeenProject | undefined {
  const repositories = known.filter((repository) => project.members.some((member) => standsFor(repository, member)));
  return repositories.length > 0 ? { project, repositories } : undefined;
}
