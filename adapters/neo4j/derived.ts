import { deflateSync, inflateSync } from 'node:zlib';
import type { DerivedCache } from '../../contracts/store.ts';
import { BULK_TIMEOUT_MS, type Connection } from './connection.ts';
import { digest } from './keys.ts';
import { base64Of } from './properties.ts';
import { matchUnder } from './schema.ts';

export const FORGET_DERIVED = `${matchUnder('n', 'Derived', '$repo')} DELETE n`;

export function derivedCacheOf(connection: Connection, repo: string): DerivedCache {
  return {
    async get(name) {
      const key = repo + digest(name);
      const [packed] = await connection.run<string>('MATCH (n:Derived {key: $key}) RETURN n.packed', { key });
      return packed && inflateSync(Buffer.from(packed, 'base64')).toString();
    },
    async put(name, text) {
      const parameters = { key: repo + digest(name), packed: base64Of(deflateSync(text, { level: 1 })) };
      await connection.run('MERGE (n:Derived {key: $key}) SET n.packed = $packed', parameters, BULK_TIMEOUT_MS);
    },
  };
}
