import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseQueueOf } from '../scripts/stack/faults.mjs';
import { usageBetween, usageOf } from './platform-costs.mjs';
import { sourceFiles } from './repositories.mjs';

/** As ingest cuts them. */
const BATCH_BYTES = 256 * 1024;
const QUEUE_BYTES = 24_000_000;
const ROUNDS = 3;

/**
 * The rate of one and of two parser replicas, each with one parsing process, on a queue that is full before they
 * start. The queue holds tickets, so this process still hands each batch over and takes its result.
 */
export async function parseRates(stack, bus, root) {
  await stack.processes.parser.stop();
  const batches = batchesOf(root);
  const megabytes = batches.flat().reduce((sum, { bytes }) => sum + bytes.length, 0) / 1e6;
  const parsers = [];
  const rows = [];
  while (parsers.length < 2) {
    parsers.push(stack.launch('parser', { CODEATLAS_PARSE_JOBS: '1' }));
    await parsers.at(-1).untilReady();
    const rounds = [];
    for (let round = 0; round <= ROUNDS; round++) rounds.push(await drain(stack, bus, parsers, batches));
    // The first round warms the processes up.
    const median = rounds.slice(1).sort((a, b) => a['wall s'] - b['wall s'])[Math.floor(ROUNDS / 2)];
    const rate = megabytes / median['wall s'];
    const { parser, NATS, bench } = median;
    const speedUp = rate / (rows[0]?.['MB/s'] ?? rate);
    rows.push({
      parsers: `${parsers.length}`,
      'MB/s': rate,
      'speed-up': speedUp,
      'wall s': median['wall s'],
      parser,
      NATS,
      bench,
    });
  }
  await Promise.all(parsers.map((parser) => parser.stop()));
  await stack.processes.parser.restart();
  return { megabytes, rows };
}

async function drain(stack, bus, parsers, batches) {
  for (const { pid } of parsers) process.kill(pid, 'SIGSTOP');
  const results = Promise.all(batches.map(async (batch) => (await bus.request('parser.parse', batch)).length));
  try {
    for (let queued = 0; queued < batches.length; await sleep(20)) {
      const { waiting, held } = await Promise.race([parseQueueOf(stack), results]);
      queued = waiting + held;
    }
  } finally {
    for (const { pid } of parsers) process.kill(pid, 'SIGCONT');
  }
  const before = usageOf(stack);
  await results;
  return usageBetween(before, usageOf(stack));
}

/** The source files, over and over. A parser keeps nothing from one batch to the next. */
function batchesOf(root) {
  const jobs = sourceFiles(root).map((path) => ({ path, bytes: readFileSync(join(root, path)) }));
  const batches = [];
  for (let index = 0; batches.length < QUEUE_BYTES / BATCH_BYTES;) {
    const batch = [];
    for (let size = 0; size < BATCH_BYTES; size += batch.at(-1).bytes.length + 1)
      batch.push(jobs[index++ % jobs.length]);
    batches.push(batch);
  }
  return batches;
}
