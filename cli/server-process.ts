import { setTimeout } from 'node:timers/promises';
import type { Session } from '../contracts/operation.ts';

const GRACE_MILLISECONDS = 2000;
const LONGEST_INTERVAL = 2 ** 31 - 1;

/** Keeps the process alive until a signal comes or `ended` settles, then closes and exits with status 0. */
export async function runUntilStopped(close: () => Promise<void>, ended?: Promise<unknown>): Promise<never> {
  setInterval(() => {}, LONGEST_INTERVAL);
  await new Promise((resolve, reject) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, resolve);
    ended?.then(resolve, reject);
  });
  // An unfinished update is never visible, so a long one need not be waited for.
  await Promise.race([close(), setTimeout(GRACE_MILLISECONDS)]);
  process.exit(0);
}

/** The session of a server's callers. Many clients give up after 30 seconds, so they get an answer before that. */
export function sessionIn(folder: string): Session {
  return { folder, patienceMilliseconds: 25_000 };
}
