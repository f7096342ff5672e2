// Compares a tree with ten copies of it. usage: npm run bench:scale -- [FOLDER]
import { milliseconds, percentile, printTable } from './measure.mjs';
import { editUntilVisible, productIn, subjectsOf } from './product.mjs';
import { checkoutOf, givenFolder, sampleFolder, spread } from './repositories.mjs';

const COPIES = 10;
const QUESTIONS = {
  who_calls: ({ id }, prefix) => ({ function: prefix + id }),
  get_impact: ({ id }, prefix) => ({ target: prefix + id }),
  query_codebase: (_node, _prefix, query) => ({ query }),
};

const folder = process.argv[2] ? givenFolder(process.argv[2]) : sampleFolder('large');
let subjects;
const figures = [];
for (const copies of [1, COPIES]) {
  const product = productIn(checkoutOf(folder, copies));
  const { seconds, mebibytes } = await product.coldIndex();
  subjects ??= await subjectsOf(product);
  const measured = { 'cold index s': seconds, 'peak MiB': mebibytes };
  const connection = await product.overMcp();
  for (const [name, inputOf] of Object.entries(QUESTIONS)) {
    const times = [];
    for (let index = 0; index < 300; index++) {
      const input = inputOf(
        spread(subjects.functions, index),
        copies > 1 ? 'copy1/' : '',
        spread(subjects.phrases, index),
      );
      times.push(await milliseconds(() => connection.call({ name }, input)));
    }
    measured[`${name} p50 ms`] = percentile(times.slice(100), 0.5);
  }
  measured['edit visible ms'] = await editUntilVisible(product.root, connection, 21);
  await connection.close();
  figures.push(measured);
}
const [one, many] = figures;
printTable(
  'Through a running MCP server',
  Object.keys(one).map((what) => ({
    what,
    'one tree': one[what],
    [`${COPIES} copies`]: many[what],
    ratio: many[what] / one[what],
  })),
);
