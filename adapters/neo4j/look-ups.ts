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

/** A query that takes longer may be on a dead connection, so the next no longer waits for it. */
const PATIENCE_MS = 250;

/**
 * The small reads that nearly every call makes. A query costs far more than such a read, so those who ask during one
 * query share the next. Nothing is kept: each gets what was stored at a moment after it asked.
 */
export class LookUps {
  /** Resolves when the next query may start. */
  private turn = Promise.resolve();
  private next?: { keys: Record<Kind, Set<string>>; found: Promise<Map<string, unknown>> };

  constructor(private readonly connection: Connection) {}

  async find<Wanted extends Kind>(kind: Wanted, key: string): Promise<Found[Wanted] | undefined> {
    const { keys, found } = (this.next ??= this.plan());
    keys[kind].add(key);
    return (await found).get(kind + key) as Found[Wanted] | undefined;
  }

  private plan(): NonNullable<LookUps['next']> {
    const keys = { quietAt: new Set<string>(), record: new Set<string>(), repositories: new Set<string>() };
    return { keys, found: this.ask(keys) };
  }

  private async ask(keys: Record<Kind, Set<string>>): Promise<Map<string, unknown>> {
    await this.turn;
    // Those who got the last answers often ask again at once.
    await setImmediate();
    this.next = undefined;
    const parameters = Object.fromEntries(Object.entries(keys).map(([kind, own]) => [kind, [...own]]));
    const rows = this.connection.run<[string, unknown]>(ALL, parameters);
    // Its failure is its own: the server may be back for the next.
    this.turn = new Promise((pass) => {
      const timer = setTimeout(pass, PATIENCE_MS);
      const end = (): void => {
        clearTimeout(timer);
        pass();
      };
      rows.then(end, end);
    });
    return new Map(await rows);
  }
}
