import { Console } from 'node:console';
import manifest from '../../package.json' with { type: 'json' };
import { openJournal } from '../../adapters/journal/journal.ts';
import type { Rights } from '../../contracts/operation.ts';
import { serveMcpOnStdio } from '../../services/mcp-gateway/stdio.ts';
import { ToolCallRecorder } from '../../services/query/live/recorder.ts';
import { runUntilStopped, sessionIn } from '../server-process.ts';
import { lazyLocalDeployment } from '../lazy-deployment.ts';
import { readSettings, type Flags } from '../settings.ts';
import { localActor } from '../user.ts';

const OWN_MACHINE: Rights = { scope: 'admin', kind: 'agent', is_restricted: false };

export async function mcp(flags: Flags): Promise<void> {
  // A library that logs must not break the protocol.
  globalThis.console = new Console(process.stderr);

  const settings = await readSettings(['toolsets', 'watch', 'home', 'root', 'remote'], flags);
  const { toolsets, root, remote, home, watch } = settings;
  const { close, ...backend } = remote
    ? await (await import('../remote/deployment.ts')).connectRemoteDeployment(remote, flags, { watch, isAgent: true })
    : { ...lazyLocalDeployment({ home, watch }), rights: async () => OWN_MACHINE };
  const recorder = new ToolCallRecorder(openJournal(home));
  // Services load with the first call, so that tools are listed at once.
  const options = {
    ...backend,
    toolsets,
    session: { ...sessionIn(root), actor: localActor() },
    version: manifest.version,
    onToolCall: recorder.record,
  };
  await runUntilStopped(
    () => recorder.close().then(close),
    (stop) => serveMcpOnStdio(options).then(stop),
  );
}
