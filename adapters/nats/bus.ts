import { availableParallelism } from 'node:os';
import { jetstreamManager } from '@nats-io/jetstream';
import type { Bus, Subscription } from '../../contracts/bus.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { ParseJob } from '../../contracts/parsing.ts';
import type { Jobs, QueueName } from '../../contracts/queues.ts';
import { dial } from './dial.ts';
import { JobStore } from './jobs.ts';
import { Link } from './link.ts';
import { DEFAULT_LIMITS, type NatsOptions } from './options.ts';
import { broadcastParcel, receiveParcels } from './parcels.ts';
import { requestParsing, serveParsing } from './parsing.ts';
import { request, serve } from './requests.ts';
import { DEAD_LETTERS, PARSE_QUEUE, Streams } from './streams.ts';
import { consuming, producing } from './telemetry.ts';
import { within } from './waiting.ts';
import { Worker } from './worker.ts';

const PING_MILLISECONDS = 2_000;

/** Register an OpenTelemetry SDK before this, or the bus reports no metrics. */
export async function connectNatsBus(options: NatsOptions): Promise<Bus> {
  const store = await openStore(options);
  const { streams } = store;
  const { link } = streams;
  const stopObserving = store.metrics.observe(async () => ({
    depths: await store.depths(),
    deadLetters: await streams.count(DEAD_LETTERS),
  }));
  const workers = new Set<Subscription>();
  const others = new Set<Subscription>();

  async function keep(group: Set<Subscription>, inner: Subscription): Promise<Subscription> {
    let closing: Promise<void> | undefined;
    const subscription: Subscription = {
      close: () => (closing ??= inner.close().finally(() => group.delete(subscription))),
    };
    group.add(subscription);
    await link.flush();
    return subscription;
  }

  return {
    request: (subject, message) =>
      producing(subject, () =>
        subject === PARSE_QUEUE
          ? (requestParsing(store, message as ParseJob[]) as Promise<never>)
          : request<never>(link, subject, message),
      ),
    serve: async (subject, handler, { concurrency = availableParallelism() } = {}) =>
      keep(
        others,
        subject === PARSE_QUEUE ? serveParsing(store, handler as never, concurrency) : serve(link, subject, handler),
      ),
    publish: (subject, event) =>
      producing(subject, () => broadcastParcel(link, link.subject('events', subject), event)),
    subscribe: async (subject, listener) =>
      keep(
        others,
        receiveParcels<never>(link, link.subject('events', subject), (event, headers) => {
          consuming(subject, headers, () => listener(event)).catch(() => {});
        }),
      ),
    enqueue: (queue, job) => producing(queue, () => store.add(queue, job)),
    work: async (queues, handler, { concurrency = 1 } = {}) =>
      keep(
        workers,
        new Worker<Jobs[(typeof queues)[number]]>(store, {
          queues,
          concurrency,
          attemptsFor: () => link.limits.attempts,
          run: handler,
          giveUp: (job, failure) => store.bury({ ...failure, summary: JSON.stringify(job) }, job),
        }),
      ),
    deadLetters: () => store.deadLetters(),
    replay: (id) => store.replay(id),
    discard: (id) => store.discard(id),
    queueDepths: () => store.depths() as Promise<Record<QueueName, number>>,
    async ping() {
      if ((await within(PING_MILLISECONDS, streams.count(PARSE_QUEUE))) !== undefined) return;
      throw new CodeatlasError('unavailable', 'NATS does not answer.');
    },
    async close() {
      stopObserving();
      // Jobs under way may still send requests to this process.
      for (const group of [workers, others]) await Promise.all(Array.from(group, (member) => member.close()));
      await link.close();
    },
  };
}

async function openStore(options: NatsOptions): Promise<JobStore> {
  const { namespace = 'codeatlas', replicas } = options;
  if (!/^[\w-]{1,64}$/.test(namespace)) {
    throw new CodeatlasError('invalid_input', 'The NATS namespace must be 1 to 64 letters, digits, "-" or "_".');
  }
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const link = new Link(await dial(options, limits), namespace, limits);
  try {
    const manager = await jetstreamManager(link.connection, { checkAPI: false, timeout: limits.silence });
    const streams = new Streams(link, manager, replicas);
    await streams.use(async () => {});
    return new JobStore(streams);
  } catch (error) {
    await link.close();
    throw error;
  }
}
