// Times every operation through every interface, worst first. usage: npm run bench -- [FOLDER ...]
import { importSource } from '../scripts/bundling.mjs';
import { inputsFor } from './inputs.mjs';
import { milliseconds, percentile, printTable } from './measure.mjs';
import { editUntilVisible, productIn, subjectsOf } from './product.mjs';
import { addFunction, checkoutOf, givenFolder, sampleFolder, spread } from './repositories.mjs';

/** Each timed call asks about something that no earlier call did, so a cache of answers would not help. */
const INTERFACES = {
  CLI: { open: 'overCli', warmUp: 1, calls: 5 },
  HTTP: { open: 'overHttp', warmUp: 50, calls: 200 },
  MCP: { open: 'overMcp', warmUp: 50, calls: 200 },
};
const CALLS_WITH_EFFECTS = 3;

const { OPERATIONS } = await importSource("export { OPERATIONS } from './contracts/operations/registry.ts';");
const given = process.argv.slice(2).map(givenFolder);
const lives = [];
const rows = [];
for (const folder of given.length ? given : [sampleFolder('small'), sampleFolder('large')]) {
  const product = productIn(checkoutOf(folder));
  const repository = product.root.split(/[/\\]/).at(-1);
  const cold = await product.coldIndex();
  const subjects = await subjectsOf(product);
  lives.push({
    repository,
    files: `${subjects.files.length}`,
    'cold index s': cold.seconds,
    'peak MiB': cold.mebibytes,
    ...(await lifeOf(product, subjects)),
  });

  const inputs = inputsFor(product, subjects);
  for (const [name, plan] of Object.entries(INTERFACES)) {
    const connection = await product[plan.open]();
    for (const operation of OPERATIONS) {
      if ((operation.isForPeople || operation.isForPrograms) && name === 'MCP') continue;
      const times = await timesOf(connection, operation, inputs[operation.name], plan);
      rows.push({
        'p50 ms': percentile(times, 0.5),
        'p95 ms': percentile(times, 0.95),
        operation: operation.name,
        interface: name,
        repository,
      });
    }
    await connection.close();
  }
}
printTable(
  'Operations, worst first',
  rows.toSorted((a, b) => b['p50 ms'] - a['p50 ms']),
);
printTable('Indexing and starting', lives);

async function timesOf({ call }, operation, inputAt, plan) {
  if (!inputAt) throw new Error(`bench/inputs.mjs has no input for ${operation.name}`);
  const { warmUp, calls } =
    operation.scope === 'read' && operation.name !== 'export_graph' ? plan : { warmUp: 0, calls: CALLS_WITH_EFFECTS };
  const times = [];
  for (let index = 0; index < warmUp + calls; index++) {
    const input = await inputAt(index);
    const isRefusal = input.id === 'none' || input.cypher === 'none';
    times.push(await milliseconds(() => call(operation, input).catch((error) => isRefusal || Promise.reject(error))));
  }
  return times.slice(warmUp);
}

async function lifeOf(product, { files, functions }) {
  const [edits, starts] = [[], []];
  let connection;
  for (let round = 0; round < 5; round++) {
    addFunction(product.root, spread(files, round));
    edits.push(await milliseconds(() => product.cli('index')));
  }
  for (let round = 0; round < 5; round++) {
    await connection?.close();
    const firstAnswer = async () => {
      connection = await product.overMcp();
      await connection.call({ name: 'who_calls' }, { function: spread(functions, round).id });
    };
    starts.push(await milliseconds(firstAnswer));
  }
  const visible = await editUntilVisible(product.root, connection, 21);
  await connection.close();
  return {
    'edit by CLI ms': percentile(edits, 0.5),
    'edit visible ms': visible,
    'first MCP answer ms': percentile(starts, 0.5),
  };
}
