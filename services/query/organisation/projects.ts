import { resolve } from 'node:path';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { packageOfExport } from '../../../contracts/exports.ts';
import { packageId } from '../../../contracts/graph.ts';
import {
  getProject,
  listProjects,
  type removeProject,
  type saveProject,
} from '../../../contracts/operations/organisation/projects.ts';
import { type Project, projectIdOf } from '../../../contracts/projects.ts';
import { type Repository, unknownRepository } from '../../../contracts/repository.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { Pager } from '../../../graph/answers/pager.ts';
import { compareText, distinct, groupBy } from '../../../graph/collections.ts';
import { inEach, organisationOf } from '../../../graph/organisation/members.ts';
import { projectsSeen, requireProject, type SeenProject, standsFor } from '../../../graph/organisation/projects.ts';
import { Publishers } from '../../../graph/organisation/publishers.ts';

const LISTED_PACKAGES = 10;

export async function answerProjects(
  { store }: Call,
  input: InputOf<typeof listProjects>,
): Promise<FoundOf<typeof listProjects>> {
  const all = (await projectsSeen(store, await store.repositories())).map(summaryOf);
  const pager = new Pager(input);
  return pager.fit(all.length, pager.window(all, 20), (projects, page) => ({ projects, page }), listProjects.render);
}

export async function answerProject(
  call: Call,
  input: InputOf<typeof getProject>,
): Promise<FoundOf<typeof getProject>> {
  const seen = await requireProject(call.store, await call.store.repositories(), input.name);
  const { members, notIndexed } = await organisationOf(call, { project: input.name });
  const published = (await Publishers.among(call, members)).all.filter(({ publication }) => !publication.doubt);
  const byPackage = groupBy(published, ({ publication }) => packageId(packageOfExport(publication.module)));
  const pager = new Pager(input);
  const all = [...members.map(({ repository }) => repository), ...notIndexed];
  const window = pager.window(all.sort((a, b) => compareText(a.name, b.name)));

  const shownMembers = members.filter(({ repository }) => window.includes(repository));
  const imports = await inEach(call, shownMembers, ({ graph }) => graph.edgesTo([...byPackage.keys()], ['IMPORTS']));
  const shown = window.map(({ name }) => {
    const found = imports.find(({ header }) => header.name === name);
    const own = published
      .filter(({ party }) => party.header.name === name)
      .map(({ publication }) => publication.module);
    const imported = distinct(found?.result.map(({ to }) => to) ?? []).flatMap((id) => byPackage.get(id)!);
    const more = own.length > LISTED_PACKAGES ? [`and ${own.length - LISTED_PACKAGES} more`] : [];
    return {
      name,
      header: found?.header,
      publishes: [...own.sort().slice(0, LISTED_PACKAGES), ...more],
      depends_on: distinct(imported.map(({ party }) => party.header.name))
        .filter((other) => other !== name)
        .sort(),
    };
  });
  const summary = summaryOf(seen);
  return pager.fit(all.length, shown, (repositories, page) => ({ ...summary, repositories, page }), getProject.render);
}

export async function answerSaving(
  { store, session }: Call,
  { name, repos, description }: InputOf<typeof saveProject>,
): Promise<FoundOf<typeof saveProject>> {
  const known = await store.repositories();
  const repositories = distinct(repos.map((repo) => repositoryNamed(known, repo, session.folder)));
  const savedAt = new Date().toISOString();
  const project = await store.records.update('project', projectIdOf(name), (current): Project => {
    const unseen = session.access ? unseenMembers(current, known) : [];
    // A free name and a hidden project's name must get the same answer.
    if (session.access && unseen.length === (current?.members.length ?? 0)) {
      throw new CodeatlasError(
        'forbidden',
        `Unknown project ${JSON.stringify(name)}. Only a token that sees all code can make a new one.`,
      );
    }
    return {
      name,
      description: (description ?? current?.description) || undefined,
      members: [...repositories.map(({ id, name, identity }) => ({ id, name, identity })), ...unseen],
      savedAt,
      savedBy: session.actor,
    };
  });
  return summaryOf({ project, repositories });
}

export async function answerRemoval(
  { store, session }: Call,
  { name }: InputOf<typeof removeProject>,
): Promise<FoundOf<typeof removeProject>> {
  const known = await store.repositories();
  // One whose repositories were all removed shows nowhere, and can still be cleared away.
  const stored = session.access ? undefined : await store.records.get('project', projectIdOf(name));
  const project = stored ?? (await requireProject(store, known, name)).project;
  await store.records.update('project', projectIdOf(name), (current) => {
    const members = session.access ? unseenMembers(current, known) : [];
    return current && members.length > 0 ? { ...current, members } : undefined;
  });
  return { name: project.name };
}

function summaryOf({ project, repositories }: SeenProject): FoundOf<typeof saveProject> {
  const { name, description } = project;
  return { name, description, repository_count: distinct(repositories.map(({ identity }) => identity)).length };
}

function unseenMembers(project: Project | undefined, known: readonly Repository[]): Project['members'] {
  return project?.members.filter((member) => !known.some((repository) => standsFor(repository, member))) ?? [];
}

/** By name or by its folder. Nothing is indexed on the way. */
function repositoryNamed(known: Repository[], repo: string, folder: string | undefined): Repository {
  const path = folder === undefined ? repo : resolve(folder, repo);
  const repository = known.find(({ name }) => name === repo) ?? known.find(({ root }) => root === path);
  if (!repository) throw unknownRepository(known, repo);
  return repository;
}
