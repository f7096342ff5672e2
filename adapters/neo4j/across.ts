import type { Generation } from '../../contracts/repository.ts';
import type { Wanted } from '../../contracts/store.ts';
import type { Head } from '../storage/head.ts';
import { unpack } from '../storage/packing.ts';
import type { Connection } from './connection.ts';
import { nodeKey } from './keys.ts';
import { nameProperties, unescaped } from './properties.ts';
import { matchKey, matchUnder } from './schema.ts';

const HEADS = `${matchUnder('repo', 'Repo', '$namespace')} AND repo.repository IS NOT NULL
  MATCH (head:Head {key: repo.key}) WHERE head.state IS NOT NULL`;

/** A repository in the middle of a commit may show neither state whole, so it is named whatever it holds. */
const HOLDERS = `${HEADS}
  WITH repo, head, head.commit AS commit, head.build AS build
  CALL (build) {
    CALL (build) {
      UNWIND $names AS name MATCH (n:Code {build: build, name: name}) USING INDEX SEEK n:Code(build, name) RETURN n
      UNION ALL
      UNWIND $keys AS key ${matchKey('n', 'Code', 'build + key')} RETURN n
    }
    WITH n LIMIT 1 RETURN count(n) AS found
  }
  WITH repo WHERE found > 0 OR head.quietAt <> commit
  RETURN repo.id`;

export async function generationsIn(connection: Connection, namespace: string): Promise<Map<string, Generation>> {
  // One long row crosses much faster than many.
  const cypher = `${HEADS} RETURN collect([repo.id, head.state])`;
  const [rows = []] = await connection.run<[string, string][]>(cypher, { namespace });
  return new Map(rows.map(([id, state]) => [unescaped(id), unpack<Head>(state).generation]));
}

export async function holdersIn(
  connection: Connection,
  namespace: string,
  { names = [], targets = [] }: Wanted,
): Promise<string[]> {
  const parameters = { namespace, names: names.map((name) => nameProperties(name).name), keys: targets.map(nodeKey) };
  return (await connection.run<string>(HOLDERS, parameters)).map(unescaped);
}
