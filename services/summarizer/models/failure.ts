import { CodeatlasError, type ErrorCode, messageOf } from '../../../contracts/errors.ts';
import { oneLine } from '../../../graph/answers/views.ts';

/** With these, the next prompt may well succeed. */
const FAULTS_OF_ONE_PROMPT = ['truncated', 'refused', 'malformed', 'rejected'] as const;
export const FAULTS = [...FAULTS_OF_ONE_PROMPT, 'timeout', 'rate_limited', 'unavailable', 'misconfigured'] as const;
export type Fault = (typeof FAULTS)[number];

const ATTEMPTS = 3;
/** Limits are by the minute, and Bedrock never says how long to wait. The pauses between these add up to more. */
const ATTEMPTS_OF_A_THROTTLED_JOB = 8;
const LONGEST_PAUSE_SECONDS = 60;
/** A caller is waiting, so a longer pause is worse than the failure. */
const LONGEST_PAUSE_OF_A_QUESTION_SECONDS = 5;

const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

/** A call that gave no usable reply. */
export class ModelFailure extends CodeatlasError {
  constructor(
    readonly fault: Fault,
    message: string,
    /** The provider did no work for it. */
    readonly isFree = false,
    readonly retryAfterSeconds?: number,
  ) {
    const code: ErrorCode = fault === 'misconfigured' ? 'invalid_input' : 'unavailable';
    super(code, message);
  }

  get isOfOnePrompt(): boolean {
    return (FAULTS_OF_ONE_PROMPT as readonly Fault[]).includes(this.fault);
  }

  /** The seconds to wait before the next attempt, if there is to be one. What may have been paid for has none. */
  pauseAfter(attempt: number, isJob: boolean): number | undefined {
    const isThrottled = this.fault === 'rate_limited';
    if (!this.isFree || !(isThrottled || this.fault === 'unavailable')) return undefined;
    if (attempt >= (isJob && isThrottled ? ATTEMPTS_OF_A_THROTTLED_JOB : ATTEMPTS)) return undefined;
    const seconds = this.retryAfterSeconds ?? Math.min(2 ** attempt, 32) * (0.5 + Math.random() / 2);
    return seconds > (isJob ? LONGEST_PAUSE_SECONDS : LONGEST_PAUSE_OF_A_QUESTION_SECONDS) ? undefined : seconds;
  }
}

/** A gateway such as OpenRouter sends status 200 first, and then a failure of the model in the body. */
export function throwErrorIn(part: unknown, model: string): void {
  const { error } = (part ?? {}) as { error?: { message?: unknown } };
  if (error) throw new ModelFailure('unavailable', `${model} failed: ${said(error.message ?? JSON.stringify(error))}`);
}

/** Both SDKs give an error of the server its `status` and `headers`, and one of the network its `cause`. */
export function failureOf(error: unknown, model: string): ModelFailure {
  if (error instanceof ModelFailure) return error;
  if (error instanceof SyntaxError) return new ModelFailure('malformed', `${model} gave a reply that is not JSON.`);
  const { status, headers, code } = error as { status?: number; headers?: Headers; code?: unknown };
  if (!status) {
    let root = error as NodeJS.ErrnoException;
    while (root.cause instanceof Error) root = root.cause;
    const isFree = NEVER_CONNECTED.test(root.code ?? '') || root.name === 'CredentialsProviderError';
    return new ModelFailure('unavailable', `${model} cannot be reached: ${said(root) || root.code}`, isFree);
  }
  const retryAfter = Number(headers?.get('retry-after') ?? NaN);
  const message = `${model} answered ${said(error)}`;
  // OpenAI gives an empty account the status of a rate limit.
  const fault = code === 'insufficient_quota' ? 'misconfigured' : faultOf(status);
  return new ModelFailure(fault, message, true, retryAfter >= 0 ? retryAfter : undefined);
}

function faultOf(status: number): Fault {
  if (status === 429) return 'rate_limited';
  if (status >= 500 || status === 408) return 'unavailable';
  return [400, 413, 422].includes(status) ? 'rejected' : 'misconfigured';
}

function said(error: unknown): string {
  return oneLine(messageOf(error), 300);
}
