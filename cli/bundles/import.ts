import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { BUNDLE_LIMITS, PIECE_BYTES } from '../../contracts/bundles.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { importBundle, type ImportReport } from '../../contracts/operations/bundles/import-bundle.ts';
import { print } from '../output.ts';
import type { Flags } from '../settings.ts';
import { type Ask, calling } from './calling.ts';

type Wish = { name?: string; replace?: boolean; into?: string; records?: boolean; check?: boolean };
type Ending = ImportReport | { running: string };

export async function importFromFile(file: string, flags: Flags & Wish): Promise<void> {
  const { name, replace, into, records, check } = flags;
  const report = await calling(flags, (ask) => sendBundle(ask, file, { name, replace, into, records, check }));
  await print(flags.json ? JSON.stringify(report) : importBundle.render(report));
}

/** The bytes go as they are: whoever imports them verifies them. */
export async function sendBundle(ask: Ask, file: string, wish: Wish): Promise<ImportReport> {
  let upload: string | undefined;
  let last: Buffer | undefined;
  try {
    const { megabytes } = BUNDLE_LIMITS;
    if ((await stat(file)).size > megabytes * 2 ** 20)
      throw new CodeatlasError('limit_exceeded', `${file} has more than ${megabytes} MB, which no bundle has.`);
    for await (const piece of createReadStream(file, { highWaterMark: PIECE_BYTES })) {
      const input = last && { ...wish, upload, data: last.toString('base64'), more: true };
      if (input) ({ upload } = (await ask(importBundle.name, input)) as { upload: string });
      last = piece;
    }
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    throw syscall ? new CodeatlasError('invalid_input', `cannot read ${file}: ${message.split(',')[0]}`) : error;
  }
  if (!last) throw new CodeatlasError('invalid_input', `${file} is empty.`);
  let answer = (await ask(importBundle.name, { ...wish, upload, data: last.toString('base64') })) as Ending;
  while ('running' in answer) answer = (await ask(importBundle.name, answer)) as Ending;
  return answer;
}
