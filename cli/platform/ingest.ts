import { startIngest } from '../../services/ingest/service.ts';
import { connectBus } from './bus.ts';
import { runService } from './service-process.ts';
import type { SettingsOf } from './service-settings.ts';
import { openStore } from './store.ts';

export function serveIngest(settings: SettingsOf<'ingest'>): Promise<void> {
  return runService('ingest', settings, async (process) => {
    const store = await openStore(settings, process);
    const bus = await connectBus(settings, process);
    process.keep(await startIngest({ bus, store, watch: 'off' }));
  });
}
