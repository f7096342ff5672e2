import { truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Database, openDatabase } from './database.ts';
import { isDamage } from './failures.ts';
import { makeFolder } from './places.ts';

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

/** The lock under which a database gets made or replaced. */
export function withLockOf<Result>(database: string, work: () => Promise<Result>): Promise<Result> {
  makeFolder(dirname(database), 0);
  return withLock(`${database}.lock`, work);
}

/**
 * Runs work that met a damaged database again, on a connection of its own. Several processes meet the same damage, so
 * each looks again in its turn, and none throws away what another has just made.
 */
export function mending<Result>(
  file: string,
  parts: { open(): Promise<Database>; replace(): unknown },
  work: (database: Database) => Promise<Result>,
): Promise<Result> {
  const attempt = async (): Promise<Result> => {
    const database = await parts.open();
    return work(database).finally(() => database.close());
  };
  return withLockOf(file, () =>
    attempt().catch(async (error: unknown) => {
      if (!isDamage(error)) throw error;
      await parts.replace();
      return attempt();
    }),
  );
}
