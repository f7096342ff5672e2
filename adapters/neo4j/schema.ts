import { CodeatlasError } from '../../contracts/errors.ts';
import { EDGE_TYPES } from '../../contracts/graph.ts';
import { codeOf, type Run } from './connection.ts';

/** Raise it, with a migration, when what is stored changes. docs/cypher.md describes the schema. */
export const SCHEMA_VERSION = 1;
const OLDEST_SERVER = '5.26';

/** The labels of everything that belongs to a build. Their keys start with the build's id. */
export const BUILD_LABELS = ['Code', 'FileData', 'Source', 'Links'] as const;

/** The relationship types that writers supply. */
export const LINK_TYPES = EDGE_TYPES.filter((type) => type !== 'CONTAINS').join('|');

const KEYED_LABELS = [
  'Schema',
  'Repo',
  'Head',
  'Lease',
  'Build',
  'Facts',
  'Derived',
  'Record',
  'RecordKind',
  ...BUILD_LABELS,
];
const OWN_TOKENS =
  "OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: false}}";

const DEFINITIONS = [
  ...KEYED_LABELS.map((label) => `CONSTRAINT ${label}_key IF NOT EXISTS FOR (n:${label}) REQUIRE n.key IS UNIQUE`),
  'CONSTRAINT Repo_name IF NOT EXISTS FOR (n:Repo) REQUIRE n.nameKey IS UNIQUE',
  'INDEX Code_name IF NOT EXISTS FOR (n:Code) ON (n.build, n.name)',
  'INDEX Code_derived IF NOT EXISTS FOR (n:Code) ON (n.derivedIn)',
  'INDEX Build_repo IF NOT EXISTS FOR (n:Build) ON (n.repo)',
  `FULLTEXT INDEX search_tokens IF NOT EXISTS FOR (n:FileData) ON EACH [n.build, n.tokens] ${OWN_TOKENS}`,
  `FULLTEXT INDEX link_tokens IF NOT EXISTS FOR (n:Links) ON EACH [n.build, n.tokens] ${OWN_TOKENS}`,
];

/** Any number of services may do this at once. The version is written last, so a crash leaves nothing half done. */
export async function ensureSchema(run: Run): Promise<void> {
  const [version] = await run<number>('MATCH (schema:Schema) RETURN schema.version');
  if (version === SCHEMA_VERSION) return;
  if (version !== undefined) {
    const versions = `The Neo4j database has schema version ${version}, and this Codeatlas knows ${SCHEMA_VERSION}`;
    throw new CodeatlasError('unavailable', `${versions}. Upgrade Codeatlas.`);
  }
  await requireRecentServer(run);
  for (const definition of DEFINITIONS) {
    await run(`CREATE ${definition}`).catch((error: unknown) => {
      if (!codeOf(error).endsWith('AlreadyExists')) throw error;
    });
  }
  await run('CALL db.awaitIndexes()');
  await run(`MERGE (schema:Schema {key: 'codeatlas'}) ON CREATE SET schema.version = ${SCHEMA_VERSION}`);
}

/** An older one takes the schema, and then fails the first write with a syntax error. */
async function requireRecentServer(run: Run): Promise<void> {
  const [version] = await run<string>(
    "CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel' RETURN versions[0]",
  );
  if (version && version.localeCompare(OLDEST_SERVER, 'en', { numeric: true }) < 0)
    throw new CodeatlasError('unavailable', `Neo4j ${version} is too old. Codeatlas needs ${OLDEST_SERVER} or later.`);
}

/** Matches the node with this key. With statistics from an emptier database, the planner may scan the label for each row. */
export function matchKey(variable: string, label: string, key: string): string {
  return `MATCH (${variable}:${label} {key: ${key}}) USING INDEX SEEK ${variable}:${label}(key)`;
}

/** Matches the nodes whose key starts with `prefix`. The hint holds the plan even when it is made on an empty database. */
export function matchUnder(variable: string, label: string, prefix: string): string {
  return `MATCH (${variable}:${label}) USING INDEX SEEK ${variable}:${label}(key) WHERE ${variable}.key STARTS WITH ${prefix}`;
}

/** Takes a node's write lock until the transaction ends, and changes nothing. What is read after it is settled. */
export function lock(variable: string): string {
  return `SET ${variable}.locked = true REMOVE ${variable}.locked`;
}
