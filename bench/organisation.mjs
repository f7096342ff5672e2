// Times the questions that span repositories, on both stores. The repositories are this project's own dependencies:
// real packages of every size, which import each other. usage: npm run bench:organisation -- [--repos 200] [--store sqlite|neo4j]
import { cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { createClient } from '../dist/client.js';
import { startStack } from '../scripts/stack/stack.mjs';
import { milliseconds, percentile, printTable } from './measure.mjs';
import { productIn } from './product.mjs';
import { git, scratch, spread } from './repositories.mjs';

const TARGET_MILLISECONDS = 100;
const CALLS = 150;
const CODE = /\.([cm]?js|ts)$/;
/** Larger packages are bundles, and would take most of the time to index. */
const MOST_BYTES = 1_200_000;

const { values } = parseArgs({ options: { repos: { type: 'string', default: '200' }, store: { type: 'string' } } });
const packages = packagesIn(join(import.meta.dirname, '../node_modules')).slice(0, Number(values.repos));
const roots = packages.map(checkoutOfPackage);
const sizes = packages.map(({ bytes }) => bytes / 1000);
console.log(
  `${packages.length} repositories with ${(sizes.reduce((a, b) => a + b) / 1000).toFixed(1)} MB of code`,
  `(median ${percentile(sizes, 0.5).toFixed(0)} kB, largest ${Math.max(...sizes).toFixed(0)} kB).`,
);

const rows = [];
if (values.store !== 'neo4j') await onSqlite();
if (values.store !== 'sqlite') await onNeo4j();
printTable(`Milliseconds over HTTP, ${CALLS} different questions each, after the server's first call`, rows);
const slow = rows.filter(({ p95 }) => p95 >= TARGET_MILLISECONDS);
console.log(`\n${slow.length === 0 ? 'Every' : 'NOT every'} p95 is under ${TARGET_MILLISECONDS} ms.`);
process.exitCode = slow.length === 0 ? 0 : 1;

async function onSqlite() {
  const product = productIn(roots[0]);
  const client = ({ url, token }) => createClient({ url, token }).call;
  let server = await product.overHttp();
  try {
    for (const path of roots) await client(server)('index_repository', { path });
    const questions = await questionsFrom(client(server));
    // Choosing the questions has filled this server's caches.
    await server.close();
    server = await product.overHttp();
    await measure('SQLite, working trees', client(server), questions);
  } finally {
    await server.close();
  }
}

async function onNeo4j() {
  const stack = await startStack({ parsers: 2, without: ['summarizer', 'sentinel', 'mcp-gateway'] });
  try {
    const api = createClient({ url: stack.queryUrl, token: stack.token });
    const call = (name, input) => api.call(name, input);
    for (const root of roots) await call('add_repo', { url: pathToFileURL(root).href });
    for (let fresh = 0; fresh < roots.length; await sleep(1000)) {
      const failing = await call('list_repos', { state: 'failing' });
      if (failing.page.total > 0) throw new Error(`Indexing fails: ${failing.repositories[0].stale_reason}`);
      fresh = (await call('list_repos', { state: 'fresh', budget: 1000 })).page.total;
    }
    const questions = await questionsFrom(call);
    await stack.processes.query.stop();
    await stack.processes.query.restart();
    await measure('Neo4j, remotes', call, questions);
  } finally {
    await stack.stop();
  }
}

/** Names are drawn by definition and symbols by use, so the common ones come up as often as they occur. */
async function questionsFrom(call) {
  const [names, used, imported] = [[], [], []];
  for (const [index, { name }] of packages.entries()) {
    const answer = await call('find_consumers', { target: `npm:${name}`, budget: 100_000 });
    if (answer.consumers?.length) imported.push(`npm:${name}`);
    for (const { uses } of answer.consumers ?? []) if (uses.line) used.push(uses.target);
    if (index % 5 > 0) continue;
    let cursor;
    do {
      const page = await call('export_graph', { repo: basename(roots[index]), cursor });
      for (const row of page.rows) if (row.id?.includes('::') && /^[a-z]\w{2,}$/i.test(row.name)) names.push(row.name);
      cursor = page.next_cursor;
    } while (cursor);
  }
  const some = (list) => Array.from({ length: CALLS }, (_, index) => spread(list, index));
  const isFound = ({ totals }) => totals.exact > 0;
  const isUsed = ({ totals }) => totals.uses + totals.heuristic > 0;
  return [
    ['search_symbols', 'a defined name', some(names).map((name) => ({ name })), isFound],
    ['search_symbols', 'a misspelt name', some(names).map((name) => ({ name: `${name}qj` })), (each) => !isFound(each)],
    ['find_consumers', 'a used symbol', some(used).map((target) => ({ target })), isUsed],
    ['find_consumers', 'a package', some(imported).map((target) => ({ target })), isUsed],
  ];
}

async function measure(store, call, questions) {
  for (const [operation, about, inputs, isRight] of questions) {
    const times = [];
    for (const input of [inputs[0], ...inputs]) {
      let answer;
      times.push(await milliseconds(async () => (answer = await call(operation, input))));
      if (answer.span.searched !== roots.length || !isRight(answer)) {
        throw new Error(`A wrong answer for ${JSON.stringify(input)}: ${JSON.stringify(answer).slice(0, 500)}`);
      }
    }
    const first = times.shift();
    const [p50, p95, slowest] = [0.5, 0.95, 1].map((share) => percentile(times, share));
    rows.push({ store, operation, about, first, p50, p95, slowest });
  }
}

/** Those that share dependencies with the most others come first, so that a small run has consumers too. */
function packagesIn(modules) {
  const folders = readdirSync(modules).flatMap((name) =>
    name.startsWith('@') ? readdirSync(join(modules, name)).map((inner) => join(name, inner)) : name,
  );
  const all = folders.flatMap((path) => {
    const folder = join(modules, path);
    if (!existsSync(join(folder, 'package.json'))) return [];
    const { name, dependencies = {} } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const files = readdirSync(folder, { recursive: true }).filter(
      (file) => CODE.test(file) && !/node_modules|\.min\./.test(file) && statSync(join(folder, file)).isFile(),
    );
    const bytes = files.reduce((sum, file) => sum + statSync(join(folder, file)).size, 0);
    return bytes > 2000 && bytes < MOST_BYTES ? { name, folder, files, bytes, needs: Object.keys(dependencies) } : [];
  });
  const ties = ({ name, needs }) =>
    all.filter((other) => needs.includes(other.name) || other.needs.includes(name)).length;
  return all.map((each) => ({ ...each, ties: ties(each) })).sort((a, b) => b.ties - a.ties);
}

function checkoutOfPackage({ name, folder, files }) {
  const root = join(scratch(), name.replace('@', '').replace('/', '-'));
  for (const file of ['package.json', ...files]) cpSync(join(folder, file), join(root, file));
  git(root, 'init', '-q', '-b', 'main');
  git(root, 'add', '-A');
  git(root, '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '-qm', `Add ${name}`);
  return root;
}
