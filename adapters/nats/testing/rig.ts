import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { onTestFinished } from 'vitest';
import { startNats } from '../../../scripts/stack/nats.mjs';
import { connectNatsBus } from '../bus.ts';
import type { Limits, NatsOptions } from '../options.ts';
import { QUICK_LIMITS, testNatsOptions } from './buses.ts';

// Whatever these helpers start ends with the test.

export { eventually } from '../../../tests/testing/eventually.ts';

export const sharedServer = (limits?: Partial<Limits>): NatsOptions => ({
  ...testNatsOptions(),
  limits: { ...QUICK_LIMITS, ...limits },
});

export async function ownServer(limits?: Partial<Limits>, tls?: object) {
  const directory = await scratchFolder();
  const server = await startNats({ directory, tls });
  onTestFinished(() => server.kill());
  const { url, user, password } = server;
  const options: NatsOptions = { url, user, password, limits: { ...QUICK_LIMITS, ...limits } };
  return { server, directory, options };
}

export async function openBus(options: NatsOptions) {
  const bus = await connectNatsBus(options);
  onTestFinished(() => bus.close());
  return bus;
}

export async function scratchFolder() {
  const folder = await mkdtemp(join(tmpdir(), 'codeatlas-nats-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** With `restart`, a process that dies is replaced, as a supervisor would do. */
export async function startService(options: NatsOptions, role: 'hang' | 'restart') {
  const program = join(await scratchFolder(), 'service.mjs');
  await build({
    entryPoints: [join(import.meta.dirname, 'service-process.ts')],
    outfile: program,
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner: { js: `const require = (await import('node:module')).createRequire(import.meta.url);` },
  });
  const reports: unknown[] = [];
  let restarts = role === 'restart';
  const start = () =>
    fork(program, [JSON.stringify(options), role], { execArgv: [] })
      .on('message', (report) => report === 'ready' || reports.push(report))
      .on('exit', () => restarts && (child = start()));
  let child = start();
  const kill = async () => {
    restarts = false;
    if (child.kill('SIGKILL')) await once(child, 'exit');
  };
  onTestFinished(kill);
  await once(child, 'message');
  return { reports, kill };
}
