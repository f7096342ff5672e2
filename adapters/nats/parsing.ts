// The queue holds one small ticket for each batch. A parser that takes a ticket fetches the files from the requester
// and hands the results back to it. So source code, with its secrets still unmasked, never rests on the broker's disk,
// size is no concern of the stream, and the tickets of a requester that has died cost no parsing.
import { randomUUID } from 'node:crypto';
import { deferred } from '@nats-io/transport-node';
import type { Subscription } from '../../contracts/bus.ts';
import type { ParseJob, ParseResult } from '../../contracts/parsing.ts';
import { answer, call, newAddress, outcomeOf, valueOf, type Outcome } from './calls.ts';
import type { JobStore } from './jobs.ts';
import { NobodyListens } from './link.ts';
import { findServer, offerService } from './requests.ts';
import { PARSE_QUEUE } from './streams.ts';
import { within } from './waiting.ts';
import { Worker } from './worker.ts';

const ATTEMPTS_OF_A_BATCH = 2;
const ATTEMPTS_OF_A_FILE = 3;
/** Supervisors wait minutes to restart a process that keeps dying. Giving up sooner would never find the poison file. */
const PATIENCE_AFTER_A_DEATH = 12;

interface Ticket {
  address: string;
  fileCount: number;
}

type Verdict = Outcome<ParseResult[]> | 'killed parsers';

export async function requestParsing(store: JobStore, jobs: ParseJob[], isSuspect = false): Promise<ParseResult[]> {
  const verdict = await awaitVerdict(store, jobs, isSuspect);
  if (verdict !== 'killed parsers') return valueOf(verdict);
  if (jobs.length !== 1) return (await Promise.all(jobs.map((job) => requestParsing(store, [job], true)))).flat();
  const error = `it ended ${ATTEMPTS_OF_A_FILE} parser processes`;
  await store.bury({
    id: randomUUID(),
    queue: PARSE_QUEUE,
    summary: jobs[0]!.path,
    attempts: ATTEMPTS_OF_A_FILE,
    error,
  });
  return [{ skipped: error }];
}

export function serveParsing(
  store: JobStore,
  handler: (jobs: ParseJob[]) => Promise<ParseResult[]>,
  concurrency: number,
): Subscription {
  const { link } = store.streams;
  // A ticket that nobody waits for is dropped. A requester that was only cut off queues it again.
  const tell = <Reply>({ address }: Ticket, message: 'claim' | Verdict): Promise<Reply | undefined> =>
    call<Reply>(link, address, message).catch((error) => {
      if (error instanceof NobodyListens) return undefined;
      throw error;
    });
  const offer = offerService(link, PARSE_QUEUE);
  const worker = new Worker<Ticket>(store, {
    queues: [PARSE_QUEUE],
    concurrency,
    attemptsFor: ({ fileCount }) => (fileCount === 1 ? ATTEMPTS_OF_A_FILE : ATTEMPTS_OF_A_BATCH),
    async run(ticket) {
      const jobs = await tell<ParseJob[]>(ticket, 'claim');
      if (jobs) await tell(ticket, await outcomeOf(() => handler(jobs)));
    },
    giveUp: (ticket) => tell(ticket, 'killed parsers'),
  });
  return {
    async close() {
      await worker.close();
      await offer.close();
    },
  };
}

/** Keeps a ticket in the queue until a parser has settled it. */
async function awaitVerdict(store: JobStore, jobs: ParseJob[], isSuspect: boolean): Promise<Verdict> {
  const { streams } = store;
  const { link } = streams;
  const { poll, redelivery, parserWait } = link.limits;
  const id = randomUUID();
  const ticket: Ticket = { address: newAddress(link), fileCount: jobs.length };
  const verdict = deferred<Verdict>();
  const desk = answer<'claim' | Verdict>(link, ticket.address, async (message) => {
    if (message !== 'claim') return verdict.resolve(message);
    // From here on, an absence of parsers may be this batch's doing.
    isSuspect = true;
    return jobs;
  });
  const check = async (): Promise<undefined> => {
    if (!(await streams.get(PARSE_QUEUE, id))) await store.add(PARSE_QUEUE, ticket, id);
    await findServer(link, PARSE_QUEUE);
  };
  let troubleSince: number | undefined;
  try {
    for (let pause = poll; ; pause = Math.min(pause * 2, redelivery)) {
      try {
        await Promise.race([verdict, check()]);
        troubleSince = undefined;
      } catch (error) {
        troubleSince ??= performance.now();
        const patience = parserWait * (isSuspect ? PATIENCE_AFTER_A_DEATH : 1);
        if (link.isClosed || performance.now() - troubleSince >= patience) throw error;
        pause = poll;
      }
      // A lost connection cuts the pause short.
      const result = await link.guard(() => within(pause, verdict)).catch(() => within(poll, verdict));
      if (result) return result;
    }
  } catch (error) {
    // This ends a pause that is still running.
    verdict.reject(error);
    await streams.remove(PARSE_QUEUE, id).catch(() => {});
    throw error;
  } finally {
    void desk.close();
  }
}
