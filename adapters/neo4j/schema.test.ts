import { expect, test } from 'vitest';
import { ensureSchema } from './schema.ts';

test.each([
  ['4.4.40', false],
  ['5.9.0', false],
  ['5.26.30', true],
  ['5.27-aura', true],
  ['2025.01.0', true],
])('Neo4j %s gets a schema: %s', async (version, isAccepted) => {
  const statements: string[] = [];
  const run = async (cypher: string) => (statements.push(cypher), cypher.includes('dbms.components') ? [version] : []);
  const outcome = await ensureSchema(run as never).catch((error) => error.message);
  expect(outcome).toBe(isAccepted ? undefined : `Neo4j ${version} is too old. Codeatlas needs 5.26 or later.`);
  expect(statements.some((cypher) => cypher.startsWith('CREATE'))).toBe(isAccepted);
});
