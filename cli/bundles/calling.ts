import { setTimeout as sleep } from 'node:timers/promises';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { Credential } from '../../contracts/operation.ts';
import { type Flags, readSettings } from '../settings.ts';
import { localActor } from '../user.ts';

const PAUSE_MILLISECONDS = 5000;
/** More than the minute that a token's calls are counted by. */
const MOST_PAUSES = 15;

export type Ask = (name: string, input: object, credential?: Credential) => Promise<unknown>;

/** Runs `work` against this machine or the platform. A large bundle takes many calls, so it waits out a rate limit. */
export async function calling<Result>(
  flags: Flags,
  work: (ask: Ask, isRemote: boolean) => Promise<Result>,
): Promise<Result> {
  const { home, root, remote } = await readSettings(['home', 'root', 'remote'], flags);
  const platform = flags.local ? undefined : remote;
  const { call, close } = platform
    ? await (await import('../remote/deployment.ts')).connectRemoteDeployment(platform, flags)
    : await (await import('../local-deployment.ts')).startLocalDeployment({ home, watch: 'off' });
  const ask: Ask = async (name, input, credential) => {
    for (let pauses = 0; ; pauses++) {
      try {
        return await call(name, input, { folder: root, actor: localActor(), credential });
      } catch (error) {
        if (!(error instanceof CodeatlasError && error.code === 'rate_limited') || pauses === MOST_PAUSES) throw error;
        await sleep(PAUSE_MILLISECONDS);
      }
    }
  };
  try {
    return await work(ask, Boolean(platform));
  } finally {
    await close();
  }
}
