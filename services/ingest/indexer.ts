import type { Bus, Events } from '../../contracts/bus.ts';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import type { Freshness, Repository } from '../../contracts/repository.ts';
import { isNotIndexed, type Store } from '../../contracts/store.ts';
import { type Baseline, isUpToDate, loadBaseline } from './baseline.ts';
import { isRegistered, reidentified } from './repositories.ts';
import type { FileSource, Snapshot } from './source.ts';
import type { Outcome } from './update.ts';

const PHASES = { scan: 'scanning', parse: 'parsing', link: 'linking', write: 'writing' };

/** Another process has removed the repository, or has found its folder elsewhere. */
export class Unregistered extends CodeatlasError {}

/** Keeps the graph of one repository up to date, one run at a time. */
export class Indexer {
  private baseline?: Baseline;
  /** The snapshot that `baseline` is known to match. */
  private matched?: Snapshot;
  private lastRun: Promise<unknown> = Promise.resolve();
  private nextRun?: { force: boolean; outcome: Promise<Outcome> };
  private activity?: string;
  private readonly stopping = new AbortController();

  constructor(
    private readonly bus: Bus,
    private readonly store: Store,
    public repository: Repository,
    private readonly source: FileSource,
  ) {}

  /** A run that is under way may have looked before the caller wrote, so callers share the one after it. */
  update(force = false): Promise<Outcome> {
    if (!this.nextRun) {
      const outcome = this.lastRun.then(() => {
        const { force } = this.nextRun!;
        this.nextRun = undefined;
        // A write that finds the graph damaged withdraws it, so the next starts from nothing.
        return this.run(force).catch((error: unknown) =>
          isNotIndexed(error) ? this.run(force) : Promise.reject(error),
        );
      });
      this.nextRun = { force, outcome };
      this.lastRun = outcome.catch(() => {}).then(() => (this.activity = undefined));
    }
    this.nextRun.force ||= force;
    return this.nextRun.outcome;
  }

  /** Fails only when there is no generation to answer from. */
  async refresh(patienceMilliseconds?: number): Promise<{ freshness: Freshness; matchedAt?: string }> {
    let timer: NodeJS.Timeout | undefined;
    try {
      const { baseline } = await new Promise<Outcome>((resolve, reject) => {
        this.update().then(resolve, reject);
        if (patienceMilliseconds !== undefined)
          timer = setTimeout(() => reject(this.stillBusy()), patienceMilliseconds);
      });
      return { freshness: { fresh: true }, matchedAt: baseline.generation.indexedAt };
    } catch (error) {
      if (error instanceof Unregistered || !(await loadBaseline(this.store, this.repository.id, this.baseline)))
        throw error;
      return { freshness: { fresh: false, reason: messageOf(error) } };
    } finally {
      clearTimeout(timer);
    }
  }

  /** An update that is under way is dropped, and the last generation stays. */
  async close(): Promise<void> {
    this.stopping.abort(new CodeatlasError('unavailable', `Indexing of ${this.repository.name} was stopped`));
    this.source.close();
    await this.lastRun;
  }

  private async run(force: boolean): Promise<Outcome> {
    const { bus, store, repository, source } = this;
    const { signal } = this.stopping;
    signal.throwIfAborted();
    const known = this.baseline;
    this.baseline = await loadBaseline(store, repository.id, known);
    if (this.baseline !== known) this.matched = undefined;
    const seen = this.baseline && !force ? await source.snapshot() : undefined;
    if (this.baseline && seen && (seen === this.matched || (await isUpToDate(this.baseline, seen, source)))) {
      this.matched = seen;
      return { baseline: this.baseline, changes: [] };
    }

    this.activity = 'waiting for another process that is indexing it';
    const { announce, applyUpdate } = await import('./update.ts');
    const { previous, ...outcome } = await store.write(repository.id, async (writer) => {
      signal.throwIfAborted();
      // Removing and moving take the same lock. A graph written after them would be nobody's, or another folder's.
      if (!(await isRegistered(store, repository)))
        throw new Unregistered('not_found', `${repository.name} was removed while it waited to be indexed`);
      const previous = await loadBaseline(store, repository.id, this.baseline);
      // Another process that wrote meanwhile saw later files than `seen`, and may have left nothing to do.
      const wasOvertaken = previous !== this.baseline;
      this.report('scan', 0, 0);
      const snapshot = seen && !wasOvertaken ? seen : await source.snapshot();
      const isDone = previous && wasOvertaken && !force && (await isUpToDate(previous, snapshot, source));
      const other =
        previous && (await reidentified(store, repository, previous.generation.revision, snapshot.revision));
      this.repository = other ?? repository;
      const input = { bus, store, source, snapshot, previous, signal, report: this.report.bind(this) };
      const outcome = isDone
        ? { baseline: previous, changes: [] }
        : await applyUpdate(writer, { ...input, repository: this.repository, force: force || other !== undefined });
      this.baseline = outcome.baseline;
      this.matched = snapshot;
      return { previous, ...outcome };
    });
    if (outcome.baseline.generation !== previous?.generation) await announce(bus, this.repository, outcome);
    return outcome;
  }

  private report(phase: Events['progress']['phase'], done: number, total: number): void {
    this.activity = PHASES[phase] + (total > 1 ? `, ${done} of ${total} files` : '');
    // Progress that gets lost is no reason to stop.
    this.bus.publish('progress', { repository: this.repository, phase, done, total }).catch(() => {});
  }

  private stillBusy(): CodeatlasError {
    const activity = this.activity ?? PHASES.scan;
    return new CodeatlasError(
      'not_indexed',
      `${this.repository.name} is still being indexed (${activity}); ask again shortly`,
    );
  }
}
