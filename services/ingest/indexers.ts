import type { Bus } from '../../contracts/bus.ts';
import { messageOf } from '../../contracts/errors.ts';
import type { Repository } from '../../contracts/repository.ts';
import type { Store } from '../../contracts/store.ts';
import { Indexer, Unregistered } from './indexer.ts';
import { WorkingTree } from './working-tree/working-tree.ts';

/** `off` scans on each refresh. The others also follow each repository once it is used: by events, or by polling. */
export type WatchMode = 'off' | 'auto' | 'poll';

/** Starts a call anew when its repository was removed before its turn, so that it counts as coming after that. */
export function despiteRemoval<Result>(call: () => Promise<Result>): Promise<Result> {
  return call().catch((error: unknown) => (error instanceof Unregistered ? call() : Promise.reject(error)));
}

/** The indexers of the repositories that this process has used. */
export class Indexers {
  private readonly byId = new Map<string, Indexer>();
  private readonly failures = new WeakMap<Indexer, string>();

  constructor(
    private readonly bus: Bus,
    private readonly store: Store,
    private readonly watch: WatchMode,
  ) {}

  async of(repository: Repository): Promise<Indexer> {
    const { id, root, name } = repository;
    const watching = this.watch === 'off' ? undefined : await import('./working-tree/watcher.ts');
    const existing = this.byId.get(id);
    if (existing?.repository.root === root && existing.repository.name === name) {
      // Another process may have changed its identity.
      existing.repository = repository;
      return existing;
    }
    const watcher = watching && new watching.TreeWatcher(root, this.watch === 'auto', () => this.follow(indexer));
    const indexer: Indexer = new Indexer(
      this.bus,
      this.store,
      repository,
      new WorkingTree(root, watcher, this.store.derived(id)),
    );
    this.byId.set(id, indexer);
    await existing?.close();
    return indexer;
  }

  async drop(id: string): Promise<void> {
    const indexer = this.byId.get(id);
    this.byId.delete(id);
    await indexer?.close();
  }

  async close(): Promise<void> {
    await Promise.all([...this.byId.keys()].map((id) => this.drop(id)));
  }

  private async follow(indexer: Indexer): Promise<void> {
    const { id } = indexer.repository;
    try {
      await indexer.update();
      this.failures.delete(indexer);
    } catch (error) {
      if (this.byId.get(id) !== indexer) return;
      // A watcher must not bring back what another process has removed.
      if (error instanceof Unregistered) return this.drop(id);
      const reason = messageOf(error);
      if (this.failures.get(indexer) === reason) return;
      this.failures.set(indexer, reason);
      // Should this get lost too, the next call meets the same failure.
      await this.bus.publish('stale', { repository: indexer.repository, reason }).catch(() => {});
    }
  }
}
