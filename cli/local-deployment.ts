import { join } from 'node:path';
import { createInProcessBus } from '../adapters/in-process/bus.ts';
import { openJournal } from '../adapters/journal/journal.ts';
import { openSqliteStore } from '../adapters/sqlite/store.ts';
import type { Bus } from '../contracts/bus.ts';
import { type Channel, latestCalls } from '../contracts/live.ts';
import type { CallOperation } from '../contracts/operation.ts';
import type { Store } from '../contracts/store.ts';
import { startIngest } from '../services/ingest/service.ts';
import { BURST_FLAGS } from '../services/parser/compiler-flags.ts';
import { startParser } from '../services/parser/service.ts';
import { announcing } from '../services/query/live/announcing.ts';
import { createQuery } from '../services/query/service.ts';
import { startSentinel } from '../services/sentinel/service.ts';
import { startSummarizer } from '../services/summarizer/service.ts';
import { MODEL_SETTINGS } from './platform/service-settings.ts';
import { readRanking, readSettings, type Settings } from './settings.ts';

const FILES_OF_A_LARGE_UPDATE = 100;

export interface Deployment {
  call: CallOperation;
  bus: Bus;
  close(): Promise<void>;
}

export interface LocalDeployment extends Deployment {
  store: Store;
  /** Reaches the other processes that share the home. */
  channel: Channel;
}

/** Wires every service to the in-process bus and the SQLite store. */
export async function startLocalDeployment({ home, watch }: Settings<'home' | 'watch'>): Promise<LocalDeployment> {
  const { allowedRemotes, gitCredentials } = await readSettings(['allowedRemotes', 'gitCredentials'], {});
  const ranking = await readRanking();
  const bus = createInProcessBus();
  const journal = openJournal(home);
  const store = announcing(await openSqliteStore(home), journal);
  await bus.subscribe('indexed', (event) => journal.publish('indexed', { ...event, changedPaths: [] }));
  await bus.serve('query.tool_calls', async (wanted) => latestCalls(journal.history('tool_calls').flat(), wanted));
  await bus.serve('library.folder', async () => (await import('./library/disk.ts')).readUserLibrary(home));
  const parser = await startParser({ bus });
  const ingest = await startIngest({
    bus,
    store,
    watch,
    remotes: {
      mirrors: join(home, 'mirrors'),
      allowed: allowedRemotes.length ? allowedRemotes : ['*'],
      credentials: gitCredentials,
      pollSeconds: 0,
      jobs: 2,
      works: false,
      allowsFolders: true,
    },
  });
  const summarizer = await startSummarizer({
    bus,
    store,
    settings: () => readSettings(MODEL_SETTINGS, {}),
    followsIndexing: false,
  });
  const audits = { settings: async () => (await import('./audit-settings.ts')).readLocalAuditSettings() };
  const sentinel = await startSentinel({ bus, store, audits });
  if (watch === 'off') await tuneForLargeUpdates(bus);
  return {
    call: createQuery({ bus, store, ranking }),
    bus,
    store,
    channel: journal,
    async close() {
      for (const part of [sentinel, summarizer, ingest, parser, bus, store]) await part.close();
    },
  };
}

async function tuneForLargeUpdates(bus: Bus): Promise<void> {
  const subscription = await bus.subscribe('progress', async ({ total }) => {
    if (total < FILES_OF_A_LARGE_UPDATE) return;
    await subscription.close();
    const { setFlagsFromString } = await import('node:v8');
    for (const flag of BURST_FLAGS) setFlagsFromString(flag);
  });
}
