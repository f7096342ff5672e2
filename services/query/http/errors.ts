import type { ErrorRequestHandler } from 'express';
import { errorBodyOf, STATUS_BY_CODE } from '../../../contracts/error-body.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { requestTooLarge } from '../../../contracts/limits.ts';
import type { Log } from '../../../contracts/log.ts';
import { RateLimited } from '../access/limits.ts';

/** Without a log, a failure that nobody foresaw goes to standard error. */
export function sendErrors(log: Log | undefined): ErrorRequestHandler {
  // Express knows an error handler by its four parameters.
  return (error: unknown, _request, response, _next) => {
    const body = errorBodyOf(requestFault(error) ?? error);
    if (body.error.code === 'internal') {
      if (log) log.error({ error }, 'A request failed.');
      else console.error(error);
    }
    if (body.error.code === 'unavailable') response.set('Retry-After', '1');
    if (error instanceof RateLimited) response.set('Retry-After', String(error.retryAfterSeconds));
    if (body.error.code === 'unauthorized') response.set('WWW-Authenticate', response.locals.challenge ?? 'Bearer');
    response.status(STATUS_BY_CODE[body.error.code]).json(body);
  };
}

/** Express marks what is the caller's fault, such as a body that is not JSON, with a status below 500. */
function requestFault(error: unknown): CodeatlasError | undefined {
  if (!(error instanceof Error && 'status' in error && Number(error.status) < 500)) return undefined;
  return error.status === STATUS_BY_CODE.limit_exceeded
    ? requestTooLarge()
    : new CodeatlasError('invalid_input', `The body is not a JSON object: ${error.message}`);
}
