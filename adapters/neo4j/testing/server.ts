import { randomUUID } from 'node:crypto';
import neo4j from 'neo4j-driver';
import { onTestFinished } from 'vitest';
import { type Neo4jOptions, openNeo4jStore } from '../store.ts';

/** The tests' shared server, in a namespace that nothing else uses. */
export function emptyNamespace(): Neo4jOptions {
  const { CODEATLAS_NEO4J_URL, CODEATLAS_NEO4J_USER = 'neo4j', CODEATLAS_NEO4J_PASSWORD } = process.env;
  return {
    url: CODEATLAS_NEO4J_URL!,
    user: CODEATLAS_NEO4J_USER,
    password: CODEATLAS_NEO4J_PASSWORD!,
    namespace: `test ${randomUUID()}`,
  };
}

export async function openForTest(options = emptyNamespace()) {
  const store = await openNeo4jStore(options);
  onTestFinished(() => store.close());
  return store;
}

/** Goes past the store, as Neo4j Browser does. */
export async function cypher(text: string, parameters = {}, { url, user, password } = emptyNamespace()) {
  const driver = neo4j.driver(url, neo4j.auth.basic(user, password), { disableLosslessIntegers: true });
  try {
    const { records, summary } = await driver.executeQuery(text, parameters);
    return { rows: records.map((record) => [...record.values()]), plan: summary.plan };
  } finally {
    await driver.close();
  }
}
