import { chmodSync, renameSync, rmSync, writeFileSync } from 'node:fs';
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
  const draft = join(dirname(path), `.codeatlas-${Math.random().toString(36).slice(2)}.tmp`);
  try {
    writeFileSync(draft, data, { flag: 'wx', flush, mode });
    if (exactMode !== undefined) chmodSync(draft, exactMode);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
