import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Client, createClient } from '../../client/index.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { ACTOR_HEADER, type CallOperation, type Rights } from '../../contracts/operation.ts';
import { loadOperation } from '../../contracts/operations/loading.ts';
import type { Platform } from '../../contracts/platform.ts';
import { lazyLocalDeployment } from '../lazy-deployment.ts';
import type { Deployment } from '../local-deployment.ts';
import { missingSetting, readSettings, type Flags, type Settings } from '../settings.ts';
import { connectionTo } from './connection.ts';
import { aboutCheckout, type Checkout, checkoutAround, copyOf, namedIn, projectNamed, withinCopy } from './project.ts';
import { isAboutCode, isAnsweredHere, isOfLibrary } from './routing.ts';

const RIGHTS_MILLISECONDS = 5000;
/** A client waits about 30 seconds, and the working tree's half of an answer must reach it. */
const HALF_MILLISECONDS = 15_000;
const SHARED_READS = new Set(['compose_assets', 'get_asset']);

export interface RemoteDeployment extends Omit<Deployment, 'bus'> {
  rights(): Promise<Rights>;
  events: Client['events'];
}

/** A platform, behind the same face as the services of this machine, which still answer for the checkout at hand. */
export async function connectRemoteDeployment(
  url: string,
  flags: Flags,
  { isAgent = false, watch = 'off' }: Partial<Settings<'watch'>> & { isAgent?: boolean } = {},
): Promise<RemoteDeployment> {
  const { token, allowPlainHttp, home } = await readSettings(['token', 'allowPlainHttp', 'home'], flags);
  if (!token[0]) throw missingSetting('token');
  const connection = connectionTo(url, allowPlainHttp);
  const asAgent: typeof fetch = (address, init) =>
    connection.fetch(address, { ...init, headers: { ...init?.headers, [ACTOR_HEADER]: 'agent' } });
  const client = createClient({ ...connection, token: token[0], ...(isAgent && { fetch: asAgent }) });
  const local = lazyLocalDeployment({ home, watch });
  /** The repository that was switched to by its name. It takes the place of the checkout. */
  let switchedTo: string | undefined;
  let rights: Rights | undefined;

  const call: CallOperation = async (name, given, session) => {
    const operation = await loadOperation(name);
    const folder = switchedTo === undefined ? (session.folder ?? '.') : '.';
    let input = given as Record<string, unknown>;
    if (name === 'switch_project' && typeof input.path === 'string') {
      const path = resolve(folder, input.path);
      if (/[\\/]|^\.+$/.test(input.path) && existsSync(path) && checkoutAround(path)) {
        const switched = await local.call(name, { path }, { ...session, folder: path });
        switchedTo = undefined;
        return switched;
      }
      const project = await projectNamed(client, input.path);
      switchedTo = project.repository.name;
      return project;
    }
    if (name === 'add_repo' && typeof input.url === 'string' && input.url && existsSync(resolve(folder, input.url))) {
      input = { ...input, url: pathToFileURL(resolve(folder, input.url)).href };
    }

    const needsRepository =
      isAboutCode(operation, input) && namedIn(input) === undefined && input.project === undefined;
    const isLocal = isAnsweredHere(operation, input);
    const takesWork = 'worktree' in operation.input.shape;
    const checkout =
      switchedTo === undefined && (isLocal || needsRepository || takesWork) ? checkoutAround(folder) : undefined;
    if (checkout && isLocal) {
      const platform = platformFor(client, checkout);
      const own = await aboutCheckout(checkout, input, platform);
      if (own) return local.call(name, own, { ...session, platform });
    } else if (checkout) {
      const copy = await copyOf(client, checkout);
      // A dashboard is the platform's own, wherever it is opened.
      if (name === 'get_dashboard' && !copy.entry) return client.call(name, input);
      // The platform has no records about a checkout that it does not know, so nothing is lost by answering here.
      if (needsRepository && !copy.entry && ((operation.scope === 'read' && !isOfLibrary(operation)) || takesWork)) {
        return local.call(name, input, { ...session, platform: platformFor(client, checkout) });
      }
      // Its briefs and intents hold the shared assets, so their pins must lead somewhere.
      if (needsRepository && !copy.entry && SHARED_READS.has(name)) {
        return client.call(name as never, { scope: 'shared', ...input } as never);
      }
      if (needsRepository) input = withinCopy(checkout, copy, input);
      // The work in this checkout says nothing of any other repository.
      if (takesWork && copy.entry && input.repo === copy.entry.name) {
        input = await (await import('./work.ts')).withWork(client, checkout.root, name, input);
      }
    } else if (needsRepository && switchedTo !== undefined) {
      input = { ...input, repo: switchedTo };
    }
    return client.call(name as never, input as never, { signal: session.signal });
  };

  return {
    call,
    async rights() {
      // A client that gets no tools gives up on the server, so the calls are left to say what is wrong.
      rights ??= await client.rights({ signal: AbortSignal.timeout(RIGHTS_MILLISECONDS) }).catch(() => undefined);
      return rights ?? { scope: 'read', kind: 'agent', is_restricted: true };
    },
    events: client.events,
    close: local.close,
  };
}

/** For one call, with one deadline for all that it asks. */
function platformFor(client: Client, checkout: Checkout): Platform {
  let signal: AbortSignal | undefined;
  const call = (name: string, input: object): Promise<never> => {
    signal ??= AbortSignal.timeout(HALF_MILLISECONDS);
    return client.call(name as never, input as never, { signal }).catch((error: unknown) => {
      const late = `The platform did not answer within ${HALF_MILLISECONDS / 1000} s.`;
      throw signal?.aborted ? new CodeatlasError('unavailable', late) : error;
    }) as Promise<never>;
  };
  let copy: ReturnType<Platform['copy']> | undefined;
  return { call, copy: () => (copy ??= copyOf({ call }, checkout).then(({ entry }) => entry)) };
}
