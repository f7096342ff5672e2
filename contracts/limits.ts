import { CodeatlasError } from './errors.ts';

/** Of one call's input, through any interface. */
export const LARGEST_REQUEST_MEGABYTES = 8;
export const LARGEST_REQUEST_BYTES = LARGEST_REQUEST_MEGABYTES * 2 ** 20;
/** As on Linux. */
export const LONGEST_PATH = 4096;

/** `refusal` gets the words "more than N MB". */
export function refuseBeyond(bytes: number, megabytes: number, refusal: (excess: string) => string): void {
  if (bytes > megabytes * 2 ** 20) throw new CodeatlasError('limit_exceeded', refusal(`more than ${megabytes} MB`));
}

export function requestTooLarge(): CodeatlasError {
  return new CodeatlasError('limit_exceeded', `The body is larger than ${LARGEST_REQUEST_MEGABYTES} MiB`);
}
