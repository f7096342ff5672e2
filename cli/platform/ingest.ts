import { join } from 'node:path';
import { observeRequests } from '../../adapters/telemetry/telemetry.ts';
import { createWebhookHandler } from '../../services/ingest/remotes/webhooks.ts';
import { startIngest } from '../../services/ingest/service.ts';
import { startHttpServer } from '../../services/query/http/server.ts';
import { announcing } from '../../services/query/live/announcing.ts';
import { connectBus } from './bus.ts';
import { runService } from './service-process.ts';
import type { SettingsOf } from './service-settings.ts';
import { openStore } from './store.ts';

export function serveIngest(settings: SettingsOf<'ingest'>): Promise<void> {
  const remotes = {
    mirrors: join(settings.home, 'mirrors'),
    allowed: settings.allowedRemotes,
    credentials: settings.gitCredentials,
    pollSeconds: settings.pollSeconds,
    jobs: settings.indexJobs,
    works: true,
    allowsFolders: false,
  };
  return runService('ingest', settings, async (process) => {
    const { log, keep } = process;
    const opened = await openStore(settings, process, { runsJobs: true });
    const bus = await connectBus(settings, process);
    const store = announcing(opened, bus);
    keep(await startIngest({ bus, store, watch: 'off', remotes, log }));
    const webhooks = createWebhookHandler({ bus, store, log, secret: settings.webhookSecret });
    return keep(await startHttpServer(settings, observeRequests(webhooks)));
  });
}
