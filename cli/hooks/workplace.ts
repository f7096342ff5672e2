import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Input, OperationName, Output } from '../../client/index.ts';
import type { CallOperation } from '../../contracts/operation.ts';
import { isTooWide, realFolder, rootOf } from '../../services/ingest/roots.ts';
import { ownCommand } from '../connect/installation.ts';
import { startLocalDeployment } from '../local-deployment.ts';
import { type Flags, readSettings } from '../settings.ts';

/** The repository that an agent works in. */
export interface Workplace {
  home: string;
  root: string;
  /** It can answer without a first index, which takes too long for a hook. */
  isReady: boolean;
  /** Why the platform could not say whether it has the repository. */
  failure?: unknown;
  ask<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>>;
}

/** Gives nothing outside a checkout or an indexed folder. The process ends with the hook, so nothing is closed. */
export async function workplaceAround(flags: Flags, patienceMilliseconds: number): Promise<Workplace | undefined> {
  const { home, root: folder, remote } = await readSettings(['home', 'root', 'remote'], flags);
  const local = await startLocalDeployment({ home, watch: 'off' });
  const known = await local.store.repositories();
  const root = rootOf(realFolder(folder, {}), known);
  const isKnown = known.some((each) => each.root === root);
  if (!isKnown && (isTooWide(root) || !existsSync(join(root, '.git')))) return undefined;

  let call: CallOperation = local.call;
  let isReady = isKnown;
  let failure: unknown;
  if (remote) {
    ({ call } = await (
      await import('../remote/deployment.ts')
    ).connectRemoteDeployment(remote, flags, { isAgent: true }));
    const { copyOf } = await import('../remote/project.ts');
    const platform = { call: (name: string, input: unknown) => call(name, input, {}) as Promise<never> };
    isReady ||= await copyOf(platform, { root, folder }).then(
      ({ entry }) => entry !== undefined,
      (error) => {
        failure = error;
        return false;
      },
    );
  }
  const session = { folder: root, patienceMilliseconds, actor: { kind: 'agent', name: 'hook' } as const };
  return { home, root, isReady, failure, ask: (name, input) => call(name, input, session) as Promise<never> };
}

export function startFirstIndex({ root, home }: Workplace): void {
  const [node, script] = ownCommand();
  const options = { detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(node, [script, 'index', root, '--home', home, '--remote', 'off'], options).unref();
}

/** For git's hooks. They also run in passing worktrees, so a checkout that has no graph gets none. */
export async function updateGraph(flags: Flags): Promise<void> {
  const { home, root: folder } = await readSettings(['home', 'root'], flags);
  const { call, store, close } = await startLocalDeployment({ home, watch: 'off' });
  try {
    const known = await store.repositories();
    const root = rootOf(realFolder(folder, {}), known);
    if (known.some((each) => each.root === root)) await call('index_repository', { path: root }, { folder });
  } finally {
    await close();
  }
}
