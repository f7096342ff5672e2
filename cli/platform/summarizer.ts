import { startSummarizer } from '../../services/summarizer/service.ts';
import { announcing } from '../../services/query/live/announcing.ts';
import { connectBus } from './bus.ts';
import { runService } from './service-process.ts';
import type { SettingsOf } from './service-settings.ts';
import { openStore } from './store.ts';

export function serveSummarizer(settings: SettingsOf<'summarizer'>): Promise<void> {
  return runService('summarizer', settings, async (process) => {
    const { log, keep, dependOn } = process;
    const opened = await openStore(settings, process);
    const bus = await connectBus(settings, process);
    const store = announcing(opened, bus);
    dependOn(() => bus.ping());
    keep(await startSummarizer({ bus, store, settings: async () => settings, followsIndexing: true, log }));
  });
}
