import { setImmediate } from 'node:timers/promises';
import { messageOf } from '../../contracts/errors.ts';
import type { ParseJob, ParseResult } from '../../contracts/parsing.ts';
import { parseFile } from './parse-file.ts';

export interface WorkerRequest {
  jobs: ParseJob[];
  /** Why no parser may see these files. */
  textOnlyBecause?: string;
}

export type WorkerReply = { results: ParseResult[] } | { failure: string };

let turn = Promise.resolve();
process.on('message', (request: WorkerRequest) => {
  turn = turn.then(async () => void process.send!(await answer(request)));
});
process.on('disconnect', () => process.exit());

async function answer({ jobs, textOnlyBecause }: WorkerRequest): Promise<WorkerReply> {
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
