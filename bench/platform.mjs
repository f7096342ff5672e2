// Measures the platform on real servers. usage: npm run bench:platform -- <git folder> [--kills]
import { createHmac } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { createClient } from '../dist/client.js';
import { importSource } from '../scripts/bundling.mjs';
import { killInMidIndex, VICTIM_NAMES } from '../scripts/stack/faults.mjs';
import { startStack } from '../scripts/stack/stack.mjs';
import { milliseconds, percentile, printTable } from './measure.mjs';
import { bytesIn, usageBetween, usageOf } from './platform-costs.mjs';
import { parseRates } from './platform-parsing.mjs';
import { productIn } from './product.mjs';
import { addFunction, checkoutOf, git, givenFolder, scratch, sourceFiles, spread } from './repositories.mjs';

const PUSHES = 11;
/** Each is named by the progress event that ends it. Neo4j writes all along, so `commit` is only what is left. */
const STAGES = { scan: 'queue and fetch', link: 'parse, write files', write: 'link, write edges', done: 'commit' };

const { values, positionals } = parseArgs({ options: { kills: { type: 'boolean' } }, allowPositionals: true });
if (positionals.length !== 1 || !existsSync(givenFolder(positionals[0]))) {
  console.error('usage: npm run bench:platform -- <git folder> [--kills]');
  process.exit(2);
}
const { connectNatsBus, startGitServer } = await importSource(
  `export { connectNatsBus } from './adapters/nats/bus.ts';
   export { startGitServer } from './adapters/git/testing/server.ts';`,
);

const root = checkoutOf(givenFolder(positionals[0]));
// An export holds the repository's name, which locally is that of its folder.
const repo = basename(root);
const files = sourceFiles(root);
const lines = files.reduce((sum, path) => sum + readFileSync(join(root, path), 'utf8').split('\n').length - 1, 0);
const local = productIn(root);
const host = await startGitServer();
const stack = await startStack({
  ownServers: true,
  directory: scratch(),
  without: ['summarizer', 'sentinel', 'mcp-gateway'],
});
const api = createClient({ url: stack.queryUrl, token: stack.token });
const bus = await connectNatsBus(stack.nats);
try {
  console.log(`${files.length} source files, ${lines} lines. A column named after a part holds its processor seconds.`);
  printTable('Cold index, on servers that have just started', await coldIndex(repo));
  await requireLocalExport();
  console.log('\nThe export equals the local one.');
  printTable('Cold index of a second copy, which shares no cache', await coldIndex(`${repo}-copy`));
  await pushes();
  await requireLocalExport();
  await storage();
  const { megabytes, rows } = await parseRates(stack, bus, root);
  printTable(`Parsing a pre-filled queue of ${megabytes.toFixed(0)} MB`, rows);
  if (values.kills) printTable('kill -9 in mid-index, and an immediate restart', await kills());
} finally {
  await bus.close();
  await Promise.all([stack.stop(), host.close()]);
}

async function coldIndex(name) {
  const url = host.push(root, name);
  const marks = {};
  const subscription = await bus.subscribe('progress', ({ phase }) => (marks[phase] ??= usageOf(stack)));
  const start = usageOf(stack);
  const { ended } = await untilIndexed(async () => (await api.call('add_repo', { url })).job);
  marks.done = usageOf(stack);
  await ended;
  await subscription.close();
  const ends = Object.keys(STAGES).map((phase) => marks[phase]);
  return [
    ...Object.values(STAGES).map((stage, index) => ({ stage, ...usageBetween(ends[index - 1] ?? start, ends[index]) })),
    { stage: 'all', ...usageBetween(start, marks.done) },
    { stage: 'all, per million lines', ...usageBetween(start, marks.done, lines / 1e6) },
  ];
}

async function pushes() {
  const times = [];
  const before = usageOf(stack);
  for (let round = 0; round < PUSHES; round++) {
    const { name, url } = pushOneEdit(spread(files, round));
    let ended;
    const untilAnswered = async () => {
      ({ ended } = await untilIndexed(() => sendWebhook(url)));
      const { hits } = await api.call('query_codebase', { query: name, top_k: 1, repo });
      if (!hits[0]?.id.endsWith(name)) throw new Error(`The push is indexed, and the graph lacks ${name}.`);
    };
    times.push((await milliseconds(untilAnswered)) / 1000);
    await ended;
  }
  const { 'wall s': _wall, bench: _bench, ...costs } = usageBetween(before, usageOf(stack), PUSHES);
  const row = { 'first s': times[0], 'median s': percentile(times, 0.5), 'slowest s': Math.max(...times), ...costs };
  printTable(`One-file push, from its signed webhook to the answer (${PUSHES} pushes)`, [row]);
}

async function storage() {
  // Only a stop puts everything into the store's files.
  await stack.neo4j.stop();
  const folders = { 'Neo4j store': 'neo4j/data/databases/neo4j', 'git mirrors': 'ingest/mirrors' };
  const rows = Object.entries(folders).map(([what, folder]) => {
    const bytes = bytesIn(join(stack.directory, folder)) / 2;
    return { what, 'MB a copy': bytes / 1e6, 'bytes a line': bytes / lines };
  });
  printTable('Stored', rows);
  await stack.neo4j.restart();
}

async function kills() {
  const rows = [];
  for (const victim of VICTIM_NAMES) {
    pushOneEdit(spread(files, PUSHES + rows.length));
    const { part, started } = await killInMidIndex(stack, victim, () => api.call('reindex_repo', { repo }));
    const killedAt = performance.now();
    await part.restart();
    const { attempts } = await finished(started.job);
    const seconds = (performance.now() - killedAt) / 1000;
    await requireLocalExport();
    if ((await api.call('list_dead_letters', {})).page.total) throw new Error(`Killing ${victim} left a dead letter.`);
    rows.push({ victim, 'kill to done s': seconds, attempts: `${attempts}`, graph: 'equals the local one' });
  }
  return rows;
}

function pushOneEdit(path) {
  const name = addFunction(root, path);
  git(root, '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '-qam', 'Edit');
  return { name, url: host.push(root, repo) };
}

async function sendWebhook(url) {
  const body = JSON.stringify({ ref: 'refs/heads/main', repository: { clone_url: url } });
  const signature = `sha256=${createHmac('sha256', stack.webhookSecret).update(body).digest('hex')}`;
  const headers = { 'x-github-event': 'push', 'x-hub-signature-256': signature };
  const response = await fetch(`${stack.webhookUrl}/github`, { method: 'POST', headers, body });
  const answer = await response.json();
  if (response.status !== 202) throw new Error(`The webhook started no job: ${JSON.stringify(answer)}`);
  return { id: answer.jobs[0] };
}

/** Listens for the new graph, because asking often enough to time it would load what is measured. */
async function untilIndexed(startJob) {
  let announce;
  const indexed = new Promise((resolve) => (announce = resolve));
  const subscription = await bus.subscribe('indexed', announce);
  const ended = finished(await startJob());
  await Promise.race([indexed, ended]);
  await subscription.close();
  return { ended };
}

async function finished({ id }) {
  for (;;) {
    await sleep(1000);
    const answer = await api.call('get_job', { id }).catch((error) => {
      if (error.code !== 'unavailable') throw error;
    });
    if (answer?.job.state === 'done') return answer.job;
    if (answer?.job.ended_at) throw new Error(`Job ${id} failed: ${answer.job.error}`);
  }
}

async function requireLocalExport() {
  const remote = ['--remote', stack.queryUrl, '--token-file', stack.env.CODEATLAS_TOKEN_FILE, '--repo', repo];
  const [there, here] = [await local.cli('export', ...remote), await local.cli('export')];
  if (there === here) return;
  const [thereLines, hereLines] = [there.split('\n'), here.split('\n')];
  const at = thereLines.findIndex((line, index) => line !== hereLines[index]);
  throw new Error(`The export of ${repo} differs at line ${at + 1}:\n${thereLines[at]}\nLocally:\n${hereLines[at]}`);
}
