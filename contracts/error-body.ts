import { Cancelled } from './cancellation.ts';
import { CodeatlasError, messageOf, type ErrorCode } from './errors.ts';

/** A failure as JSON, the same from the CLI and over HTTP. `internal` is one that nobody foresaw, and only logs see `cancelled`. */
export interface ErrorBody {
  error: { code: ErrorCode | 'internal' | 'cancelled'; message: string };
}

export const STATUS_BY_CODE: Record<ErrorBody['error']['code'], number> = {
  invalid_input: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  not_indexed: 409,
  limit_exceeded: 413,
  rate_limited: 429,
  cancelled: 499,
  internal: 500,
  unavailable: 503,
};

export function errorBodyOf(error: unknown): ErrorBody {
  const code = error instanceof CodeatlasError ? error.code : error instanceof Cancelled ? 'cancelled' : 'internal';
  return {
    error: {
      code,
      message: messageOf(error)
        .trim()
        .split(/\s*\n\s*/)
        .join(' '),
    },
  };
}
