import { setTimeout as sleep } from 'node:timers/promises';
import { wordsByLine } from '../../../adapters/git/access.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { notUpdatable } from '../../../contracts/imported.ts';
import type { HandlersOf, Session } from '../../../contracts/operation.ts';
import { type JobView, viewOfJob } from '../../../contracts/operations/jobs.ts';
import type { REMOTE_OPERATIONS } from '../../../contracts/operations/remotes.ts';
import { findJob, type Remote, remoteIdOf } from '../../../contracts/remotes.ts';
import { unknownRepository } from '../../../contracts/repository.ts';
import { forEachAtOnce } from './concurrency.ts';
import type { RemoteContext } from './context.ts';
import { changeRemote, dispatch, type JobRequest, withRequest } from './jobs.ts';
import { Registrar, type Wish } from './registration.ts';
import type { Runner } from './runner.ts';
import { pruneJobs } from './upkeep.ts';

const WRITES_AT_ONCE = 4;
const LONGEST_LIST = 10_000;

type Context = RemoteContext & { runner: Runner; session: Session };
type Entry = Wish & { label: string; fault?: string };

export function runRemoteOperation(name: string, input: unknown, context: Context): Promise<unknown> {
  if (!Object.hasOwn(HANDLERS, name)) throw new CodeatlasError('not_found', `Ingest has no operation "${name}"`);
  return HANDLERS[name as keyof typeof HANDLERS](input as never, context);
}

const HANDLERS: HandlersOf<typeof REMOTE_OPERATIONS, Context> = {
  async add_repo(wish, context) {
    const { remote, isNew } = await (await Registrar.open(context)).register(wish);
    const { name, root } = remote.repository;
    const asked = isNew ? remote : await request(context, remote, { reason: 'add', queue: 'index.backfill' });
    const [job] = await start(context, [asked]);
    return { name, url: root, is_new: isNew, job: job! };
  },

  async add_repos({ list, ...search }, context) {
    if ([list, search.github, search.gitlab].filter((source) => source !== undefined).length !== 1) {
      throw new CodeatlasError('invalid_input', 'Give one of list, github and gitlab');
    }
    const found = list === undefined ? await (await import('./discovery.ts')).discover(context, search) : undefined;
    const entries: Entry[] = found?.urls.map(({ url, path }) => ({ url, label: path })) ?? entriesOf(list!);
    const registrar = await Registrar.open(context);
    const remotes: Remote[] = [];
    // On a laptop nothing else would finish what an interrupted command left.
    const unfinished = new Set<Remote>();
    const refused = [];
    for (const { label, fault, ...wish } of entries) {
      try {
        if (fault) throw new CodeatlasError('invalid_input', fault);
        const { remote, isNew } = await registrar.register(wish);
        if (isNew) remotes.push(remote);
        if (remote.jobs.length) unfinished.add(remote);
      } catch (error) {
        if (!(error instanceof CodeatlasError && error.code === 'invalid_input')) throw error;
        refused.push({ entry: label, reason: error.message });
      }
    }
    const jobs = await start(context, [...new Set([...remotes, ...unfinished])]);
    return {
      added: remotes.map(({ repository: { name, root } }, index) => ({ name, url: root, job: jobs[index]! })),
      known: entries.length - remotes.length - refused.length,
      left_out: found?.leftOut ?? 0,
      refused,
    };
  },

  async reindex_repo({ repo, force }, context) {
    const remote = await remoteNamed(context, repo);
    const [job] = await start(context, [
      await request(context, remote, { reason: 'reindex', queue: 'index.push', force }),
    ]);
    return { job: job! };
  },

  pause_repo: (input, context) => setPaused(context, input, true),
  resume_repo: (input, context) => setPaused(context, input, false),
};

async function setPaused(
  context: Context,
  { repo, all }: { repo?: string; all: boolean },
  paused: boolean,
): Promise<{ names: string[] }> {
  if (all === (repo !== undefined)) throw new CodeatlasError('invalid_input', 'Give either a repo or all');
  const remotes = repo === undefined ? await context.store.records.list('remote') : [await remoteNamed(context, repo)];
  await forEachAtOnce(remotes, WRITES_AT_ONCE, async ({ repository }) => {
    const remote = await changeRemote(context.store, repository.id, (current) => ({
      ...current,
      paused,
      // Workers drop the messages of a paused remote.
      jobs: current.jobs.map((job) => (current.paused ? { ...job, isEnqueued: false } : job)),
    }));
    if (context.options.works) await dispatch(context, remote);
  });
  return { names: remotes.map(({ repository }) => repository.name).sort() };
}

async function request({ store }: Context, { repository, paused }: Remote, wanted: JobRequest): Promise<Remote> {
  if (paused) throw new CodeatlasError('invalid_input', `${repository.name} is paused. Resume it first`);
  const remote = await changeRemote(store, repository.id, (current) => withRequest(current, wanted));
  if (!remote) throw new CodeatlasError('not_found', `${repository.name} was just removed`);
  return remote;
}

/** Queues the last job of each remote. Where nothing works on the queues, it runs them, as long as the caller waits. */
async function start(context: Context, remotes: Remote[]): Promise<JobView[]> {
  const { store, options, runner, session } = context;
  const jobs = remotes.map((remote) => remote.jobs.at(-1)!);
  if (options.works) {
    await forEachAtOnce(remotes, WRITES_AT_ONCE, (remote) => dispatch(context, remote));
    return jobs.map(viewOfJob);
  }
  const running = forEachAtOnce(remotes, options.jobs, async ({ repository, jobs }) => {
    for (const _job of jobs) await runner.runNext(repository.id, true);
  }).then(() => pruneJobs(store));
  const patience = session.patienceMilliseconds;
  await Promise.race([running, ...(patience === undefined ? [] : [sleep(patience, undefined, { ref: false })])]);
  return Promise.all(jobs.map(async (job) => viewOfJob((await findJob(store.records, job.id)) ?? job)));
}

async function remoteNamed({ store }: Context, name: string): Promise<Remote> {
  const remote = await store.records.get('remote', remoteIdOf(name));
  if (remote) return remote;
  const known = await store.repositories();
  const named = known.find((repository) => repository.name === name);
  if (!named) throw unknownRepository(known, name);
  if (named.imported) throw notUpdatable(name);
  throw new CodeatlasError(
    'invalid_input',
    `${name} is a folder, not a remote; \`codeatlas index --force\` indexes it afresh`,
  );
}

/** A bad line is named by its number, because it may hold a secret. */
function entriesOf(list: string): Entry[] {
  if (list.includes('\0')) throw new CodeatlasError('invalid_input', 'The list holds zero bytes; save it as UTF-8');
  const lines = wordsByLine(list);
  if (lines.length > LONGEST_LIST)
    throw new CodeatlasError('limit_exceeded', `A list has at most ${LONGEST_LIST} entries`);
  return lines.map(({ number, words: [url, branch, name, extra] }) => ({
    label: `line ${number}`,
    url: url!,
    branch: branch === 'HEAD' ? undefined : branch,
    name,
    fault: extra && 'Expected URL [BRANCH [NAME]]',
  }));
}
