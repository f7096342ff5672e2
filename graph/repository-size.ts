import { getHeapStatistics } from 'node:v8';
import { CodeatlasError } from '../contracts/errors.ts';

/** Indexing and searching hold under 2 KB for each file, and the links between all files about twice that. */
const FILES_PER_MEGABYTE = { Indexing: 500, 'An overview': 250 };
/** For the program itself, and the work in flight. */
const RESERVED_MEGABYTES = 128;

/** Past this many files the process would run out of memory, after minutes and with no word of the cause. */
export function sizeGuard(work: keyof typeof FILES_PER_MEGABYTE): (fileCount: number) => void {
  const megabytes = Math.floor(getHeapStatistics().heap_size_limit / 2 ** 20);
  const most = Math.max(1, megabytes - RESERVED_MEGABYTES) * FILES_PER_MEGABYTE[work];
  return (fileCount) => {
    if (fileCount <= most) return;
    throw new CodeatlasError(
      'limit_exceeded',
      `${work} takes at most ${most} files in Node's heap of ${megabytes} MB, and the repository has more. ` +
        'Leave some out in .codeatlasignore, or raise --max-old-space-size in NODE_OPTIONS.',
    );
  };
}
