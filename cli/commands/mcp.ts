import { Console } from 'node:console';
import manifest from '../../package.json' with { type: 'json' };
import type { CallOperation } from '../../contracts/operation.ts';
import { serveMcpOnStdio } from '../../services/mcp-gateway/stdio.ts';
import { runUntilStopped, sessionIn } from '../server-process.ts';
import type { Deployment } from '../local-deployment.ts';
import type { Settings } from '../settings.ts';

export async function mcp(settings: Settings): Promise<void> {
  // A library that logs must not break the protocol.
  globalThis.console = new Console(process.stderr);

  // Services load with the first call, so that tools are listed at once. A start that failed is tried again.
  let deployment: Promise<Deployment> | undefined;
  const call: CallOperation = async (name, input, session) => {
    deployment ??= import('../local-deployment.ts')
      .then(({ startLocalDeployment }) => startLocalDeployment(settings))
      .catch((error: unknown) => {
        deployment = undefined;
        throw error;
      });
    return (await deployment).call(name, input, session);
  };

  const { toolsets, root } = settings;
  const options = { call, toolsets, session: sessionIn(root), version: manifest.version };
  await runUntilStopped(
    async () => (await deployment)?.close(),
    (stop) => serveMcpOnStdio(options).then(stop),
  );
}
