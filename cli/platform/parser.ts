import { startParser } from '../../services/parser/service.ts';
import { connectBus } from './bus.ts';
import { runService } from './service-process.ts';
import type { SettingsOf } from './service-settings.ts';

export function serveParser(settings: SettingsOf<'parser'>): Promise<void> {
  return runService('parser', settings, async (process) => {
    const bus = await connectBus(settings, process);
    process.dependOn(() => bus.ping());
    process.keep(await startParser({ bus, processes: settings.parseJobs }));
  });
}
