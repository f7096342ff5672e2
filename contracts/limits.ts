import { CodeatlasError } from './errors.ts';

/** Of one call's input, through any interface. */
export const LARGEST_REQUEST_MEGABYTES = 8;
export const LARGEST_REQUEST_BYTES = LARGEST_REQUEST_MEGABYTES * 2 ** 20;
/** As on Linux. */
export const LONGEST_PATH = 4096;

export function requestTooLarge(): CodeatlasError {
  return new CodeatlasError('limit_exceeded', `The body is larger than ${LARGEST_REQUEST_MEGABYTES} MiB`);
}
