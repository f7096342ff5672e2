import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { commandLineOf } from './command-line.mjs';
import { milliseconds, percentile, timeAndMemory } from './measure.mjs';
import { addFunction, scratch, sourceFiles, spread } from './repositories.mjs';
import { ask, createClient, folderWith, productIn as builtProductIn } from './test-helpers.mjs';

/** Node takes longer to read extra certificates than to start. */
const QUICK_START = { NODE_EXTRA_CA_CERTS: '' };

/**
 * The built command in a checkout, with an empty home. Each interface gives `call(operation, input)`, which fails when
 * the call is refused, and the `pids` whose processor time counts. HTTP answers with data, and the others with text.
 */
export function productIn(root, variables) {
  const own = { CODEATLAS_HOME: scratch(), CODEATLAS_TOKEN: randomUUID(), CODEATLAS_ALLOWED_REMOTES: 'file:///' };
  const { env, run, serve, mcp, mcpCommand } = builtProductIn(root, { env: { ...QUICK_START, ...own, ...variables } });
  const cli = async (...words) => {
    const { status, stdout, stderr } = await run(...words);
    if (status !== 0) throw new Error(`It exited with ${status}: ${stderr}${stdout}`);
    return stdout;
  };
  return {
    root,
    cli,
    add: (folder) => cli('index', folder),
    /** The same checkout and home, with more variables. */
    with: (more) => productIn(root, { ...own, ...variables, ...more }),
    /** The same home, from another folder. */
    within: (folder) => productIn(folder, { ...own, ...variables }),
    coldIndex: () => timeAndMemory(process.execPath, [mcpCommand().args[0], 'index'], { cwd: root, env }),

    async overCli() {
      const fileOf = (text) => join(folderWith({ 'given.txt': text }), 'given.txt');
      const call = (operation, input) =>
        cli(
          ...commandLineOf(operation, operation.jobs && !operation.sequel ? { ...input, wait: true } : input, fileOf),
        );
      return { call, pids: [process.pid], close: async () => {} };
    },

    async overHttp() {
      const { url, token, child, ended } = await serve();
      const call = ({ name }, input, asked = token) => createClient({ url, token: asked }).call(name, input);
      return { call, url, token, pids: [child.pid], close: () => (child.kill(), ended) };
    },

    async overMcp(flags = ['--toolsets', 'all']) {
      const client = await mcp(...flags);
      const call = ({ name }, input) => ask(client, name, input);
      return { call, pids: [client.transport.pid], close: () => client.close() };
    },
  };
}

/** The median time from a write to an answer that shows it, through a server that is already running. */
export async function editUntilVisible(root, { call }, rounds) {
  const files = sourceFiles(root);
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const path = spread(files, round);
    const edit = async () => {
      const name = addFunction(root, path);
      const answer = await call({ name: 'who_calls' }, { function: name });
      if (!answer.includes(`${path}:`)) throw new Error(`The edit of ${path} is not in the answer: ${answer}`);
    };
    times.push(await milliseconds(edit));
  }
  return percentile(times, 0.5);
}

/** Functions that are called, files, and search phrases, all taken from the graph. */
export async function subjectsOf(product) {
  const rows = (await product.cli('export', '--format', 'jsonl'))
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const calls = rows.filter(({ type }) => type === 'CALLS');
  const called = new Set(calls.map(({ to }) => to));
  const functions = rows.filter(({ kind, id, name }) => kind === 'node' && called.has(id) && /^\w+$/.test(name));
  const phrase = ({ name, path }) =>
    `${name.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ')} in ${path.split('/').at(-2) ?? 'code'}`.trim().toLowerCase();
  const pairs = calls
    .map(({ from, to }) => ({ from: from.split('::')[0], to: to.split('::')[0] }))
    .filter(({ from, to }) => from !== to);
  return { functions, phrases: functions.map(phrase), files: [...new Set(functions.map(({ path }) => path))], pairs };
}
