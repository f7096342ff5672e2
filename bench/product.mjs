import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { milliseconds, outputOf, percentile, timeAndMemory } from './measure.mjs';
import { addFunction, scratch, sourceFiles, spread } from './repositories.mjs';

const BIN = join(import.meta.dirname, '../dist/codeatlas.cjs');

/** The built command in a checkout, with an empty home. Each interface gives a `call(operation, input)` for text. */
export function productIn(root) {
  const { NODE_EXTRA_CA_CERTS: _slowToRead, ...inherited } = process.env;
  const env = {
    ...inherited,
    CODEATLAS_HOME: scratch(),
    CODEATLAS_TOKEN: randomUUID(),
    CODEATLAS_ALLOWED_REMOTES: 'file:///',
  };
  const cli = (...words) => outputOf(process.execPath, [BIN, ...words], { cwd: root, env });
  return {
    root,
    cli,
    coldIndex: () => timeAndMemory(process.execPath, [BIN, 'index'], { cwd: root, env }),

    async overCli() {
      const call = ({ cli: { command, positionals } }, input) => {
        const flags = Object.keys(input).filter((field) => !positionals.includes(field));
        const words = flags.map(
          (field) => `--${field.replaceAll('_', '-')}=${field === 'list' ? fileOf(input.list) : input[field]}`,
        );
        return cli(command, ...words, '--', ...positionals.flatMap((field) => input[field] ?? []).map(String));
      };
      return { call, close: async () => {} };
    },

    async overHttp() {
      const server = spawn(process.execPath, [BIN, 'serve', 'all', '--port', '0'], { cwd: root, env });
      const [url] = /http:\S+/.exec(await once(server.stdout, 'data'));
      const headers = { authorization: `Bearer ${env.CODEATLAS_TOKEN}`, accept: 'text/plain' };
      const call = async ({ name }, input) => {
        const response = await fetch(`${url}/v1/${name}`, { method: 'POST', headers, body: JSON.stringify(input) });
        const text = await response.text();
        if (!response.ok) throw new Error(text);
        return text;
      };
      return { call, url, token: env.CODEATLAS_TOKEN, close: () => (server.kill(), once(server, 'close')) };
    },

    async overMcp() {
      const client = new Client({ name: 'bench', version: '1' });
      const args = [BIN, 'mcp', '--toolsets', 'all'];
      await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: root, env }));
      const call = async ({ name }, input) => {
        const { content, isError } = await client.callTool({ name, arguments: input });
        if (isError) throw new Error(content[0].text);
        return content[0].text;
      };
      return { call, close: () => client.close() };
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
  const called = new Set(rows.filter(({ type }) => type === 'CALLS').map(({ to }) => to));
  const functions = rows.filter(({ kind, id }) => kind === 'node' && called.has(id));
  const phrase = ({ name, path }) =>
    `${name.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ')} in ${path.split('/').at(-2) ?? 'code'}`.trim().toLowerCase();
  return { functions, phrases: functions.map(phrase), files: sourceFiles(product.root) };
}

/** The command takes a list from a file. */
function fileOf(text) {
  const path = join(scratch(), 'list.txt');
  writeFileSync(path, text);
  return path;
}
