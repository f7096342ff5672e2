export type ErrorCode =
  /** An argument, a settings file or a folder is wrong. */
  | 'invalid_input'
  /** The named repository, operation or folder does not exist. An unknown symbol is an answer, not an error. */
  | 'not_found'
  | 'not_indexed'
  | 'limit_exceeded'
  | 'unauthorized'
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

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
