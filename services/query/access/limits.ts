import { RateLimiterMemory } from 'rate-limiter-flexible';
import type { Limits } from '../../../contracts/accounts.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Operation } from '../../../contracts/operation.ts';
import { DEFAULT_BUDGET, MAX_BUDGET } from '../../../contracts/operations/answer.ts';

export class RateLimited extends CodeatlasError {
  constructor(
    callsPerMinute: number,
    readonly retryAfterSeconds: number,
  ) {
    super('rate_limited', `This token may make ${callsPerMinute} calls a minute. Try again in ${retryAfterSeconds} s.`);
  }
}

/** Counts calls by token, in this process alone, and fails with `rate_limited` past the token's limit. */
export function callCounter(): (id: string, limits: Limits) => Promise<void> {
  const limiter = new RateLimiterMemory({ points: Number.MAX_SAFE_INTEGER, duration: 60 });
  return async (id, { callsPerMinute }) => {
    const { consumedPoints, msBeforeNext } = await limiter.consume(id);
    if (consumedPoints > callsPerMinute) throw new RateLimited(callsPerMinute, Math.ceil(msBeforeNext / 1000) || 1);
  };
}

/** Refuses an input that is too large, and lowers its budget, so that the answer comes in more pages. */
export function withinSize(operation: Operation, input: unknown, { maxBytes }: Limits): unknown {
  if (sizeOf(input) > maxBytes) {
    throw new CodeatlasError('limit_exceeded', `This token may send at most ${maxBytes} bytes in a call.`);
  }
  if (!('budget' in operation.input.shape)) return input;
  // Asking for a number of hits lifts the default budget.
  const { top_k, budget = top_k ? MAX_BUDGET : DEFAULT_BUDGET } = (input ?? {}) as Record<string, unknown>;
  return typeof budget === 'number' && budget > maxBytes ? { ...(input as object), budget: maxBytes } : input;
}

function sizeOf(input: unknown): number {
  try {
    return Buffer.byteLength(JSON.stringify(input ?? {}));
  } catch (error) {
    throw new CodeatlasError('invalid_input', 'The input is nested too deeply.', { cause: error });
  }
}
