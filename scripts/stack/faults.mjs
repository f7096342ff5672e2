// Kills a part of a stack in the middle of an index, for the tests and the benchmark. The stack needs its own servers.
import { setTimeout as sleep } from 'node:timers/promises';
import neo4j from 'neo4j-driver';

const PATIENCE_MS = 60_000;
const HALF_WRITTEN = `
  MATCH (build:Build), (head:Head {key: build.repo}) WHERE build.key <> coalesce(head.build, '')
  MATCH (data:FileData) WHERE data.key STARTS WITH build.key
  RETURN true LIMIT 1`;

/** Each dies at the moment when it holds the most. */
const VICTIMS = {
  parser: { partOf: (stack) => stack.processes.parser, moment: parserHoldsFiles },
  ingest: { partOf: (stack) => stack.processes.ingest, moment: graphIsHalfWritten },
  NATS: { partOf: (stack) => stack.nats, moment: parserHoldsFiles },
  Neo4j: { partOf: (stack) => stack.neo4j, moment: graphIsHalfWritten },
};

export const VICTIM_NAMES = Object.keys(VICTIMS);

/**
 * Calls `startIndex`, which must start a first or a forced index, and kills the victim with SIGKILL while that runs.
 * Fails if the moment never comes. Gives the dead part, which has `restart`, and what `startIndex` gave.
 */
export async function killInMidIndex(stack, victim, startIndex) {
  const { partOf, moment } = VICTIMS[victim];
  const { url, user, password } = stack.neo4j;
  const driver = neo4j.driver(url, neo4j.auth.basic(user, password), { telemetryDisabled: true });
  try {
    if (await moment(stack, driver)) throw new Error('An earlier index is still under way.');
    const started = await startIndex();
    for (const deadline = Date.now() + PATIENCE_MS; !(await moment(stack, driver)); await sleep(10)) {
      if (Date.now() > deadline) throw new Error(`The index never came to the moment ${moment.name}.`);
    }
    const part = partOf(stack);
    await part.kill();
    return { part, started };
  } finally {
    await driver.close();
  }
}

/** How many batches of files wait in the queue, and how many the parsers hold. */
export async function parseQueueOf({ nats }) {
  const { account_details } = await (await fetch(`${nats.monitorUrl}/jsz?consumers=true`)).json();
  const { consumer_detail } = account_details[0].stream_detail.find(({ name }) => name.endsWith('_PARSER_PARSE'));
  return { waiting: consumer_detail[0].num_pending, held: consumer_detail[0].num_ack_pending };
}

/** With more still waiting, the parser cannot be done by the time the signal reaches it. */
async function parserHoldsFiles(stack) {
  const { waiting, held } = await parseQueueOf(stack);
  return held > 0 && waiting > 0;
}

async function graphIsHalfWritten(_stack, driver) {
  // This moment is long, and asking often would take the server's time from the index.
  await sleep(50);
  return (await driver.executeQuery(HALF_WRITTEN)).records.length > 0;
}
