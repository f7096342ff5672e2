import { CodeatlasError } from '../../contracts/errors.ts';
import type { RecordKind, RecordKinds, Records } from '../../contracts/records.ts';
import type { Job, Remote } from '../../contracts/remotes.ts';
import type { Sights } from './sights.ts';

/** The cause of a failure may name a path or quote a file. */
export const WITHHELD_CAUSE = 'an administrator can see why';

/** Remotes and jobs as the caller may see them. Other kinds pass, and their readers hold them against the sight. */
export function narrowedRecords(records: Records, sights: Sights): Records {
  function jobAsSeen(job: Job): Job | undefined {
    const sight = sights(job.repo);
    if (!sight?.key) return sight && job;
    // Progress counts the hidden files too.
    const progress = job.progress && { phase: job.progress.phase, done: 0, total: 1 };
    return { ...job, progress, error: job.error && WITHHELD_CAUSE };
  }

  function remoteAsSeen(remote: Remote): Remote | undefined {
    const sight = sights(remote.repository.name);
    if (!sight?.key) return sight && remote;
    const failure = remote.failure && { cause: WITHHELD_CAUSE };
    return { ...remote, failure, jobs: remote.jobs.flatMap((job) => jobAsSeen(job) ?? []) };
  }

  function asSeen<Kind extends RecordKind>(kind: Kind, value?: RecordKinds[Kind]): RecordKinds[Kind] | undefined {
    if (value && kind === 'remote') return remoteAsSeen(value as Remote) as never;
    return value && kind === 'job' ? (jobAsSeen(value as Job) as never) : value;
  }

  return {
    get: async (kind, id) => asSeen(kind, await records.get(kind, id)),
    async getMany(kind, ids) {
      const seen = [...(await records.getMany(kind, ids))].map(([id, value]) => [id, asSeen(kind, value)] as const);
      return new Map(seen.flatMap(([id, value]) => (value === undefined ? [] : [[id, value]])));
    },
    list: async (kind, prefix) =>
      (await records.list(kind, prefix)).map((value) => asSeen(kind, value)).filter((value) => value !== undefined),
    update: (kind, id, change) => records.update(kind, id, change),
    ids: refuse,
    getRaw: refuse,
    size: refuse,
    snapshot: refuse,
    replaceAll: refuse,
  };
}

async function refuse(): Promise<never> {
  throw new CodeatlasError('forbidden', 'A caller with limited access cannot read or replace all records.');
}
