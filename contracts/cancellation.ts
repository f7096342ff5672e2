/**
 * Ends work whose caller has gone. It is no `CodeatlasError`, because handlers turn those into parts of an answer, and
 * such an answer may be stored.
 */
export class Cancelled extends Error {
  override readonly name = 'Cancelled';

  constructor() {
    super('The caller cancelled this call.');
  }
}

/** Makes the `signal` of a session. */
export class Cancellation {
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;

  readonly cancel = (): void => this.controller.abort(new Cancelled());
}
