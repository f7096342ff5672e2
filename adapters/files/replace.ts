import { chmodSync, promises, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

interface Options {
  /** As for any new file, less what the umask takes. */
  mode?: number;
  /** Whatever the umask is. */
  exactMode?: number;
  /** Off for what can be made again and shows its own damage. */
  flush?: boolean;
}

/** Neither a full disk nor a kill leaves half a file. It follows no link, and leaves a hard link's other names alone. */
export function replaceFile(path: string, data: string | Uint8Array, options: Options = {}): void {
  const { exactMode, mode = exactMode, flush = true } = options;
  const draft = draftBeside(path);
  try {
    writeFileSync(draft, data, { flag: 'wx', flush, mode });
    if (exactMode !== undefined) chmodSync(draft, exactMode);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** The same for bytes that are too many to hold. When they end in a failure, the file stays as it was. */
export async function replaceFileFrom(path: string, chunks: AsyncIterable<Uint8Array>, mode?: number): Promise<void> {
  const draft = draftBeside(path);
  try {
    await promises.writeFile(draft, chunks, { flag: 'wx', flush: true, mode });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

function draftBeside(path: string): string {
  return join(dirname(path), `.codeatlas-${Math.random().toString(36).slice(2)}.tmp`);
}
