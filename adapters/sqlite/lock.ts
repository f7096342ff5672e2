import { truncateSync } from 'node:fs';
import { type Database, openDatabase } from './database.ts';
import { isDamage } from './failures.ts';

/** Waits for its turn. The lock is an open transaction on an empty database, which ends when its process dies. */
export async function withLock<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  const take = (): Promise<Database> =>
    openDatabase(file, (opened) => opened.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE'));
  const lock = await take().catch((error: unknown) => {
    if (!isDamage(error)) throw error;
    truncateSync(file);
    return take();
  });
  try {
    return await work();
  } finally {
    lock.close();
  }
}
