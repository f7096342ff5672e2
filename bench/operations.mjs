// Times every operation through every interface, worst first. See bench/README.md.
// usage: npm run bench -- [FOLDER ...] [--only NAME,...] [--through cli,http,mcp] [--store sqlite,neo4j] [--rounds N]
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { casesIn } from './inputs.mjs';
import { generatedDump } from './inputs/dependencies.mjs';
import { milliseconds, percentile, printTable } from './measure.mjs';
import { platformProductIn } from './platform-product.mjs';
import { editUntilVisible, productIn } from './product.mjs';
import { addFunction, givenFolder, sampleFolder, sourceFiles, spread } from './repositories.mjs';
import { isTool, onTerminal, OPERATIONS, startEmbeddingServer, startModelServer, tearDown } from './test-helpers.mjs';
import { timesOf } from './timing.mjs';
import { plantedCopyOf, worldOf } from './world.mjs';

const INTERFACES = { cli: 'overCli', http: 'overHttp', mcp: 'overMcp' };
const STORES = {
  sqlite: (root) => productIn(root),
  neo4j: (root) => platformProductIn(root, { ...VARIABLES.model, ...VARIABLES.dump }),
};
const STARTS = 5;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string' },
    through: { type: 'string' },
    store: { type: 'string' },
    rounds: { type: 'string', default: '2' },
  },
});
const names = chosen(
  'only',
  OPERATIONS.map(({ name }) => name),
);
const interfaces = chosen('through', Object.keys(INTERFACES));
const stores = chosen('store', Object.keys(STORES));
const rounds = Number(values.rounds);
if (!Number.isInteger(rounds) || rounds < 1) refuse('--rounds takes a whole number from 1.');

const [rows, lives, failures, untimed] = [[], [], [], new Map()];
const [model, embedding] = [await startModelServer(), await startEmbeddingServer()];
const VARIABLES = { model: { ...model.env(), ...embedding.env }, dump: generatedDump(), terminal: onTerminal() };
try {
  for (const folder of positionals.length ? positionals.map(givenFolder) : ['small', 'large'].map(sampleFolder)) {
    for (const store of stores) {
      const product = await STORES[store](plantedCopyOf(folder));
      await measure(product, store).finally(product.close);
    }
  }
} finally {
  await Promise.all([model.close(), embedding.close(), tearDown()]);
}

if (rows.length)
  printTable(
    'Operations in milliseconds, worst first',
    rows.toSorted((a, b) => b.median - a.median),
  );
printTable('Indexing and starting', lives);
if (untimed.size)
  printTable(
    'Not timed',
    [...untimed].map(([what, reason]) => ({ what, reason })),
  );
if (failures.length) printTable('FAILED', failures);
process.exitCode = failures.length ? 1 : 0;

async function measure(product, store) {
  const repository = basename(product.root);
  const { seconds, mebibytes } = await product.coldIndex();
  const world = await worldOf(product);
  const life = values.only || store !== 'sqlite' ? {} : await lifeOf(product, world);
  lives.push({ repository, store, 'cold index s': seconds, 'peak MiB': mebibytes, ...life });

  const cases = casesIn(world, OPERATIONS).filter(({ operation }) => names.includes(operation.name));
  for (const through of interfaces) {
    const connections = new Map();
    for (const each of cases) {
      if (through === 'mcp' && !isTool(each.operation)) continue;
      const without = [through, store].find((name) => each.untimedThrough?.[name]);
      const reason = each.untimedThrough?.[without];
      if (reason) {
        untimed.set(`${each.label} through ${without}`, reason);
        continue;
      }
      const where = { operation: each.label, through, store, repository };
      const needs = each.needs === 'terminal' && through !== 'cli' ? undefined : each.needs;
      if (!connections.has(needs)) connections.set(needs, await product.with(VARIABLES[needs])[INTERFACES[through]]());
      try {
        rows.push({
          ...(await timesOf(each, connections.get(needs), { through, rounds, settle: world.settle })),
          ...where,
        });
        const { median, CPU, 'first CPU': first } = rows.at(-1);
        console.error(
          `${repository} ${store} ${through} ${each.label}: ${median.toFixed(1)} ms, CPU ${CPU.toFixed(0)}, first ${first}`,
        );
      } catch (error) {
        failures.push({ ...where, cause: error.message.replace(/\s+/g, ' ').slice(0, 300) });
        console.error(`${repository} ${store} ${through} ${each.label}: FAILED: ${failures.at(-1).cause}`);
      }
    }
    for (const { close } of connections.values()) await close();
  }
  await world.close();
}

async function lifeOf(product, { functionAt, git }) {
  const files = sourceFiles(product.root);
  const edits = [];
  for (let round = 0; round < STARTS; round++) {
    addFunction(product.root, spread(files, round));
    edits.push(await milliseconds(() => product.cli('index')));
  }
  const [start, startWithAll] = [await firstAnswer(product, functionAt, []), await firstAnswer(product, functionAt)];
  const connection = await product.overMcp();
  await connection.call({ name: 'who_calls' }, { function: functionAt(0).id });
  const visible = await editUntilVisible(product.root, connection, 21);
  await connection.close();
  git('checkout', '-q', '.');
  await product.cli('index');
  return {
    'edit by CLI ms': percentile(edits, 0.5),
    'edit visible ms': visible,
    'first MCP answer ms': start,
    'with all toolsets': startWithAll,
  };
}

async function firstAnswer(product, functionAt, flags) {
  const times = [];
  for (let round = 0; round < STARTS; round++) {
    let connection;
    const startAndAsk = async () => {
      connection = await product.overMcp(flags);
      await connection.call({ name: 'who_calls' }, { function: functionAt(round).id });
    };
    times.push(await milliseconds(startAndAsk));
    await connection.close();
  }
  return percentile(times, 0.5);
}

function chosen(flag, known) {
  const given = values[flag]?.split(',') ?? known;
  const stray = given.find((name) => !known.includes(name));
  if (stray !== undefined) refuse(`--${flag} does not know "${stray}". It takes ${known.join(', ')}.`);
  return given;
}

function refuse(message) {
  console.error(message);
  process.exit(2);
}
