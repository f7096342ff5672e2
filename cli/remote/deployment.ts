import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createClient } from '../../client/index.ts';
import { ACTOR_HEADER, type CallOperation, type Operation, type Rights } from '../../contracts/operation.ts';
import { operationNamed } from '../../contracts/operations/registry.ts';
import type { Deployment } from '../local-deployment.ts';
import { missingSetting, readSettings, type Flags } from '../settings.ts';
import { connectionTo } from './connection.ts';
import { projectAround, projectNamed, withinProject, type Project } from './project.ts';

const RIGHTS_MILLISECONDS = 5000;

export interface RemoteDeployment extends Omit<Deployment, 'bus'> {
  rights(): Promise<Rights>;
}

/** A platform, behind the same face as the services of this machine. Only this side knows the caller's folder. */
export async function connectRemoteDeployment(
  url: string,
  flags: Flags,
  { isAgent = false } = {},
): Promise<RemoteDeployment> {
  const { token, allowPlainHttp } = await readSettings(['token', 'allowPlainHttp'], flags);
  if (!token[0]) throw missingSetting('token');
  const connection = connectionTo(url, allowPlainHttp);
  const asAgent: typeof fetch = (address, init) =>
    connection.fetch(address, { ...init, headers: { ...init?.headers, [ACTOR_HEADER]: 'agent' } });
  const client = createClient({ ...connection, token: token[0], ...(isAgent && { fetch: asAgent }) });
  let project: Project | undefined;
  let rights: Rights | undefined;

  const call: CallOperation = async (name, given, { folder = '.' }) => {
    let input = given as Record<string, unknown>;
    if (name === 'switch_project' && typeof input.path === 'string') {
      project = await projectNamed(client, input.path, folder);
      return { repository: project.repository, pending: project.pending };
    }
    if (name === 'add_repo' && typeof input.url === 'string' && input.url && existsSync(resolve(folder, input.url))) {
      input = { ...input, url: pathToFileURL(resolve(folder, input.url)).href };
    }
    if (isAboutCode(operationNamed(name)) && input.repo === undefined) {
      project ??= await projectAround(client, folder);
      if (project) input = withinProject(project, input);
    }
    if ('worktree' in operationNamed(name).input.shape) {
      // The work in this checkout says nothing of any other repository.
      const own = project ?? (await projectAround(client, folder).catch(() => undefined));
      if (own?.checkout && (input.repo ??= own.repository.name) === own.repository.name)
        input = await (await import('./work.ts')).withWork(client, own.checkout.root, name, input);
    }
    return client.call(name as never, input as never);
  };

  return {
    call,
    async rights() {
      // A client that gets no tools gives up on the server, so the calls are left to say what is wrong.
      rights ??= await client.rights({ signal: AbortSignal.timeout(RIGHTS_MILLISECONDS) }).catch(() => undefined);
      return rights ?? { scope: 'read', kind: 'agent', is_restricted: true };
    },
    close: async () => {},
  };
}

/** In a list or a log, `repo` is a filter, and a change of what is indexed must name what it changes. */
function isAboutCode({ name, service, changesNothing, input }: Operation): boolean {
  return service !== 'ingest' && !changesNothing && 'repo' in input.shape && !name.startsWith('list_');
}
