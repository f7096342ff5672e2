import { batchesOf } from '../../contracts/batches.ts';
import { type RawRecord, RECORDS_FORMAT } from '../../contracts/records.ts';
import { groupBy } from '../../contracts/group-by.ts';
import type { RecordTable, StoredRecord } from '../storage/records.ts';
import { BULK_TIMEOUT_MS, type Connection, type Run } from './connection.ts';
import { digest } from './keys.ts';
import type { LookUps } from './look-ups.ts';
import { escaped, unescaped } from './properties.ts';
import { lock, matchKey, matchUnder } from './schema.ts';

const STORED = 'n {.format, .value}';
const RAW = 'n {.kind, .id, .format, .value}';
const RECORDS_IN_A_STATEMENT = 1000;

/** A kind counts its writes, and each record has the count at its last one, which tells a snapshot what it missed. */
const COUNT = 'SET kind.serial = coalesce(kind.serial, 0) + 1';

/** A record that does not exist has no lock, so writers take that of its kind, for the length of one statement. */
const SWAP = `
  MERGE (kind:RecordKind {key: $kindKey}) ${lock('kind')} ${COUNT}
  WITH kind OPTIONAL MATCH (old:Record {key: $key})
  WITH kind, old WHERE coalesce(old.value, '') = $expected`;
const PUT = `n.format = ${RECORDS_FORMAT}, n.serial = kind.serial`;

const LOCK_KINDS = `UNWIND $kindKeys AS key MERGE (kind:RecordKind {key: key}) ${lock('kind')}`;
const COUNT_UNEXPECTED = `
  UNWIND $rows AS row OPTIONAL ${matchKey('n', 'Record', 'row.key')}
  WITH row, n WHERE coalesce(n.value, '') <> row.expected RETURN count(row)`;
const PUT_ROWS = `
  MATCH (kind:RecordKind {key: $kindKey}) ${COUNT}
  WITH kind UNWIND $rows AS row
  MERGE (n:Record {key: row.key}) SET n += row.properties, ${PUT}`;

const SIZE = `${matchUnder('n', 'Record', '$namespace')} AND NOT n.kind IN $without RETURN sum(size(n.value))`;
const SERIALS = `${matchUnder('n', 'RecordKind', '$namespace')} RETURN [n.key, coalesce(n.serial, 0)]`;
const PAGE = `
  MATCH (n:Record) USING INDEX SEEK n:Record(key) WHERE n.key > $after AND n.key < $end
  WITH n ORDER BY n.key LIMIT ${RECORDS_IN_A_STATEMENT}`;
const WRITTEN_SINCE = `
  ${matchUnder('n', 'Record', '$kindKey')} RETURN [n.key, CASE WHEN n.serial > $serial THEN ${RAW} END]`;

export function recordTable(connection: Connection, lookUps: LookUps, namespace: string): RecordTable {
  const kindKeyOf = (kind: string): string => namespace + digest(kind);
  return {
    async get(kind, ids) {
      const keys = ids.map((id) => kindKeyOf(kind) + digest(id));
      // Many at once may be large, and would hold up the others' look-ups.
      if (keys.length === 1) return [await lookUps.find('record', keys[0]!)];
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
      const change = value === undefined ? 'DELETE old' : `MERGE (n:Record {key: $key}) SET n += $properties, ${PUT}`;
      const parameters = { kindKey, key: kindKey + digest(id), expected, properties: { kind, id: escaped(id), value } };
      return (await connection.run(`${SWAP} ${change} RETURN true`, parameters)).length > 0;
    },
    swapAll(swaps) {
      const batches = [...groupBy(swaps, ({ kind }) => kindKeyOf(kind))].flatMap(([kindKey, own]) =>
        batchesOf(own, RECORDS_IN_A_STATEMENT).map((batch) => ({
          kindKey,
          rows: batch.map(({ kind, id, expected = '', value }) => ({
            key: kindKey + digest(id),
            expected,
            properties: { kind, id: escaped(id), value },
          })),
        })),
      );
      return connection.transaction(async (run) => {
        await run(LOCK_KINDS, { kindKeys: batches.map(({ kindKey }) => kindKey).sort() });
        for (const batch of batches) {
          const rows = batch.rows.map(({ key, expected }) => ({ key, expected }));
          if ((await run<number>(COUNT_UNEXPECTED, { rows }))[0]! > 0) return false;
        }
        for (const batch of batches) await run(PUT_ROWS, batch);
        return true;
      });
    },
    ids: async (kind) => [...(await allOfKind<string>(connection, kindKeyOf(kind), 'n.id')).values()].map(unescaped),
    size: async (without) => (await connection.run<number>(SIZE, { namespace, without }, BULK_TIMEOUT_MS))[0]!,
    snapshot: (without) => snapshotOf(connection, namespace, without.map(kindKeyOf)),
  };
}

/**
 * Neo4j has no snapshots. So all is read while writers go on, and then they are held up for as long as it takes to read
 * what they have changed.
 */
async function snapshotOf(connection: Connection, namespace: string, without: string[]): Promise<RawRecord[]> {
  const serialsBy = async (run: Run): Promise<Map<string, number>> =>
    new Map((await run<[string, number]>(SERIALS, { namespace })).filter(([key]) => !without.includes(key)));
  const before = await serialsBy((cypher, parameters) => connection.run(cypher, parameters));
  const kinds = new Map<string, Map<string, RawRecord>>();
  for (const kindKey of before.keys()) kinds.set(kindKey, await allOfKind(connection, kindKey, RAW));

  await connection.transaction(async (run) => {
    let now = await serialsBy(run);
    // A kind may get its first record while the others are being locked.
    for (let locked = 0; locked < now.size; now = await serialsBy(run)) {
      await run(LOCK_KINDS, { kindKeys: [...now.keys()].sort() });
      locked = now.size;
    }
    for (const [kindKey, latest] of now) {
      const serial = before.get(kindKey) ?? -1;
      if (latest === serial) continue;
      const rows = await run<[string, RawRecord | null]>(WRITTEN_SINCE, { kindKey, serial });
      kinds.set(kindKey, new Map(rows.map(([key, written]) => [key, written ?? kinds.get(kindKey)!.get(key)!])));
    }
  });
  return [...kinds.values()].flatMap((records) =>
    [...records.values()].map((record) => ({ ...record, id: unescaped(record.id) })),
  );
}

/** By key, what `expression` gives for each record `n`. */
async function allOfKind<Row>(connection: Connection, kindKey: string, expression: string): Promise<Map<string, Row>> {
  const cypher = `${PAGE} RETURN [n.key, ${expression}]`;
  const records = new Map<string, Row>();
  for (let after = kindKey; ;) {
    // No digest has a character that sorts after `~`.
    const page = await connection.run<[string, Row]>(cypher, { after, end: `${kindKey}~` }, BULK_TIMEOUT_MS);
    for (const [key, record] of page) records.set(key, record);
    if (page.length < RECORDS_IN_A_STATEMENT) return records;
    after = page.at(-1)![0];
  }
}
