import { type ModelJob, modelWorkId } from '../../contracts/model-jobs.ts';
import { type JobView, viewOfModelJob } from '../../contracts/operations/jobs.ts';
import { SUMMARIES_TASK } from '../../contracts/summaries.ts';
import { WITHHELD_CAUSE } from '../access/records.ts';
import type { Call } from '../answers/call.ts';
import type { Context } from '../answers/context.ts';
import type { Sight } from '../answers/sight.ts';

/** A job of the summarizer, if it is of a repository that the caller sees. */
export async function findModelJob(call: Pick<Call, 'store' | 'sightOf'>, id: string): Promise<JobView | undefined> {
  const work = await call.store.records.get('model_work', id.slice(0, id.lastIndexOf(':')));
  const job = work?.jobs.find((each) => each.id === id);
  const repository = job && (await call.store.repositories()).find((each) => each.id === work!.repositoryId);
  return repository && asSeen(job, call.sightOf(repository));
}

/** The summarizer's latest jobs for the repositories that the caller sees. */
export async function modelJobs(call: Pick<Call, 'store' | 'sightOf'>): Promise<JobView[]> {
  const [works, repositories] = await Promise.all([call.store.records.list('model_work'), call.store.repositories()]);
  const byId = new Map(repositories.map((repository) => [repository.id, repository]));
  return works.flatMap(({ repositoryId, jobs }) => {
    const repository = byId.get(repositoryId);
    return repository ? jobs.map((job) => asSeen(job, call.sightOf(repository))) : [];
  });
}

export async function lastSummaryJob({ call, repository, sight }: Context): Promise<JobView | undefined> {
  const job = (await call.store.records.get('model_work', modelWorkId(SUMMARIES_TASK, repository.id)))?.jobs[0];
  return job && asSeen(job, sight);
}

/** Progress and spending count the hidden files too, and a failure may name one. */
function asSeen(job: ModelJob, sight: Sight): JobView {
  const view = viewOfModelJob(job);
  return sight.key ? { ...view, progress: undefined, spent: undefined, error: job.error && WITHHELD_CAUSE } : view;
}
