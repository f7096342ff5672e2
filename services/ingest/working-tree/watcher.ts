import { type FSWatcher, watch } from 'node:fs';
import { sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isOnLocalDisk } from './disk.ts';

// The kernel drops events once 16,384 are waiting, and Node does not say so. Far fewer already end all trust.
const TRUSTED_BURST = 2000;
const SETTLING_MILLISECONDS = 25;
const POLLING_MILLISECONDS = 1000;

/** All watchers of a process share one queue in the kernel, so a burst in one tree can cost another its events. */
const bursts = { eventsThisTurn: 0, count: 0 };

/**
 * Says when a tree is worth a look, and where it can, exactly what changed. Only inotify allows the second: it queues
 * an event before the write returns, so once the queue is drained no earlier write is unknown.
 */
export class TreeWatcher {
  private readonly watchers = new Map<string, FSWatcher>();
  private changedPaths = new Set<string>();
  private hasGap = false;
  private burstsSeen = bursts.count;
  private settling?: NodeJS.Timeout;
  private polling?: NodeJS.Timeout;
  private closed = false;

  constructor(
    private readonly root: string,
    private usesEvents: boolean,
    private readonly look: () => Promise<void>,
  ) {
    this.pollAfter(POLLING_MILLISECONDS);
  }

  /** The paths that changed since the last call, or nothing when only a full scan can tell. */
  async takeChanges(): Promise<ReadonlySet<string> | undefined> {
    if (!this.usesEvents || process.platform !== 'linux') return undefined;
    // The first turn may end a poll for events that began before the write. The second holds a whole new one.
    await setImmediate();
    await setImmediate();
    const { changedPaths } = this;
    const isComplete = this.usesEvents && !this.hasGap && this.burstsSeen === bursts.count;
    this.changedPaths = new Set();
    this.hasGap = false;
    this.burstsSeen = bursts.count;
    return isComplete ? changedPaths : undefined;
  }

  watchFolder(prefix: string): void {
    // Elsewhere, one watcher on the root covers the tree.
    const recursive = process.platform !== 'linux';
    if (!this.usesEvents || this.watchers.has(prefix) || (recursive && prefix)) return;
    const folder = this.root + sep + prefix;
    try {
      if (!recursive && !isOnLocalDisk(folder)) return this.stopEvents();
      const watcher = watch(folder, { persistent: false, recursive }, (_, name) => this.note(prefix, name));
      this.watchers.set(
        prefix,
        watcher.on('error', () => this.stopEvents()),
      );
    } catch (error) {
      // The parent's watcher reports a folder that comes back or becomes readable. Anything else means none are left.
      if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes((error as NodeJS.ErrnoException).code!)) this.stopEvents();
    }
  }

  /** A watcher follows its folder when that moves, so it has to go when the path may mean another folder. */
  unwatchFolders(prefix: string): void {
    if (this.usesEvents && process.platform !== 'linux') return;
    for (const [watched, watcher] of this.watchers) {
      if (!watched.startsWith(prefix)) continue;
      watcher.close();
      this.watchers.delete(watched);
    }
  }

  close(): void {
    this.closed = true;
    this.stopEvents();
    clearTimeout(this.settling);
    clearTimeout(this.polling);
  }

  private note(prefix: string, name: string | null): void {
    if (bursts.eventsThisTurn++ === 0) void setImmediate().then(() => (bursts.eventsThisTurn = 0));
    if (bursts.eventsThisTurn === TRUSTED_BURST) bursts.count++;
    if (name && process.platform === 'linux') this.changedPaths.add(prefix + name);
    else this.hasGap = true;
    this.settling ??= setTimeout(() => {
      this.settling = undefined;
      void this.look();
    }, SETTLING_MILLISECONDS).unref();
  }

  private stopEvents(): void {
    this.usesEvents = false;
    this.unwatchFolders('');
  }

  /** Polling goes on beside events, since a commit causes none. It takes at most a twentieth of the time. */
  private pollAfter(milliseconds: number): void {
    this.polling = setTimeout(async () => {
      const start = performance.now();
      await this.look();
      const pause = Math.min((performance.now() - start) * 20, 30 * POLLING_MILLISECONDS);
      if (!this.closed) this.pollAfter(Math.max(POLLING_MILLISECONDS, pause));
    }, milliseconds).unref();
  }
}
