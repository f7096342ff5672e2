import { Mirror } from '../../../adapters/git/mirror.ts';
import { GitFailure } from '../../../adapters/git/process.ts';
import { findTip, type Tip } from '../../../adapters/git/remote.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Job, Remote } from '../../../contracts/remotes.ts';
import type { Generation } from '../../../contracts/repository.ts';
import type { GraphWriter } from '../../../contracts/store.ts';
import { hasSameHead, isCurrent, loadBaseline } from '../baseline.ts';
import { announce, applyUpdate } from '../update.ts';
import { CommitFiles } from './commit-files.ts';
import { type RemoteContext, remoteCallOf } from './context.ts';
import { isDamaged } from './mirror-damage.ts';
import { inSpan } from './telemetry.ts';

/** The mirror failed, and was thrown away. An attempt with a new one may succeed. */
export class MirrorLost extends GitFailure {}

/**
 * Brings a graph to the tip of its remote. The remote is asked only now, under the writer's lease, so an older commit
 * can never overwrite a newer one. Nothing stays in memory afterwards.
 */
export async function indexRemote(
  context: RemoteContext,
  writer: GraphWriter,
  { repository, branch }: Remote,
  { force = false }: Job,
  onProgress: (progress: Job['progress']) => void,
): Promise<{ tip: Tip; changedFiles: number }> {
  const { bus, store, signal } = context;
  const attributes = { 'codeatlas.repository': repository.name };
  const call = remoteCallOf(context, repository);
  const mirror = new Mirror(call);
  const wasCached = mirror.exists;
  let source: CommitFiles | undefined;
  const dropDamaged = async (error: unknown): Promise<never> => {
    if (!(error instanceof GitFailure)) throw error;
    source?.close();
    await mirror.remove();
    throw wasCached ? new MirrorLost(error.message) : error;
  };

  const fetching = inSpan('fetch', attributes, async (): Promise<Tip> => {
    const { revision, branch: found } = await findTip(call, branch);
    if (!revision) return { revision, branch: found };
    const fetched = await mirror.fetch({ revision, branch: found }).catch(async (error: unknown) => {
      // A failure of the network must not cost the whole history. A first fetch has left nothing worth keeping.
      if (error instanceof GitFailure && wasCached && !(await isDamaged(call, revision))) throw error;
      return dropDamaged(error);
    });
    return { revision: fetched, branch: found };
  });
  // Neither may outlive the lease, so both are awaited before one's failure counts.
  const loading = loadBaseline(store, repository.id);
  await Promise.allSettled([fetching, loading]);
  const [tip, previous] = [await fetching, await loading];
  if (!force && isIndexed(previous?.generation, tip)) return { tip, changedFiles: 0 };
  if (!tip.revision && previous?.generation.revision) {
    throw new CodeatlasError('not_found', `${repository.root} no longer has any branch`);
  }
  // The process that registered it may have died halfway.
  if (!previous) await store.saveRepository(repository);

  return inSpan('update', attributes, async () => {
    const report = (phase: 'scan' | 'parse' | 'link' | 'write', done: number, total: number): void => {
      onProgress({ phase, done, total });
      bus.publish('progress', { repository, phase, done, total }).catch(() => {});
    };
    report('scan', 0, 0);
    source = new CommitFiles(mirror, tip);
    const snapshot = await source.snapshot();
    const outcome = await applyUpdate(writer, {
      bus,
      store,
      repository,
      source,
      snapshot,
      previous,
      force,
      signal,
      report,
    });
    await announce(bus, repository, outcome);
    return { tip, changedFiles: outcome.changes.length };
  })
    .catch(dropDamaged)
    .finally(() => source?.close());
}

export function isIndexed(generation: Generation | undefined, tip: Tip): boolean {
  return generation !== undefined && isCurrent(generation) && hasSameHead(generation, tip);
}
