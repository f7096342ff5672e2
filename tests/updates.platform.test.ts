import { test } from 'vitest';
import { openForTest } from '../adapters/neo4j/testing/server.ts';
import { checkUpdates } from './testing/updates.ts';

test('on Neo4j, an updated graph equals a fresh index', async () => checkUpdates(await openForTest(), 50), 180_000);
