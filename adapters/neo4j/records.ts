import { RECORDS_FORMAT } from '../../contracts/records.ts';
import type { RecordTable, StoredRecord } from '../storage/records.ts';
import type { Connection } from './connection.ts';
import { digest } from './keys.ts';
import { escaped } from './properties.ts';
import { lock, matchKey, matchUnder } from './schema.ts';

const STORED = 'n {.format, .value}';

/** A record that does not exist has no lock, so writers take that of its kind, for the length of one statement. */
const SWAP = `
  MERGE (kind:RecordKind {key: $kindKey}) ${lock('kind')}
  WITH kind OPTIONAL MATCH (old:Record {key: $key})
  WITH old WHERE coalesce(old.value, '') = $expected`;

export function recordTable(connection: Connection, namespace: string): RecordTable {
  const kindKeyOf = (kind: string): string => namespace + digest(kind);
  return {
    async get(kind, ids) {
      const keys = ids.map((id) => kindKeyOf(kind) + digest(id));
      const cypher = `UNWIND $keys AS key ${matchKey('n', 'Record', 'key')} RETURN [key, ${STORED}]`;
      const found = new Map(await connection.run<[string, StoredRecord]>(cypher, { keys }));
      return keys.map((key) => found.get(key));
    },
    async list(kind, prefix) {
      const cypher = `${matchUnder('n', 'Record', '$kindKey')} AND n.id STARTS WITH $prefix RETURN collect(${STORED})`;
      const parameters = { kindKey: kindKeyOf(kind), prefix: escaped(prefix) };
      return (await connection.run<StoredRecord[]>(cypher, parameters))[0]!;
    },
    async swap(kind, id, expected = '', value) {
      const kindKey = kindKeyOf(kind);
      const change =
        value === undefined
          ? 'DELETE old'
          : `MERGE (n:Record {key: $key}) SET n += $properties, n.format = ${RECORDS_FORMAT}`;
      const parameters = { kindKey, key: kindKey + digest(id), expected, properties: { kind, id: escaped(id), value } };
      return (await connection.run(`${SWAP} ${change} RETURN true`, parameters)).length > 0;
    },
  };
}
