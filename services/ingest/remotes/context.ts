import { join } from 'node:path';
import type { Access } from '../../../adapters/git/access.ts';
import type { RemoteCall } from '../../../adapters/git/remote.ts';
import type { Bus } from '../../../contracts/bus.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Log } from '../../../contracts/log.ts';
import type { Remote } from '../../../contracts/remotes.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Store } from '../../../contracts/store.ts';

const POLLS_TRUSTED = 3;
const UNATTENDED_SECONDS_TRUSTED = 900;

export interface RemoteOptions {
  /** The folder for git mirrors. It is only a cache. */
  mirrors: string;
  /** URL prefixes. `*` allows every host, but no `file` URL. */
  allowed: string[];
  /** Lines of `URL-PREFIX [USER] TOKEN`. */
  credentials?: string;
  /** 0 turns polling off. */
  pollSeconds: number;
  /** How many repositories are indexed at once. As many places again are kept for pushes alone. */
  jobs: number;
  /** Takes jobs from the queues, and polls. Otherwise an operation runs its own jobs, and no others. */
  works: boolean;
  /** Without it, no operation reaches a folder on this machine. */
  allowsFolders: boolean;
}

/** Enough to ask for a job. */
export interface Ledger {
  bus: Bus;
  store: Store;
  log?: Log;
}

export interface RemoteContext extends Ledger {
  options: RemoteOptions;
  access: Access;
  /** Aborts when the service stops. */
  signal: AbortSignal;
}

/** The allow-list is asked each time, so that narrowing it also stops what is already registered. */
export function remoteCallOf({ options, access, signal }: RemoteContext, repository: Repository): RemoteCall {
  const { id, name, root, imported } = repository;
  if (imported) throw new CodeatlasError('invalid_input', `${name} was imported from a bundle, which holds no commits`);
  return { folder: join(options.mirrors, id), endpoint: access.endpointOf(root), signal };
}

/** A graph stays fresh while something would notice a push. Without polling, a server relies on its webhooks. */
export function checkOf({ works, pollSeconds }: RemoteOptions, at: Date, branch?: string): Remote['checked'] {
  const seconds = works ? pollSeconds && Math.max(pollSeconds * POLLS_TRUSTED, 60) : UNATTENDED_SECONDS_TRUSTED;
  const trustedUntil = seconds ? new Date(at.getTime() + seconds * 1000).toISOString() : undefined;
  return { at: at.toISOString(), branch, trustedUntil };
}
