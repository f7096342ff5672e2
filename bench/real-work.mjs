// Replays past bug fixes through MCP, from each bug's description alone. docs/real-work.md has the method.
// node bench/real-work.mjs [--from COMMIT] [--skip N] [--count N] [--keep FOLDER] [--bin FILE] [--verbose] GIT_FOLDER
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { isProduct, pastFixes } from './past-fixes.mjs';
import { scratch } from './repositories.mjs';
import { productIn, tearDown } from './test-helpers.mjs';

const LOOKED_AT = 5;
const LISTED_FILES = 10;
const READ_LINES = 100;
/** What an agent would give ripgrep. A model wrote each from the description, before it saw any answer. */
const PATTERNS = JSON.parse(readFileSync(join(import.meta.dirname, 'real-work.json'), 'utf8'));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    from: { type: 'string', default: 'HEAD' },
    skip: { type: 'string', default: '0' },
    count: { type: 'string', default: '10' },
    keep: { type: 'string' },
    bin: { type: 'string' },
    verbose: { type: 'boolean' },
  },
});
const source = resolve(positionals[0]);
const root = join(resolve(values.keep ?? scratch()), 'replayed');
if (root === source)
  throw new Error('Keep the clone in another folder than the repository: its files are overwritten.');
if (!existsSync(root)) spawnSync('git', ['clone', '-q', '--shared', '--no-checkout', source, root]);

const fixes = [];
for (const fix of pastFixes(source, values.from)) {
  if (fixes.push(fix) === Number(values.skip) + Number(values.count)) break;
}
fixes.splice(0, Number(values.skip));
checkOut(`${fixes[0].commit}^`);
const bin = values.bin && resolve(values.bin);
const client = await productIn(root, { bin, env: { CODEATLAS_HOME: `${root}-home` } }).mcp();
const rows = [];
try {
  for (const fix of fixes) rows.push(await replay(fix));
} finally {
  await tearDown();
}
console.table(rows);

async function replay({ commit, description, right, tests }) {
  checkOut(`${commit}^`);
  const [title] = description.split('\n');
  if (values.verbose) console.log(`\n===== ${commit} ${title}\n${[...right, ...tests].join('\n')}`);

  const spent = { calls: 0, bytes: 0 };
  let hits = hitsIn(await call('query_codebase', { query: description }, spent));
  const isRefused = hits.length === 0;
  if (isRefused) hits = hitsIn(await call('query_codebase', { query: title }, spent));
  const rank = hits.findIndex(({ path }) => right.includes(path)) + 1;
  const read = hits.slice(0, Math.min(rank || LOOKED_AT, LOOKED_AT));
  for (const { id } of read) await call('get_source', { ids: [id] }, spent);
  const finding = { ...spent };
  if (read.length > 0) await call('get_impact', { target: read.at(-1).id }, spent);
  const byTitle = hitsIn(await call('query_codebase', { query: title }));
  const byRipgrep = PATTERNS[commit] && withRipgrep(PATTERNS[commit], right);

  const checking = { calls: 0, bytes: 0 };
  const declared = await call('declare_intent', { goal: description, base: 'HEAD' }, checking);
  run('git', 'restore', '--source', commit, '--worktree', '--', ...right);
  const impact = await call('get_impact', {});
  run('git', 'read-tree', '--reset', '-u', commit);
  const alignment = await call('check_alignment', {}, checking);
  return {
    commit,
    rank,
    refused: isRefused,
    'by title': byTitle.findIndex(({ path }) => right.includes(path)) + 1,
    'find bytes': finding.bytes,
    ...spent,
    'names test': tests.length > 0 ? tests.some((path) => impact.includes(path)) : '',
    verdict: (/^Declared/m.test(declared) && /^[A-Z]+(?=:)/m.exec(alignment)?.[0].toLowerCase()) || 'refused',
    'check bytes': checking.bytes,
    ...byRipgrep,
  };
}

/** A server answers before a long update has ended, so the call is repeated until the graph is fresh. */
async function call(name, input, spent = { calls: 0, bytes: 0 }) {
  const { content } = await client.callTool({ name, arguments: input }, { timeout: 600_000 });
  const { text } = content[0];
  if (/NOT FRESH|not indexed yet|being indexed/i.test(text.split('\n')[0])) {
    await sleep(1000);
    return call(name, input, spent);
  }
  if (values.verbose) console.log(`\n--- ${name} ${JSON.stringify(input).slice(0, 100)}\n${text}`);
  return count(text, spent);
}

function hitsIn(answer) {
  return [...answer.matchAll(/^\d+\. (\S+?):\d+(?:-\d+)? (\w+) ?(.*?)(?: \[.*)?$/gm)].map(([, path, type, name]) => ({
    path,
    id: type === 'File' ? path : `${path}::${name}`,
  }));
}

/** Lists the product's files by matching lines, reads in each until one is right, then lists every file that matches. */
function withRipgrep(pattern, right) {
  const spent = { calls: 0, bytes: 0 };
  const counts = linesOf(run('rg', '--count', '--ignore-case', '--sort=path', '--regexp', pattern, '.'))
    .map((line) => /^\.\/(.*):(\d+)$/.exec(line))
    .filter(([, path]) => isProduct(path))
    .sort((a, b) => b[2] - a[2])
    .slice(0, LISTED_FILES);
  count(counts.map(([line]) => line).join('\n'), spent);
  const rank = counts.findIndex(([, path]) => right.includes(path)) + 1;
  const read = counts.slice(0, Math.min(rank || LOOKED_AT, LOOKED_AT)).map(([, path]) => path);
  for (const path of read) {
    const matches = linesOf(count(run('rg', '--line-number', '--ignore-case', '--regexp', pattern, path), spent));
    const start = Math.max(0, parseInt(matches[matches.length >> 1]) - READ_LINES / 2);
    const lines = readFileSync(join(root, path), 'utf8').split('\n');
    count(lines.slice(start, start + READ_LINES).join('\n'), spent);
  }
  const finding = spent.bytes;
  count(run('rg', '--files-with-matches', '--ignore-case', '--regexp', pattern, '.'), spent);
  return { 'rg rank': rank, 'rg find bytes': finding, 'rg calls': spent.calls, 'rg bytes': spent.bytes };
}

function count(text, spent) {
  spent.calls++;
  spent.bytes += Buffer.byteLength(text);
  return text;
}

function checkOut(revision) {
  run('git', 'checkout', '-q', '--force', '--detach', revision);
  run('git', 'clean', '-qfd');
}

function run(command, ...words) {
  const { stdout, error } = spawnSync(command, words, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (error) throw error;
  return stdout;
}

function linesOf(text) {
  return text.split('\n').filter(Boolean);
}
