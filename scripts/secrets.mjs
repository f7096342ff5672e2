// Generates the secrets of a deployment, and keeps those that exist. usage: node scripts/secrets.mjs [folder]
import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const GENERATED = ['token', 'webhook-secret', 'nats-password', 'neo4j-password', 'grafana-password'];

const folder = process.argv[2] ?? join(import.meta.dirname, '../secrets');
// The folder keeps other users out. Each file is mounted alone, and must be readable by its container's user.
mkdirSync(folder, { recursive: true });
chmodSync(folder, 0o700);

for (const name of GENERATED) if (!read(name)) write(name, randomBytes(32).toString('hex'));
if (!read('git-credentials')) write('git-credentials', '# One line for each code host: URL-PREFIX [USER] TOKEN\n');
// A secret's file may not be empty.
for (const name of ['model-api-key', 'embedding-api-key']) if (!read(name)) write(name, 'none\n');
// The servers want their passwords in forms of their own.
write('neo4j-auth', `neo4j/${read('neo4j-password')}`);
write('nats-auth.conf', `authorization { user: codeatlas, password: ${JSON.stringify(read('nats-password'))} }\n`);
console.log(`The secrets are in ${folder}.`);

function read(name) {
  return existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8').trim() : '';
}

function write(name, text) {
  writeFileSync(join(folder, name), text);
  chmodSync(join(folder, name), 0o644);
}
