// Measures how processor time grows from a usual size to ten times it, for each kind of input. See docs/limits.md.
// usage: node bench/growth.mjs [PATTERN]
import { basename } from 'node:path';
import { codeCases } from './growth/code.mjs';
import { documentCases } from './growth/documents.mjs';
import { familyMilliseconds, printTable, processorMilliseconds } from './measure.mjs';
import { productIn } from './product.mjs';
import { folderWith, repositoryWith, tearDown, writeFiles } from './test-helpers.mjs';

const FACTOR = 10;
/** A step that takes longer is given up, so that one fault does not hide the others. */
const MOST_SECONDS = 15;

const wanted = new RegExp(process.argv[2] ?? '', 'i');
const cases = Object.entries({ ...codeCases(), ...documentCases() }).filter(([label]) => wanted.test(label));
const product = productIn(folderWith({ 'README.md': '# Growth\n' }));
const rows = [];
let server;
let count = 0;
try {
  for (const [label, { usual, make }] of cases) {
    try {
      // The first run loads and warms the code, which would make the usual size look dear and the growth small.
      await costsOf(make(Math.ceil(usual / FACTOR)));
      const [small, large] = [await costsOf(make(usual)), await costsOf(make(usual * FACTOR))];
      const [before, after] = [small, large].map((costs) => Object.values(costs).reduce((sum, each) => sum + each));
      rows.push({
        input: label,
        usual: String(usual),
        'CPU s': before,
        'at ten times': after,
        ratio: after / before,
      });
      const steps = Object.keys(large).map((step) => `${step} ${small[step].toFixed(2)} → ${large[step].toFixed(2)}`);
      console.error(`${label}: ${steps.join(', ')}`);
    } catch (error) {
      console.error(`${label}: FAILED: ${error.message.slice(0, 300)}`);
      process.exitCode = 1;
    }
  }
} finally {
  await tearDown();
}
if (rows.length) printTable('Growth', rows);

/** Indexes `files`, writes `edits` over them, and takes each step: an operation with its input, or a command's words. */
async function costsOf({ files, edits, hasHistory = Boolean(edits), steps = [] }) {
  server ??= await product.overHttp();
  const root = (hasHistory ? repositoryWith : folderWith)(files, `case${count++}`);
  const repo = basename(root);
  const costs = {};
  const call = async (name, input) => {
    const answer = await server.call({ name }, input);
    if (answer.miss) throw new Error(`${name} missed: ${JSON.stringify(answer.miss)}`);
  };
  const measure = async (name, work) => (costs[name] = (costs[name] ?? 0) + (await cost(name, work)) / 1000);
  await measure('index', () => call('index_repository', { path: root }));
  if (edits) writeFiles(root, edits);
  for (const [name, ...given] of steps) {
    if (typeof given[0] === 'string') await measure(name, () => product.within(root).cli(name, ...given));
    else await measure(name, () => call(name, { repo, ...given[0] }));
  }
  await call('remove_repo', { repo });
  return costs;
}

async function cost(name, work) {
  const [pid] = server.pids;
  const spent = () => familyMilliseconds(pid) + processorMilliseconds(process.pid);
  const start = spent();
  const guard = setInterval(() => {
    if (spent() - start < MOST_SECONDS * 1000 || !server) return;
    server = undefined;
    process.kill(pid, 'SIGKILL');
  }, 500);
  try {
    await work();
    return spent() - start;
  } catch (error) {
    throw server ? error : new Error(`${name} took more than ${MOST_SECONDS} CPU seconds`);
  } finally {
    clearInterval(guard);
  }
}
