import { CodeatlasError, messageOf, type ErrorCode } from './errors.ts';

/** A failure as JSON, the same from the CLI and over HTTP. `internal` is one that nobody foresaw. */
export interface ErrorBody {
  error: { code: ErrorCode | 'internal'; message: string };
}

export function errorBodyOf(error: unknown): ErrorBody {
  const code = error instanceof CodeatlasError ? error.code : 'internal';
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
