// Kills a part of a stack in the middle of an index, for the tests and the benchmark. The stack needs its own servers.
import { setTimeout as sleep } from 'node:timers/promises';
import neo4j from 'neo4j-driver';

const PATIENCE_MS = 120_000;
const HALF_WRITTEN = `
  MATCH (build:Build), (head:Head {key: build.repo}) WHERE build.key <> coalesce(head.build, '')
  MATCH (data:FileData) WHERE data.key STARTS WITH build.key
  RETURN true LIMIT 1`;

/** An index replaces these edges as it commits, and so waits for their locks. */
const HOLD_COMMITS = 'MATCH (:Repo)-[edge:CONTAINS]->() SET edge.locked = true';
/** Enough to fetch a batch and begin on it, and too little to parse four. */
const PARSER_TURN_MS = 30;

/** Each dies at the moment when it holds the most. */
const VICTIMS = {
  // It goes first: at its restart it replays all that was written, by the other victims' indexes too.
  Neo4j: { partOf: (stack) => stack.neo4j, moment: whileGraphIsHalfWritten },
  parser: { partOf: (stack) => stack.processes.parser, moment: whileParserHoldsFiles },
  ingest: { partOf: (stack) => stack.processes.ingest, moment: whileGraphIsHalfWritten },
  NATS: { partOf: (stack) => stack.nats, moment: whileParserHoldsFiles },
};

export const VICTIM_NAMES = Object.keys(VICTIMS);

/**
 * Calls `startIndex`, which must force an index of an indexed repository, and kills the victim with SIGKILL while that
 * runs. Fails if the moment never comes. Gives the dead part, which has `restart`, and what `startIndex` gave.
 */
export async function killInMidIndex(stack, victim, startIndex) {
  const { partOf, moment } = VICTIMS[victim];
  const part = partOf(stack);
  return { part, started: await moment(stack, startIndex, () => part.kill()) };
}

/** How many batches of files wait in the queue, and how many the parsers hold. */
export async function parseQueueOf({ nats }) {
  const { account_details } = await (await fetch(`${nats.monitorUrl}/jsz?consumers=true`)).json();
  const { consumer_detail } = account_details[0].stream_detail.find(({ name }) => name.endsWith('_PARSER_PARSE'));
  return { waiting: consumer_detail[0].num_pending, held: consumer_detail[0].num_ack_pending };
}

/** The parser runs only in short turns, so it cannot empty the queue between two looks at it. */
async function whileParserHoldsFiles(stack, startIndex, kill) {
  const { parser } = stack.processes;
  process.kill(parser.pid, 'SIGSTOP');
  try {
    const started = await startIndex();
    await until('a queue of batches', async () => {
      const { waiting, held } = await parseQueueOf(stack);
      return waiting + held > 3;
    });
    await until('a parser that holds files', async () => {
      process.kill(parser.pid, 'SIGCONT');
      // A timer could be late.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PARSER_TURN_MS);
      process.kill(parser.pid, 'SIGSTOP');
      return (await parseQueueOf(stack)).held > 0;
    });
    await kill();
    return started;
  } finally {
    if (parser.isRunning) process.kill(parser.pid, 'SIGCONT');
  }
}

/** The index cannot commit meanwhile, however late the look comes. */
async function whileGraphIsHalfWritten({ neo4j: { url, user, password } }, startIndex, kill) {
  const driver = neo4j.driver(url, neo4j.auth.basic(user, password), { telemetryDisabled: true });
  const isHalfWritten = async () => (await driver.executeQuery(HALF_WRITTEN)).records.length > 0;
  try {
    // A replaced build looks the same, and is swept after its index has ended.
    await until('the end of the last sweep', async () => !(await isHalfWritten()));
    const holding = await driver.session().beginTransaction();
    await holding.run(HOLD_COMMITS);
    const started = await startIndex();
    await until('a half-written graph', isHalfWritten);
    await kill();
    return started;
  } finally {
    // This gives up the locks.
    await driver.close();
  }
}

async function until(moment, hasCome) {
  // Asking more often would take the servers' time from the index.
  for (const deadline = Date.now() + PATIENCE_MS; !(await hasCome()); await sleep(50)) {
    if (Date.now() > deadline) throw new Error(`The index never came to ${moment}.`);
  }
}
