import { setTimeout } from 'node:timers/promises';
import type { Session } from '../contracts/operation.ts';

/** An unfinished update is never visible, so a long one need not be waited for. */
const GRACE_MILLISECONDS = 1000;
const LONGEST_INTERVAL = 2 ** 31 - 1;

/** Keeps the process alive until a signal comes or `work` stops it, then closes and exits. */
export async function runUntilStopped(
  close: () => Promise<void>,
  work: (stop: () => void) => Promise<void>,
  graceMilliseconds = GRACE_MILLISECONDS,
): Promise<never> {
  const keepAlive = setInterval(() => {}, LONGEST_INTERVAL);
  try {
    await new Promise<void>((stop, fail) => {
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => stop());
      work(stop).catch(fail);
    });
  } finally {
    await Promise.race([close(), setTimeout(graceMilliseconds, undefined, { ref: false })]);
    clearInterval(keepAlive);
  }
  process.exit(0);
}

/** The session of a server's callers. Many clients give up after 30 seconds, so they get an answer before that. */
export function sessionIn(folder: string | undefined): Session {
  return { folder, patienceMilliseconds: 25_000 };
}
