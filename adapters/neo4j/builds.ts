import { BULK_TIMEOUT_MS, type Connection } from './connection.ts';
import type { Lease } from './lease.ts';
import { BUILD_LABELS, lock, matchKey, matchUnder } from './schema.ts';

/** How many nodes one transaction copies or deletes. A payload is as large as a file. */
const pageOf = (label: string): number => (label === 'Code' ? 2000 : 100);

/** Copies a build into a hidden one, inside the server. */
export async function copyBuild(lease: Lease, source: string, build: string): Promise<void> {
  const twin = (variable: string): string => `$build + substring(${variable}.key, size($source))`;
  const copyNode = `
    CREATE (copy:$(labels(n)))
    SET copy = n {.*, key: ${twin('n')}, build: replace(n.build, $source, $build), derivedIn: replace(n.derivedIn, $source, $build)}`;
  const copyEdges = `
    MATCH (n)-[edge]->(target)
    ${matchKey('a', 'Code', twin('n'))} ${matchKey('b', 'Code', twin('target'))}
    CREATE (a)-[copy:$(type(edge))]->(b) SET copy = properties(edge)`;

  for (const [label, copy] of [
    ...BUILD_LABELS.map((each) => [each, copyNode] as const),
    ['Code', copyEdges] as const,
  ]) {
    // A tilde sorts after every character of a key.
    const cypher = `
      MATCH (n:${label}) USING INDEX SEEK n:${label}(key) WHERE n.key > $after AND n.key < $source + '~'
      WITH n ORDER BY n.key LIMIT ${pageOf(label)}
      CALL (n) { ${copy} }
      RETURN max(n.key)`;
    for (let after: string | null | undefined = source; after;) {
      const parameters: Record<string, string> = { source, build, after };
      [after] = await lease.fenced((run) => run<string | null>(cypher, parameters));
    }
  }
}

/** Deletes the builds that are marked with `abandoned`. Several processes may do so at once. */
export async function sweepBuilds(connection: Connection, abandoned: string): Promise<void> {
  const builds = await connection.run<string>('MATCH (build:Build {repo: $abandoned}) RETURN build.key', { abandoned });
  for (const build of builds) {
    for (const label of BUILD_LABELS) {
      const cypher = `
        MERGE (sweeping:Lease {key: $abandoned}) ${lock('sweeping')}
        WITH sweeping ${matchUnder('n', label, '$build')}
        WITH n LIMIT ${pageOf(label)} DETACH DELETE n RETURN count(*)`;
      for (let deleted = 1; deleted > 0;) {
        [deleted = 0] = await connection.run<number>(cypher, { build, abandoned }, BULK_TIMEOUT_MS);
      }
    }
    await connection.run('MATCH (build:Build {key: $build}) DELETE build', { build });
  }
}
