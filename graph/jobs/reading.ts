import type { Operation } from '../../contracts/operation.ts';
import { getStatus } from '../../contracts/operations/status.ts';
import type { Answering, Call, Handlers } from '../answers/call.ts';
import type { CommonInput } from '../answers/context.ts';

/** A job reads the graph as an operation does, so that both share the files' list and what is remembered with it. */
const READING = { ...getStatus, name: 'read for a job' } as Operation;

/** They go among a service's own. No caller can reach them, since the registry has no such operation. */
export const JOB_HANDLERS: Handlers = {
  [READING.name]: async () => (call, input: { run(call: Call): Promise<unknown> }) => input.run(call),
};

/** Gives `run` a call that sees everything. */
export function inJobCall<Result>(answering: Answering, run: (call: Call) => Promise<Result>): Promise<Result> {
  return answering(READING, { run } as CommonInput, {}) as Promise<Result>;
}
