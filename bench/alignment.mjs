// Replays real commits through check_alignment: node bench/alignment.mjs [--commits N] [--skip N] [--verbose] GIT_FOLDER...
// Each commit, with its own message as the goal, should be aligned. With another commit mixed in, it should drift.
import { spawnSync } from 'node:child_process';
import { basename, dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { percentile } from './measure.mjs';
import { productIn } from './product.mjs';
import { scratch } from './repositories.mjs';

const MOST_FILES = 20;
/** Commits that lie close together are often parts of one piece of work. */
const LEAST_DISTANCE = 10;
const CODE = /\.(?:py|[cm]?[jt]sx?)$/;
const NOT_PRODUCT = /(?:^|[/._-])(?:tests?|spec|docs?|examples?|dist)[/._-]|__tests__/;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    commits: { type: 'string', default: '20' },
    skip: { type: 'string', default: '0' },
    verbose: { type: 'boolean' },
  },
});

const rows = [];
for (const source of positionals) {
  rows.push(await replay(resolve(source)));
  if (values.verbose) console.log(JSON.stringify(rows.at(-1)));
}
console.table(rows);

async function replay(source) {
  const name = basename(source) === 'repo' ? basename(dirname(source)) : basename(source);
  const root = join(scratch(), 'checkout');
  const git = (words, input) => spawnSync('git', words, { cwd: root, input, encoding: 'utf8', maxBuffer: 2 ** 28 });
  spawnSync('git', ['clone', '-q', '--shared', '--no-checkout', source, root]);
  const commits = commitsOf(git).slice(Number(values.skip));
  git(['checkout', '-q', '--force', commits[0].id]);
  const { url, token, close } = await productIn(root).overHttp();
  const times = [];
  const check = async ({ id, message }) => {
    const body = JSON.stringify({ base: `${id}~1`, goal: message.slice(0, 2000), budget: 200_000 });
    const started = performance.now();
    const response = await fetch(`${url}/v1/check_alignment`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body,
    });
    const answer = await response.json();
    // A server answers before a long update has ended.
    if (answer.error?.code === 'not_indexed' || answer.repository?.fresh === false) return check({ id, message });
    if (answer.error) throw new Error(`${name} ${id}: ${answer.error.message}`);
    times.push(performance.now() - started);
    return answer;
  };

  const row = { name, commits: 0, aligned: 0, partial: 0, drift: 0, unverified: 0, mixed: 0, caught: 0, passed: 0 };
  try {
    for (const [index, commit] of commits.slice(0, Number(values.commits)).entries()) {
      git(['checkout', '-q', '--force', commit.id]);
      git(['clean', '-qfd']);
      const alone = await check(commit);
      row.commits++;
      row[alone.verdict]++;
      if (alone.verdict !== 'aligned') report(name, commit, alone, alone.problems);

      // An older commit is taken back, which is as real a change as making it.
      const other = commits.slice(index + LEAST_DISTANCE).find(({ id, paths, isUsed }) => {
        if (isUsed || paths.some((path) => commit.paths.includes(path))) return false;
        return git(['apply', '--reverse'], git(['show', '--format=', id]).stdout).status === 0;
      });
      if (!other) continue;
      other.isUsed = true;
      const mixed = await check(commit);
      const isForeign = ({ path }) => other.paths.includes(path);
      const foreign = mixed.changes.filter(isForeign);
      const isCaught = mixed.problems.some((problem) => problem.kind === 'creep' && isForeign(problem));
      // Comments alone are no change, so there is nothing to catch.
      if (!isCaught && foreign.every(({ change }) => change === 'cosmetic')) continue;
      row.mixed++;
      if (mixed.verdict === 'aligned') row.passed++;
      if (isCaught) row.caught++;
      else report(`${name} MIXED with "${other.message.split('\n')[0]}"`, commit, mixed, foreign);
    }
  } finally {
    await close();
  }
  return { ...row, 'median ms': Math.round(percentile(times, 0.5)) };
}

/** The latest commits that change the product's code, newest first. */
function commitsOf(git) {
  const log = git([
    'log',
    '--no-merges',
    '--no-renames',
    '-n',
    '1500',
    '--name-only',
    '--format=%x01%H%x02%B%x02',
  ]).stdout;
  return log
    .split('\x01')
    .slice(1)
    .map((entry) => entry.split('\x02'))
    .map(([id, message, names]) => ({ id, message: message.trim(), paths: names.split('\n').filter(Boolean) }))
    .filter(
      ({ paths }) => paths.length <= MOST_FILES && paths.some((path) => CODE.test(path) && !NOT_PRODUCT.test(path)),
    );
}

function report(title, { id, message }, { verdict, reasons }, entries) {
  if (!values.verbose) return;
  console.log(`\n${title} ${id.slice(0, 9)} "${message.split('\n')[0]}" ${verdict}: ${reasons.join('; ')}`);
  for (const { kind = '', id: symbol, path, reason } of entries.slice(0, 4))
    console.log(`  ${kind} ${(symbol ?? path).slice(0, 130)}: ${reason}`);
}
