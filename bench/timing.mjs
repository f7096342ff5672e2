import { setTimeout as sleep } from 'node:timers/promises';
import { milliseconds, percentile, processorMilliseconds } from './measure.mjs';
import { operationNamed } from './test-helpers.mjs';

/** In one round, a running server answers a reading question until either is reached. */
const ROUND = { calls: 100, milliseconds: 100 };
/** Each call asks about something new, also to the caches on disk that another interface has filled. */
const FIRST_SUBJECT = { cli: 0, http: 100_000, mcp: 200_000 };
const MISS = /^(".*" is ambiguous: |Nothing in the index is named "|Cannot answer for ")/m;
const READING_HISTORY = 'The history is still being read.';
const PATIENCE_MILLISECONDS = 120_000;
const GET_JOB = operationNamed('get_job');

/** The first call, and then the others. It throws unless each was answered, and some answer was not empty. */
export async function timesOf(each, connection, { through, rounds, settle }) {
  const { operation, input: inputAt, says, after, isOnce } = each;
  const reads = operation.scope === 'read' || operation.changesNothing;
  const isRepeated = reads && through !== 'cli' && !isOnce;
  const calls = [];
  let start;
  const wantsMore = () =>
    calls.length <= rounds ||
    (isRepeated && calls.length <= rounds * ROUND.calls && performance.now() - start < rounds * ROUND.milliseconds);
  try {
    while (wantsMore()) {
      const input = {
        ...(await inputAt(FIRST_SUBJECT[through] + calls.length)),
        ...(through === 'cli' && each.cliInput),
      };
      const token = await each.token?.();
      const deadline = performance.now() + PATIENCE_MILLISECONDS;
      let answer, ending;
      await settle();
      const before = processorTimeOf(connection);
      const wall = await milliseconds(async () => {
        do answer = await connection.call(operation, input, token);
        while (reads && through !== 'cli' && isUnfinished(answer) && performance.now() < deadline);
        if (operation.jobs && through !== 'cli') ending = await endOfJob(connection, operation, answer);
      });
      const processor = processorTimeOf(connection) - before;
      const text = textOf(operation, answer);
      const isMiss = typeof answer === 'string' ? MISS.test(text) : operation.missed?.(answer);
      if (isMiss || isUnfinished(answer) || (says && !says.test(`${text}\n${ending}`)))
        throw new Error(`${text} is no answer to ${JSON.stringify(input)}`);
      calls.push({ wall, processor, text, isEmpty: answer.page?.total === 0 });
      start ??= performance.now();
    }
  } finally {
    await after?.();
  }
  if (reads && !each.mayBeEmpty && calls.every(({ isEmpty }) => isEmpty))
    throw new Error(`Always empty: ${calls[0].text}`);

  const [first, ...later] = calls;
  const walls = later.map(({ wall }) => wall);
  return {
    median: percentile(walls, 0.5),
    p95: percentile(walls, 0.95),
    first: first.wall,
    CPU: later.reduce((sum, { processor }) => sum + processor, 0) / later.length,
    'first CPU': first.processor,
    calls: `${later.length}`,
    bytes: `${percentile(
      calls.map(({ text }) => Buffer.byteLength(text)),
      0.5,
    )}`,
  };
}

/** A server answers early when indexing or reading the history takes long. A question is then asked until it has ended. */
function isUnfinished(answer) {
  if (typeof answer === 'string') return /^.*, NOT FRESH: /.test(answer) || answer.includes(READING_HISTORY);
  const remarks = [answer.gaps, answer.notes, answer.result?.gaps];
  return answer.repository?.fresh === false || JSON.stringify(remarks).includes(READING_HISTORY);
}

function processorTimeOf({ pids }) {
  return pids.reduce((sum, pid) => sum + processorMilliseconds(pid), 0);
}

function textOf({ render }, answer) {
  return typeof answer === 'string' ? answer : render(answer);
}

/** A server may answer before its job has ended, whereas a command waits for it. */
async function endOfJob({ call }, operation, answer) {
  if (/\bdone\b/.test(textOf(operation, answer))) return '';
  const id = /^Job (\S+)/m.exec(textOf(operation, answer))?.[1];
  if (!id) return '';
  for (;;) {
    const state = textOf(GET_JOB, await call(GET_JOB, { id }));
    if (/\bdone\b/.test(state)) return state;
    if (!/\b(queued|running)\b/.test(state)) throw new Error(state);
    await sleep(2);
  }
}
