import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { BUNDLE_LIMITS, PIECE_BYTES } from '../../contracts/bundles.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { Ask } from './calling.ts';

/** The bytes go as they are: whoever imports them verifies them. */
export async function sendFile<Report extends object>(
  ask: Ask,
  operation: string,
  file: string,
  wish: object,
  megabytes: number = BUNDLE_LIMITS.megabytes,
): Promise<Report> {
  let upload: string | undefined;
  let last: Buffer | undefined;
  try {
    if ((await stat(file)).size > megabytes * 2 ** 20)
      throw new CodeatlasError('limit_exceeded', `${file} has more than ${megabytes} MB, which no import takes.`);
    for await (const piece of createReadStream(file, { highWaterMark: PIECE_BYTES })) {
      const input = last && { ...wish, upload, data: last.toString('base64'), more: true };
      if (input) ({ upload } = (await ask(operation, input)) as { upload: string });
      last = piece;
    }
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    throw syscall ? new CodeatlasError('invalid_input', `cannot read ${file}: ${message.split(',')[0]}`) : error;
  }
  if (!last) throw new CodeatlasError('invalid_input', `${file} is empty.`);
  const answer = await ask(operation, { ...wish, upload, data: last.toString('base64') });
  return outcomeOf<Report>(ask, operation, answer);
}

/** Asks again for as long as the answer is that the work goes on. */
export async function outcomeOf<Report extends object>(ask: Ask, operation: string, first: unknown): Promise<Report> {
  let answer = first as Report | { running: string };
  while ('running' in answer) answer = (await ask(operation, answer)) as typeof answer;
  return answer;
}
