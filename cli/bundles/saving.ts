import { existsSync, statSync } from 'node:fs';
import { replaceFileFrom } from '../../adapters/files/replace.ts';
import { CodeatlasError } from '../../contracts/errors.ts';

export function requireFreeName(file: string, overwrites: boolean): void {
  if (!overwrites && existsSync(file))
    throw new CodeatlasError('invalid_input', `${file} exists; --force overwrites it.`);
}

/** The file gets its name only once it is whole and on disk. Gives its size. */
export async function saveFile(file: string, chunks: AsyncIterable<Uint8Array>, mode?: number): Promise<number> {
  try {
    await replaceFileFrom(file, chunks, mode);
    return statSync(file).size;
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    throw syscall ? new CodeatlasError('invalid_input', `cannot write ${file}: ${message.split(',')[0]}`) : error;
  }
}
