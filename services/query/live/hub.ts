import type { Events, Subscription } from '../../../contracts/bus.ts';
import type { Change, LiveEvent, ToolCall } from '../../../contracts/live-events.ts';
import type { Channel } from '../../../contracts/live.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Store } from '../../../contracts/store.ts';
import { sightsOf } from '../../../graph/access/sights.ts';
import { toolCallsSeenBy, type Watcher } from './tool-calls.ts';

/** What happens within this time goes out together, and each change once. */
const GATHER_MILLISECONDS = 40;

/** Gives what one caller may learn of some events. */
export type News = (watcher: Watcher) => LiveEvent[];

type Told = Exclude<LiveEvent, { type: 'alive' | 'tool_call' }>;

interface Gathered {
  told: Map<string, Told>;
  stored: Events['stored'][];
  calls: ToolCall[];
}

/** Gathers what happens in an installation, for those who watch through this process. It idles while nobody does. */
export class LiveHub {
  readonly #listeners = new Set<(news: News) => void>();
  #subscriptions?: Promise<Subscription[]>;
  #pending?: Gathered;
  #sending: Promise<void> = Promise.resolve();

  constructor(
    private readonly store: Store,
    /** This process's bus, and what reaches the others. On a platform they are the same. */
    private readonly sources: () => { bus: Channel; channel: Channel },
  ) {}

  async listen(listener: (news: News) => void): Promise<Subscription> {
    const subscribing = (this.#subscriptions ??= this.#subscribe());
    this.#listeners.add(listener);
    const close = async (): Promise<void> => {
      if (!this.#listeners.delete(listener) || this.#listeners.size > 0) return;
      this.#subscriptions = undefined;
      await Promise.allSettled((await subscribing.catch(() => [])).map((each) => each.close()));
    };
    await subscribing.catch(async (error: unknown) => {
      await close();
      throw error;
    });
    return { close };
  }

  async #subscribe(): Promise<Subscription[]> {
    const { bus, channel } = this.sources();
    const graphChanged = ({ repository }: { repository: Repository }): void =>
      this.#tell({ type: 'changed', what: 'graph', repo: repository.name });
    return Promise.all([
      bus.subscribe('progress', ({ repository, ...progress }) =>
        this.#tell({ type: 'progress', repo: repository.name, ...progress }),
      ),
      bus.subscribe('stale', graphChanged),
      channel.subscribe('indexed', graphChanged),
      channel.subscribe('stored', (event) => this.#gathering().stored.push(event)),
      channel.subscribe('tool_calls', (calls) => this.#gathering().calls.push(...calls)),
    ]);
  }

  #tell(event: Told): void {
    put(this.#gathering().told, event);
  }

  #gathering(): Gathered {
    if (this.#pending) return this.#pending;
    const pending: Gathered = { told: new Map(), stored: [], calls: [] };
    setTimeout(() => {
      this.#pending = undefined;
      this.#sending = this.#sending.then(() => this.#send(pending));
    }, GATHER_MILLISECONDS).unref();
    return (this.#pending = pending);
  }

  async #send({ told, stored, calls }: Gathered): Promise<void> {
    const known = stored.some(({ owner }) => owner) ? await this.store.repositories().catch(() => []) : [];
    for (const { what, owner } of stored) {
      const names = known.filter(({ id, identity }) => owner === id || owner === identity).map(({ name }) => name);
      for (const repo of names.length ? names : [undefined]) put(told, { type: 'changed', what, repo });
    }
    const news: News = (watcher) => [
      ...toldTo(watcher, [...told.values()]),
      ...toolCallsSeenBy(watcher, calls).map((call) => ({ type: 'tool_call' as const, call })),
    ];
    for (const listener of this.#listeners) listener(news);
  }
}

/** It replaces an earlier event of its kind, and goes last. */
function put(told: Map<string, Told>, event: Told): void {
  const key = `${event.type === 'changed' ? event.what : event.type} ${event.repo ?? ''}`;
  told.delete(key);
  told.set(key, event);
}

function toldTo({ access, credential }: Watcher, events: Told[]): Told[] {
  const sights = access && sightsOf(access);
  return events.filter((event) => {
    const what: Change | undefined = event.type === 'changed' ? event.what : undefined;
    if (what === 'access') return credential?.scope === 'admin';
    if (!sights) return true;
    const sight = event.repo === undefined ? undefined : sights(event.repo);
    // Progress counts the hidden files too, and at the level `metadata` no record shows.
    return sight && (event.type === 'progress' ? !sight.key : what !== 'records' || sight.level === 'code');
  });
}
