import { CodeatlasError, type ErrorCode, messageOf } from '../../../contracts/errors.ts';
import { oneLine } from '../../../graph/answers/views.ts';

/** With these, the next prompt may well succeed. */
const FAULTS_OF_ONE_PROMPT = ['truncated', 'refused', 'malformed', 'rejected'] as const;
export const FAULTS = [...FAULTS_OF_ONE_PROMPT, 'timeout', 'rate_limited', 'unavailable', 'misconfigured'] as const;
export type Fault = (typeof FAULTS)[number];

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
}

/** Both SDKs give an error of the server its `status` and `headers`, and one of the network its `cause`. */
export function failureOf(error: unknown, model: string): ModelFailure {
  if (error instanceof SyntaxError) return new ModelFailure('malformed', `${model} gave a reply that is not JSON.`);
  const { status, headers } = error as { status?: number; headers?: Headers };
  if (!status) {
    let root = error as NodeJS.ErrnoException;
    while (root.cause instanceof Error) root = root.cause;
    const isFree = NEVER_CONNECTED.test(root.code ?? '') || root.name === 'CredentialsProviderError';
    return new ModelFailure('unavailable', `${model} cannot be reached: ${said(root) || root.code}`, isFree);
  }
  const retryAfter = Number(headers?.get('retry-after') ?? NaN);
  const message = `${model} answered ${said(error)}`;
  return new ModelFailure(faultOf(status), message, true, retryAfter >= 0 ? retryAfter : undefined);
}

function faultOf(status: number): Fault {
  if (status === 429) return 'rate_limited';
  if (status >= 500 || status === 408) return 'unavailable';
  return [400, 413, 422].includes(status) ? 'rejected' : 'misconfigured';
}

function said(error: unknown): string {
  return oneLine(messageOf(error), 300);
}
