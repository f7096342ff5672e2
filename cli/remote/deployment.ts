import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createClient } from '../../client/index.ts';
import type { CallOperation, Operation, Scope } from '../../contracts/operation.ts';
import { operationNamed } from '../../contracts/operations/registry.ts';
import type { Deployment } from '../local-deployment.ts';
import { missingSetting, readSettings, type Flags } from '../settings.ts';
import { connectionTo } from './connection.ts';
import { projectAround, projectNamed, withinProject, type Project } from './project.ts';

const SCOPE_MILLISECONDS = 5000;

export interface RemoteDeployment extends Omit<Deployment, 'bus'> {
  scope(): Promise<Scope>;
}

/** A platform, behind the same face as the services of this machine. Only this side knows the caller's folder. */
export async function connectRemoteDeployment(url: string, flags: Flags): Promise<RemoteDeployment> {
  const { token, allowPlainHttp } = await readSettings(['token', 'allowPlainHttp'], flags);
  if (!token[0]) throw missingSetting('token');
  const client = createClient({ ...connectionTo(url, allowPlainHttp), token: token[0] });
  let project: Project | undefined;
  let scope: Scope | undefined;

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
    return client.call(name as never, input as never);
  };

  return {
    call,
    async scope() {
      // A client that gets no tools gives up on the server, so the calls are left to say what is wrong.
      scope ??= await client.scope({ signal: AbortSignal.timeout(SCOPE_MILLISECONDS) }).catch(() => undefined);
      return scope ?? 'read';
    },
    close: async () => {},
  };
}

/** In a list, `repo` is a filter, and a change must name what it changes. */
function isAboutCode({ name, scope, input }: Operation): boolean {
  return scope === 'read' && 'repo' in input.shape && !name.startsWith('list_');
}
