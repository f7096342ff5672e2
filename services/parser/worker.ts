import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { messageOf } from '../../contracts/errors.ts';
import type { ParseJob, ParseResult } from '../../contracts/parsing.ts';
import { BURST_FLAGS } from './compiler-flags.ts';
import { parseFile } from './parse-file.ts';

export interface WorkerRequest {
  jobs: ParseJob[];
  /** Why no parser may see these files. */
  textOnlyBecause?: string;
}

export type WorkerReply = { results: ParseResult[] } | { failure: string };

let requests = 0;
let turn = Promise.resolve();
process.on('message', (request: WorkerRequest) => {
  turn = turn.then(async () => void process.send!(await answer(request)));
});
process.on('disconnect', () => process.exit());

async function answer({ jobs, textOnlyBecause }: WorkerRequest): Promise<WorkerReply> {
  // Not at the start, where any V8 flag would cost Node its precompiled modules, and one edit would wait for that.
  if (++requests === 2) for (const flag of BURST_FLAGS) setFlagsFromString(flag);
  try {
    const results: ParseResult[] = [];
    for (const job of jobs) {
      results.push(await parseFile(job, textOnlyBecause));
      // The pipe holds little, so earlier replies and later requests move only when the event loop turns.
      await setImmediate();
    }
    return { results };
  } catch (error) {
    return { failure: messageOf(error).split('\n', 1)[0]! };
  }
}
