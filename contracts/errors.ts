export type ErrorCode =
  /** An argument, a settings file or a folder is wrong. */
  | 'invalid_input'
  /** The named repository, operation or folder does not exist. An unknown symbol is an answer, not an error. */
  | 'not_found'
  | 'not_indexed'
  | 'limit_exceeded'
  /** The token is missing, wrong, expired or revoked. */
  | 'unauthorized'
  /** A valid token does not mend it. It is never about something hidden, which is `not_found`. */
  | 'forbidden'
  | 'rate_limited'
  /** Trying again later may work. */
  | 'unavailable';

/** A failure that the user can act on. Its message is one line and names the cause. */
export class CodeatlasError extends Error {
  override readonly name = 'CodeatlasError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Libraries pass an overflow of the stack on as an error of their own, so only its words tell. */
export function isTooDeep(error: unknown): boolean {
  return messageOf(error).includes('call stack size');
}

/** For where an expression is needed. */
export function refuse(message: string): never {
  throw new CodeatlasError('invalid_input', message);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
