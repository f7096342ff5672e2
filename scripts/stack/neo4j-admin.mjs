// Runs neo4j-admin on the Neo4j of `npm run stack`. usage: node scripts/stack/neo4j-admin.mjs database dump ...
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { JAVA_OPTIONS } from './neo4j.mjs';

const home = join(import.meta.dirname, '../../.stack/neo4j');
const { status } = spawnSync('java', [...JAVA_OPTIONS, 'org.neo4j.cli.AdminTool', ...process.argv.slice(2)], {
  env: { ...process.env, NEO4J_HOME: home, NEO4J_CONF: join(home, 'conf') },
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
