import type { Bus, Requests, Subscription } from '../../contracts/bus.ts';
import type { Log } from '../../contracts/log.ts';
import type { Store } from '../../contracts/store.ts';
import { SUBJECTS } from './parts.ts';
import type { SummarizerSettings } from './settings.ts';
import type { Summarizer } from './summarizer.ts';

export interface SummarizerOptions {
  bus: Bus;
  store: Store;
  /** Called once, when something first needs them. */
  settings(): Promise<SummarizerSettings>;
  /** Runs its tasks for every new generation, unasked. */
  followsIndexing: boolean;
  log?: Log;
}

/** Serves the `summarizer` subjects. It is the only caller of models, and loads nothing until it is needed. */
export async function startSummarizer(options: SummarizerOptions): Promise<Subscription> {
  let loading: Promise<Summarizer> | undefined;
  const load = (): Promise<Summarizer> =>
    (loading ??= Promise.all([import('./summarizer.ts'), options.settings()]).then(
      ([{ Summarizer }, settings]) => new Summarizer(options, settings),
    ));
  if (options.followsIndexing) await (await load()).followIndexing();

  const subscriptions = await Promise.all(
    Object.entries(SUBJECTS).map(([subject, handle]) =>
      options.bus.serve(subject as keyof Requests, async (message) => handle(await load(), message as never)),
    ),
  );
  return {
    async close() {
      const closeJobs = async (): Promise<void> => (await loading?.catch(() => {}))?.jobs.close();
      await Promise.all([closeJobs(), ...subscriptions.map((subscription) => subscription.close())]);
    },
  };
}
