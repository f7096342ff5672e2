import { scanAfterIndexing } from '../../services/sentinel/findings/following.ts';
import { startSentinel } from '../../services/sentinel/service.ts';
import { announcing } from '../../services/query/live/announcing.ts';
import { auditSettingsOf } from '../audit-settings.ts';
import { connectBus } from './bus.ts';
import { runService } from './service-process.ts';
import type { SettingsOf } from './service-settings.ts';
import { openStore } from './store.ts';

export function serveSentinel(settings: SettingsOf<'sentinel'>): Promise<void> {
  return runService('sentinel', settings, async (process) => {
    const opened = await openStore(settings, process);
    const bus = await connectBus(settings, process);
    const store = announcing(opened, bus);
    process.dependOn(() => bus.ping());
    const audits = { settings: async () => auditSettingsOf(settings), resumes: true, log: process.log };
    process.keep(await startSentinel({ bus, store, audits }));
    process.keep(await scanAfterIndexing({ bus, store, log: process.log, excluded: settings.sentinelExcludedRepos }));
  });
}
