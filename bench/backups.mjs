// Backs up a store with a long audit log, and restores that into an empty one. See docs/backups.md.
// usage: node bench/backups.mjs sqlite|neo4j [PAGES]
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSource } from '../scripts/bundling.mjs';
import { buildConstants } from '../scripts/constants.mjs';
import { startStack } from '../scripts/stack/stack.mjs';
import { printTable, timeAndMemory } from './measure.mjs';
import { scratch } from './repositories.mjs';
import { OPERATIONS, tearDown } from './test-helpers.mjs';

const { AUDIT_HEAD, AUDIT_PAGES, auditSlotOf, openNeo4jStore, openSqliteStore } = await importSource(
  `export * from './contracts/audit.ts';
   export { openNeo4jStore } from './adapters/neo4j/store.ts';
   export { openSqliteStore } from './adapters/sqlite/store.ts';`,
  { define: { ...buildConstants(), 'import.meta.url': JSON.stringify(import.meta.url) } },
);

const BIN = join(import.meta.dirname, '../dist/codeatlas.cjs');
const PAGE_CHARACTERS = 32_000;
const PAGES_IN_A_WRITE = 100;
/** Stands in for the person at a terminal. */
const TYPING = `
  process.stdout.isTTY = true;
  const typed = Object.assign(new (require('node:stream').PassThrough)(), { isTTY: true });
  typed.write('restore\\n');
  Object.defineProperty(process, 'stdin', { value: typed });`;

const INSTALLATIONS = {
  async sqlite() {
    const [home, preload] = [scratch(), join(scratch(), 'typing.cjs')];
    writeFileSync(preload, TYPING);
    const store = await openSqliteStore(home);
    return { store, env: { CODEATLAS_HOME: home, NODE_OPTIONS: `--require ${preload}` }, close: () => store.close() };
  },
  async neo4j() {
    const stack = await startStack({ without: ['summarizer', 'sentinel', 'mcp-gateway'] });
    const { env } = stack;
    const store = await openNeo4jStore({
      url: env.CODEATLAS_NEO4J_URL,
      user: env.CODEATLAS_NEO4J_USER,
      password: env.CODEATLAS_NEO4J_PASSWORD ?? readFileSync(env.CODEATLAS_NEO4J_PASSWORD_FILE, 'utf8').trim(),
      namespace: env.CODEATLAS_NAMESPACE,
    });
    return {
      store,
      env: { CODEATLAS_HOME: scratch(), CODEATLAS_REMOTE: stack.queryUrl, CODEATLAS_TOKEN: stack.token },
      ingest: stack.processes.ingest.pid,
      close: () => store.close().then(stack.stop),
    };
  },
};

const [kind, pages = AUDIT_PAGES] = process.argv.slice(2);
const file = join(scratch(), 'atlas.backup');
const rows = [];
try {
  await step('create', ({ records }) => fill(records));
  await step('restore');
  printTable(`${kind}, a file of ${Math.round(statSync(file).size / 2 ** 20)} MiB`, rows);
} finally {
  await tearDown();
}

async function step(command, prepare) {
  const { store, env, ingest, close } = await INSTALLATIONS[kind]();
  try {
    await prepare?.(store);
    const options = { cwd: scratch(), env: { PATH: process.env.PATH, HOME: scratch(), ...env } };
    const { seconds, mebibytes } = await timeAndMemory(process.execPath, [BIN, 'backup', command, file], options);
    const peak = ingest && /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${ingest}/status`, 'utf8'))[1] / 1024;
    rows.push({
      command,
      seconds,
      'command MiB': mebibytes,
      ...(ingest && { 'ingest MiB': peak }),
      pages: (await store.records.ids('audit_page')).length,
      'records MiB': (await store.records.size([])) / 2 ** 20,
    });
  } finally {
    await close();
  }
}

/** Full pages, of 300 people who ask about 1,000 repositories. */
async function fill(records) {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48_271) % 0x7fffffff) % limit;
  let time = Date.UTC(2026, 0);
  function fullPage(number) {
    const entries = [];
    for (let size = 0; size < PAGE_CHARACTERS; size += JSON.stringify(entries.at(-1)).length) {
      const person = below(300);
      entries.push({
        at: new Date((time += 1 + below(5000))).toISOString(),
        name: `person-${person}`,
        kind: 'agent',
        credential: (person * 2_654_435_761).toString(16),
        operation: OPERATIONS[below(20)].name,
        repositories: [`acme/service-${below(1000)}`],
        outcome: 'ok',
        calls: 1 + below(9),
      });
    }
    return { kind: 'audit_page', id: auditSlotOf(number), after: { number, entries } };
  }
  await records.update('audit_head', AUDIT_HEAD, () => ({ number: Number(pages) }));
  for (let first = 1; first <= pages; first += PAGES_IN_A_WRITE) {
    const length = Math.min(PAGES_IN_A_WRITE, pages - first + 1);
    const batch = Array.from({ length }, (_, index) => fullPage(first + index));
    // A service may have logged a call in one of these slots.
    if (!(await records.replaceAll(batch)))
      for (const { id, after } of batch) await records.update('audit_page', id, () => after);
  }
}
