import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { batchesOf } from '../../contracts/batches.ts';
import type { ParsedFile } from '../../contracts/parsing.ts';
import type { ParseCache } from '../../contracts/store.ts';
import { BULK_TIMEOUT_MS, type Connection } from './connection.ts';
import { digest } from './keys.ts';
import { base64Of } from './properties.ts';
import { matchKey, matchUnder } from './schema.ts';

const KEYS_PER_QUERY = 500;

/**
 * Keeps the link facts alone, which every update needs. The rest of a parse result is larger still, and would load the
 * one server to save work that any number of parsers can share.
 */
export class Neo4jParseCache implements ParseCache {
  constructor(
    private readonly connection: Connection,
    /** What the keys of this identity's entries start with. */
    private readonly scope: string,
  ) {}

  async get(): Promise<Map<string, ParsedFile>> {
    return new Map();
  }

  async getFacts(keys: readonly string[]): Promise<Map<string, Uint8Array>> {
    const found = new Map<string, Uint8Array>();
    for (const part of batchesOf(keys, KEYS_PER_QUERY)) {
      const rows = await this.connection.run<[number, string | null]>(
        `UNWIND range(0, size($keys) - 1) AS index ${matchKey('n', 'Facts', '$keys[index]')} RETURN [index, n.facts]`,
        { keys: part.map((key) => this.keyOf(key)) },
      );
      for (const [index, facts] of rows)
        if (facts !== null) found.set(part[index]!, inflateRawSync(Buffer.from(facts, 'base64')));
    }
    return found;
  }

  async put(entries: ReadonlyMap<string, ParsedFile>): Promise<void> {
    const rows = [...entries].flatMap(([key, { facts }]) =>
      facts ? [[this.keyOf(key), base64Of(deflateRawSync(facts, { level: 1 }))]] : [],
    );
    if (rows.length === 0) return;
    await this.connection.run(
      'UNWIND $rows AS row MERGE (n:Facts {key: row[0]}) SET n.facts = row[1], n.storedAt = timestamp()',
      { rows },
      BULK_TIMEOUT_MS,
    );
  }

  async prune(keep: ReadonlySet<string>): Promise<void> {
    const stored = await this.connection.run<string>(
      `${matchUnder('n', 'Facts', '$scope')} RETURN n.key ORDER BY n.storedAt DESC`,
      { scope: this.scope },
    );
    if (stored.length <= 2 * keep.size) return;
    const kept = new Set(Array.from(keep, (key) => this.keyOf(key)));
    const dropped = stored.filter((key) => !kept.has(key)).slice(keep.size >> 1);
    for (const keys of batchesOf(dropped, KEYS_PER_QUERY)) {
      await this.connection.run(
        `UNWIND $keys AS key ${matchKey('n', 'Facts', 'key')} DELETE n`,
        { keys },
        BULK_TIMEOUT_MS,
      );
    }
  }

  private keyOf(key: string): string {
    return this.scope + digest(key);
  }
}
