import { randomUUID } from 'node:crypto';
import type { Subscription } from '../../../contracts/bus.ts';
import { errorBodyOf } from '../../../contracts/error-body.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { isLeased, type PullWork } from '../../../contracts/pulls.ts';
import { compareText } from '../../../graph/collections.ts';
import type { RemoteContext } from '../remotes/context.ts';
import { HostFailure } from '../remotes/host-client.ts';
import { isHopeless, reviewPull } from './review-pull.ts';

const LEASE_SECONDS = 30;
const HEARTBEAT_SECONDS = 5;
/** The pause after each failed attempt. Together they outlast a first index, or a restart of the services. */
const PAUSES_SECONDS = [2, 10, 30, 120, 600];
const LONGEST_PAUSE_SECONDS = 3600;

/** Runs the reviews that the records ask for, each in one replica at a time. An event only makes it sooner. */
export class Reviewer {
  private readonly running = new Map<string, Promise<void>>();

  constructor(private readonly context: RemoteContext) {}

  async start(): Promise<Subscription> {
    const subscription = await this.context.bus.subscribe('review_requested', () => this.sweepSoon());
    return {
      close: async () => {
        await subscription.close();
        await Promise.all(this.running.values());
      },
    };
  }

  /** Starts what is due, the oldest first, as far as there is room. */
  async sweep(): Promise<void> {
    const { store, options, signal, log } = this.context;
    const due = (await store.records.list('pull_work')).filter(isDue).sort((a, b) => compareText(a.dueAt, b.dueAt));
    for (const { id } of due) {
      if (signal.aborted || this.running.size >= options.jobs) return;
      if (this.running.has(id)) continue;
      const run = this.run(id).then(
        () => void (this.running.delete(id), this.sweepSoon()),
        (error: unknown) => void (this.running.delete(id), log?.warn({ error }, 'A review could not be recorded')),
      );
      this.running.set(id, run);
    }
  }

  private sweepSoon(): void {
    // The next round of upkeep meets the same failure, and tells of it.
    if (!this.context.signal.aborted) this.sweep().catch(() => {});
  }

  private async run(id: string): Promise<void> {
    const { store, log } = this.context;
    const by = randomUUID();
    const leased = (work: PullWork): PullWork => ({ ...work, lease: { by, until: timeIn(LEASE_SECONDS) } });
    const work = await store.records.update('pull_work', id, (held) =>
      held && isDue(held) ? leased({ ...held, attempts: held.attempts + 1 }) : held,
    );
    if (work?.lease?.by !== by) return;

    const change = (next: (held: PullWork) => PullWork | undefined): Promise<PullWork | undefined> =>
      store.records.update('pull_work', id, (held) => (held?.lease?.by === by ? next(held) : held));
    const lost = new AbortController();
    const confirm = async (): Promise<void> => {
      if ((await change(leased))?.lease?.by !== by)
        lost.abort(new CodeatlasError('unavailable', 'Another replica has taken the review over'));
      lost.signal.throwIfAborted();
    };
    // An event that came meanwhile may be about a later commit, so its work stays.
    const release = (next?: Partial<PullWork>): Promise<unknown> =>
      change((held) => (next || held.events !== work.events ? { ...held, ...next, lease: undefined } : undefined));

    const signal = AbortSignal.any([this.context.signal, lost.signal]);
    const isLast = work.attempts > PAUSES_SECONDS.length;
    const fields = { repo: work.repositoryId, pull: work.number, attempt: work.attempts };
    const heartbeat = setInterval(() => confirm().catch(() => {}), HEARTBEAT_SECONDS * 1000);
    try {
      if (work.attempts > PAUSES_SECONDS.length + 1)
        throw new CodeatlasError('limit_exceeded', 'Ingest died while it reviewed this');
      await reviewPull({ ...this.context, signal }, work, { isLast, confirm });
      log?.info(fields, 'Brought the review of a pull request up to date');
      await release();
    } catch (error) {
      const unspent = { attempts: work.attempts - 1 };
      if (signal.aborted) return void (await release(unspent));
      log?.warn({ ...fields, error }, 'Reviewing a pull request failed');
      const failure = errorBodyOf(error).error.message;
      await store.records.update('pull_review', id, (held) => ({ ...held, failure }));
      const asked = error instanceof HostFailure ? error.retryAfterSeconds : undefined;
      if (asked !== undefined)
        await release({ ...unspent, dueAt: timeIn(Math.min(asked + 1, LONGEST_PAUSE_SECONDS)), isLimited: true });
      else
        await release(isLast || isHopeless(error) ? undefined : { dueAt: timeIn(PAUSES_SECONDS[work.attempts - 1]!) });
    } finally {
      clearInterval(heartbeat);
    }
  }
}

function isDue(work: PullWork): boolean {
  return !isLeased(work) && Date.parse(work.dueAt) <= Date.now();
}

function timeIn(seconds: number): string {
  return new Date(Date.now() + seconds * 1000).toISOString();
}
