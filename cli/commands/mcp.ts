import { Console } from 'node:console';
import manifest from '../../package.json' with { type: 'json' };
import type { CallOperation, Rights } from '../../contracts/operation.ts';
import { serveMcpOnStdio } from '../../services/mcp-gateway/stdio.ts';
import { runUntilStopped, sessionIn } from '../server-process.ts';
import type { Deployment } from '../local-deployment.ts';
import { readSettings, type Flags, type Settings } from '../settings.ts';
import { localActor } from '../user.ts';

interface Backend {
  call: CallOperation;
  rights(): Promise<Rights>;
  close(): Promise<void>;
}

export async function mcp(flags: Flags): Promise<void> {
  // A library that logs must not break the protocol.
  globalThis.console = new Console(process.stderr);

  const settings = await readSettings(['toolsets', 'watch', 'home', 'root', 'remote'], flags);
  const { toolsets, root, remote } = settings;
  const { close, ...backend } = remote
    ? await (await import('../remote/deployment.ts')).connectRemoteDeployment(remote, flags, { isAgent: true })
    : localBackend(settings);
  const options = {
    ...backend,
    toolsets,
    session: { ...sessionIn(root), actor: localActor() },
    version: manifest.version,
  };
  await runUntilStopped(close, (stop) => serveMcpOnStdio(options).then(stop));
}

/** Services load with the first call, so that tools are listed at once. A start that failed is tried again. */
function localBackend(settings: Settings<'home' | 'watch'>): Backend {
  let deployment: Promise<Deployment> | undefined;
  return {
    async call(name, input, session) {
      deployment ??= import('../local-deployment.ts')
        .then(({ startLocalDeployment }) => startLocalDeployment(settings))
        .catch((error: unknown) => {
          deployment = undefined;
          throw error;
        });
      return (await deployment).call(name, input, session);
    },
    rights: async () => ({ scope: 'admin', kind: 'agent', is_restricted: false }),
    close: async () => (await deployment)?.close(),
  };
}
