import { observeCalls, observeRequests } from '../../adapters/telemetry/telemetry.ts';
import type { Bus } from '../../contracts/bus.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { CallOperation } from '../../contracts/operation.ts';
import manifest from '../../package.json' with { type: 'json' };
import { createApp } from '../../services/query/http/app.ts';
import { startHttpServer } from '../../services/query/http/server.ts';
import { announcing } from '../../services/query/live/announcing.ts';
import { LiveHub } from '../../services/query/live/hub.ts';
import { ToolCallRecorder } from '../../services/query/live/recorder.ts';
import { keepToolCalls } from '../../services/query/live/tool-calls.ts';
import { createQuery } from '../../services/query/service.ts';
import { sessionIn } from '../server-process.ts';
import { missingSetting, readRanking } from '../settings.ts';
import { connectBus } from './bus.ts';
import { prepareGate } from './gate.ts';
import { runService, stillStarting } from './service-process.ts';
import type { SettingsOf } from './service-settings.ts';
import { openStore } from './store.ts';
import { viewerFor } from './viewer.ts';

/** Load balancers give up after 30 seconds or more, and say less about why. */
const DEADLINE_MILLISECONDS = 28_000;

export async function serveQuery(settings: SettingsOf<'query'>): Promise<void> {
  if (!settings.token.length) throw missingSetting('token');
  const ranking = await readRanking();
  const openGate = await prepareGate(settings);
  const open = await viewerFor('platform', settings);

  return runService('query', settings, async (process) => {
    const store = await openStore(settings, process, { cypherAcrossNamespaces: settings.cypherAcrossNamespaces });
    // It listens before NATS is there, so that a caller is told why there is no answer.
    let started: { bus: Bus; query: CallOperation; recorder: ToolCallRecorder } | undefined = undefined;
    const whenStarted = (): NonNullable<typeof started> => {
      if (!started) throw stillStarting();
      return started;
    };
    const gate = process.keep(
      openGate({
        store,
        call: async (...args) => inTime(whenStarted().query(...args)),
        log: process.log,
        onToolCall: (answered) => started?.recorder.record(answered),
      }),
    );
    const hub = new LiveHub(store, () => ({ bus: whenStarted().bus, channel: whenStarted().bus }));
    const call = observeCalls(gate.call, { interface: 'http', log: process.log });
    const api = {
      call,
      live: { hub, identify: gate.identify },
      session: sessionIn(undefined),
      version: manifest.version,
    };
    const app = createApp({ ...settings, rightsOf: gate.rightsOf, api, open, log: process.log });
    const server = await startHttpServer(settings, observeRequests(app));
    const bus = await connectBus(settings, process);
    await gate.listenOn(bus);
    process.keep(await keepToolCalls(bus));
    const query = createQuery({ bus, store: announcing(store, bus), ranking });
    started = { bus, query, recorder: process.keep(new ToolCallRecorder(bus)) };
    return process.keep(server);
  });
}

function inTime(answer: Promise<unknown>): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const message = `No answer came in ${DEADLINE_MILLISECONDS / 1000} s. A change that was asked for may still happen.`;
    const timer = setTimeout(() => reject(new CodeatlasError('unavailable', message)), DEADLINE_MILLISECONDS);
    answer.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
