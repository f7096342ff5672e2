import { setImmediate } from 'node:timers/promises';
import type { StoredRecord } from '../storage/records.ts';
import type { Connection } from './connection.ts';
import { matchKey, matchUnder } from './schema.ts';

interface Found {
  /** By a repository's key: the commit after which nothing has begun to commit. */
  quietAt: string;
  record: StoredRecord;
  /** By namespace: the packed repositories, in the order of their names. */
  repositories: string[];
}

type Kind = keyof Found;

/** Each finds the `value` of a `key`. */
const FINDERS: Record<Kind, string> = {
  quietAt: `${matchKey('n', 'Head', 'key')} WITH key, n.quietAt AS value`,
  record: `${matchKey('n', 'Record', 'key')} WITH key, n {.format, .value} AS value`,
  repositories: `${matchUnder('n', 'Repo', 'key')} AND n.repository IS NOT NULL
    WITH key, n ORDER BY n.name WITH key, collect(n.repository) AS value`,
};

const ALL = Object.entries(FINDERS)
  .map(([kind, finder]) => `UNWIND $${kind} AS key ${finder} RETURN ['${kind}' + key, value] AS row`)
  .join(' UNION ALL ');

/**
 * The small reads that nearly every call makes. A query costs far more than such a read, so those who ask during one
 * query share the next. Nothing is kept: each gets what was stored at a moment after it asked.
 */
export class LookUps {
  private last: Promise<unknown> = Promise.resolve();
  private next?: { keys: Record<Kind, string[]>; found: Promise<Map<string, unknown>> };

  constructor(private readonly connection: Connection) {}

  async find<Wanted extends Kind>(kind: Wanted, key: string): Promise<Found[Wanted] | undefined> {
    const { keys, found } = (this.next ??= this.plan());
    if (!keys[kind].includes(key)) keys[kind].push(key);
    return (await found).get(kind + key) as Found[Wanted] | undefined;
  }

  private plan(): NonNullable<LookUps['next']> {
    const keys = { quietAt: [], record: [], repositories: [] };
    const found = this.last
      // Those who got the last answers often ask again at once.
      .then(() => setImmediate())
      .finally(() => (this.next = undefined))
      .then(async () => new Map(await this.connection.run<[string, unknown]>(ALL, keys)));
    this.last = found;
    // A failure reaches those who are already waiting, and nobody after them.
    found.catch(() => {
      if (this.last === found) this.last = Promise.resolve();
    });
    return { keys, found };
  }
}
