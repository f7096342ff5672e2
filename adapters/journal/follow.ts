import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import type { Subscription } from '../../contracts/bus.ts';

/** Polling works on every file system, and takes none of the watches that a large working tree needs. */
const POLL_MILLISECONDS = 100;

/** Gives the whole lines that are appended from now on, also when the file is renamed and begun anew. */
export function follow(file: string, take: (lines: string) => void): Subscription {
  let open: { descriptor: number; position: number } | undefined;

  function reopen(): void {
    if (open) closeSync(open.descriptor);
    try {
      open = { descriptor: openSync(file, 'r'), position: 0 };
    } catch {
      open = undefined;
    }
  }

  function drain(): void {
    const unread = open ? fstatSync(open.descriptor).size - open.position : 0;
    if (!open || unread <= 0) return;
    const bytes = Buffer.alloc(unread);
    readSync(open.descriptor, bytes, { position: open.position });
    const end = bytes.lastIndexOf('\n') + 1;
    open.position += end;
    take(bytes.toString('utf8', 0, end));
  }

  function isReplaced(): boolean {
    try {
      const now = statSync(file, { bigint: true, throwIfNoEntry: false });
      return now !== undefined && now.ino !== (open && fstatSync(open.descriptor, { bigint: true }).ino);
    } catch {
      return false;
    }
  }

  reopen();
  if (open) open.position = fstatSync(open.descriptor).size;
  const timer = setInterval(() => {
    const wasReplaced = isReplaced();
    drain();
    if (!wasReplaced) return;
    reopen();
    drain();
  }, POLL_MILLISECONDS).unref();

  return {
    async close() {
      clearInterval(timer);
      if (open) closeSync(open.descriptor);
      open = undefined;
    },
  };
}
