import { CodeatlasError } from '../../contracts/errors.ts';
import type { HandlersOf } from '../../contracts/operation.ts';
import { type JOB_OPERATIONS, listDeadLetters, listJobs, viewOfJob } from '../../contracts/operations/jobs.ts';
import { findJob, remoteIdOf } from '../../contracts/remotes.ts';
import { unknownRepository } from '../../contracts/repository.ts';
import type { Call } from '../../graph/answers/call.ts';
import { compareText } from '../../graph/collections.ts';
import { Pager } from '../../graph/answers/pager.ts';
import { findModelJob, modelJobs } from '../../graph/summaries/jobs.ts';

/** These need no ingest process, because an operator wants them most when that is down. */
export const JOB_HANDLERS: HandlersOf<typeof JOB_OPERATIONS, Call> = {
  async get_job({ id }, call) {
    const indexing = await findJob(call.store.records, id);
    const job = indexing ? viewOfJob(indexing) : await findModelJob(call, id);
    if (!job) throw new CodeatlasError('not_found', `No job has the id ${JSON.stringify(id)}. Old jobs are forgotten.`);
    return { job };
  },

  async list_jobs({ repo, state, ...paging }, call) {
    const { store } = call;
    const remotes = await store.records.list('remote');
    const indexing = [...remotes.flatMap(({ jobs }) => jobs), ...(await store.records.list('job'))];
    const all = [...indexing.map(viewOfJob), ...(await modelJobs(call))];
    const ofRepo = all.filter((job) => repo === undefined || remoteIdOf(job.repo) === remoteIdOf(repo));
    if (repo !== undefined && !ofRepo.length) {
      const known = await store.repositories();
      if (!known.some(({ name }) => remoteIdOf(name) === remoteIdOf(repo))) throw unknownRepository(known, repo);
    }
    const jobs = [...new Map(ofRepo.map((job) => [job.id, job])).values()]
      .filter((job) => state === undefined || job.state === state)
      .sort((a, b) => compareText(b.created_at, a.created_at) || compareText(a.id, b.id));
    const pager = new Pager(paging);
    return pager.fit(jobs.length, pager.window(jobs), (jobs, page) => ({ jobs, page }), listJobs.render);
  },

  async list_dead_letters(paging, { bus }) {
    const all = (await bus.deadLetters()).map(({ failedAt, ...letter }) => ({ ...letter, failed_at: failedAt }));
    const pager = new Pager(paging);
    return pager.fit(
      all.length,
      pager.window(all),
      (dead_letters, page) => ({ dead_letters, page }),
      listDeadLetters.render,
    );
  },

  replay_dead_letter: ({ id }, { bus }) => bus.replay(id).then(() => ({ id })),
  discard_dead_letter: ({ id }, { bus }) => bus.discard(id).then(() => ({ id })),
};
