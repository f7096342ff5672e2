import { resolve } from 'node:path';
import type { Events } from '../../contracts/bus.ts';
import { runUntilStopped } from '../server-process.ts';
import { startLocalDeployment } from '../local-deployment.ts';
import { print, printNote, showProgress } from '../output.ts';
import type { Settings } from '../settings.ts';

const LISTED_PATHS = 3;

export async function watch(path: string | undefined, settings: Settings<'home' | 'root' | 'watch'>): Promise<void> {
  const mode = settings.watch === 'poll' ? 'poll' : 'auto';
  const { bus, close } = await startLocalDeployment({ home: settings.home, watch: mode });
  if (process.stderr.isTTY) await bus.subscribe('progress', showProgress);
  await bus.subscribe('indexed', (event) => void print(describeUpdate(event)));
  await bus.subscribe('stale', ({ reason }) => printNote(`codeatlas: the graph is not up to date: ${reason}`));

  const session = { folder: resolve(settings.root, path ?? '.') };
  await runUntilStopped(close, async () => {
    const { repository, freshness } = await bus.request('ingest.refresh', { session });
    await print(
      `Watching ${repository.name} (${repository.root}): ${freshness.fresh ? 'up to date' : freshness.reason}`,
    );
  });
}

function describeUpdate({ generation: { indexedAt, branch, revision }, changedPaths }: Events['indexed']): string {
  const time = new Date(indexedAt).toTimeString().slice(0, 8);
  const unlisted = changedPaths.length - LISTED_PATHS;
  const paths = changedPaths.slice(0, LISTED_PATHS).join(', ') + (unlisted > 0 ? ` and ${unlisted} more` : '');
  return [time, branch, revision?.slice(0, 8), paths ? `updated ${paths}` : 'no file changed']
    .filter(Boolean)
    .join(' ');
}
