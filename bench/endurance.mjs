// Edits and branch switches under a running MCP server and viewer. usage: node bench/endurance.mjs REPOSITORY [MINUTES]
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { footprintOf, mebibytesIn, processesUsing } from './footprint.mjs';
import { printTable } from './measure.mjs';
import { addFunction, git, givenFolder, scratch, sourceFiles, spread } from './repositories.mjs';
import { ask, createClient, productIn, tearDown } from './test-helpers.mjs';

const PAUSE_MILLISECONDS = 2000;
const STEPS_PER_BRANCH = 15;
const SAMPLES = 10;
/** How many commits each branch is behind the newest. */
const BRANCHES = [0, 5, 20, 60, 150];

const [folder, minutes = 30] = process.argv.slice(2);
const root = scratch();
git(root, 'clone', '-q', givenFolder(folder), '.');
for (const behind of BRANCHES) git(root, 'branch', `behind-${behind}`, `HEAD~${behind}`);

const product = productIn(root);
const home = product.env.CODEATLAS_HOME;
await product.run('index');
const agent = await product.mcp('--toolsets', 'all');
const ui = product.start('ui', '--port', '0');
const [, url, token] = await ui.printed(/Open (http:\/\/[^/]+)\/#key=(\S+)/);
const viewer = createClient({ url, token });

const faults = [];
const samples = [];
const start = Date.now();
let steps = 0;
while (samples.length < SAMPLES) {
  await takeStep(steps++).catch((error) => fault(`Step ${steps}: ${error.message}`));
  await sleep(PAUSE_MILLISECONDS);
  if (Date.now() - start > (minutes * 60_000 * (samples.length + 1)) / SAMPLES) samples.push(sample());
}
printTable(`${steps} steps, ${Math.ceil(steps / STEPS_PER_BRANCH)} of them branch switches`, samples);

await compareWithFreshIndex();
await agent.close();
ui.child.kill('SIGKILL');
await sleep(5000);
for (const pid of processesUsing(home)) fault(`Process ${pid} is left.`);
console.log(`\n${faults.length} faults`);
await tearDown();
process.exitCode = faults.length ? 1 : 0;

async function takeStep(step) {
  if (step % STEPS_PER_BRANCH === 0) {
    git(root, 'clean', '-qfd');
    git(root, 'checkout', '-q', '--force', `behind-${spread(BRANCHES, step / STEPS_PER_BRANCH)}`);
    await ask(agent, 'get_architecture');
    await viewer.call('get_map', {});
  }
  let path = spread(sourceFiles(root), step);
  git(root, 'checkout', '-q', '--', path);
  const name = addFunction(root, path);
  if (step % 5 === 1) renameSync(join(root, path), join(root, (path = path.replace(/\.\w+$/, `_${step}$&`))));

  const answer = await ask(agent, 'who_calls', { function: name });
  if (!answer.includes(`${path}:`)) throw new Error(`The edit of ${path} is not in: ${answer}`);
  await ask(agent, 'query_codebase', { query: path.replace(/\W+/g, ' ') });
  await ask(agent, 'get_impact', { target: path });
  await viewer.call('get_file_summary', { path });
  if (step % 7 === 3) await ask(agent, 'check_alignment');

  if (step % 5 !== 2) return;
  rmSync(join(root, path));
  const later = await ask(agent, 'who_calls', { function: name });
  if (later.includes(`${path}::${name}`)) throw new Error(`The deleted ${path} is in: ${later}`);
}

function sample() {
  const named = (server, pid) => Object.entries(footprintOf(pid)).map(([what, value]) => [`${server} ${what}`, value]);
  return {
    minute: (Date.now() - start) / 60_000,
    ...Object.fromEntries([...named('mcp', agent.transport.pid), ...named('ui', ui.child.pid)]),
    processes: String(processesUsing(home).length),
    'home MiB': mebibytesIn(home),
  };
}

async function compareWithFreshIndex() {
  const fresh = productIn(root);
  await fresh.run('index');
  const [kept, rebuilt] = [await product.output('export'), await fresh.output('export')];
  if (kept !== rebuilt) fault('The graph differs from a fresh index.');

  // The servers answer from what they keep in memory, which an export does not show.
  const newcomer = await fresh.mcp();
  const body = (answer) => answer.slice(answer.indexOf('\n'));
  for (let index = 0; index < 20; index++) {
    const path = spread(sourceFiles(root), index);
    const questions = { get_impact: { target: path }, query_codebase: { query: path.replace(/\W+/g, ' ') } };
    for (const [name, input] of Object.entries(questions)) {
      if (body(await ask(agent, name, input)) !== body(await ask(newcomer, name, input)))
        fault(`${name} for ${path} differs from a fresh server's answer.`);
    }
  }
}

function fault(message) {
  faults.push(message);
  console.error(message);
}
