import { connectBus } from './bus.ts';
import { runService } from './service-process.ts';
import type { SettingsOf } from './service-settings.ts';
import { openStore } from './store.ts';

/** A service without jobs: it connects to both servers, and reports health and metrics. */
export function serveIdle(service: string, settings: SettingsOf<'idle'>): Promise<void> {
  return runService(service, settings, async (process) => {
    await openStore(settings, process);
    const bus = await connectBus(settings, process);
    process.dependOn(() => bus.ping());
  });
}
