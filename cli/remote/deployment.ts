import { createClient } from '../../client/index.ts';
import type { Scope } from '../../contracts/operation.ts';
import type { Deployment } from '../local-deployment.ts';
import { missingSetting, readSettings, type Flags } from '../settings.ts';
import { connectionTo } from './connection.ts';

const SCOPE_MILLISECONDS = 5000;

export interface RemoteDeployment extends Omit<Deployment, 'bus'> {
  scope(): Promise<Scope>;
}

/** A platform, behind the same face as the services of this machine. */
export async function connectRemoteDeployment(url: string, flags: Flags): Promise<RemoteDeployment> {
  const { token, allowPlainHttp } = await readSettings(['token', 'allowPlainHttp'], flags);
  if (!token[0]) throw missingSetting('token');
  const client = createClient({ ...connectionTo(url, allowPlainHttp), token: token[0] });
  let scope: Scope | undefined;
  return {
    call: (name, input) => client.call(name as never, input as never),
    // A client that gets no tools gives up on the server, so the calls are left to say what is wrong.
    scope: async () =>
      (scope ??= await client.scope({ signal: AbortSignal.timeout(SCOPE_MILLISECONDS) }).catch(() => undefined)) ??
      'read',
    close: async () => {},
  };
}
