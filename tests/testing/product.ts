import { ok } from 'node:assert';
import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, vi } from 'vitest';
import { folderWith, PROJECT } from './folders.ts';

const children = new Set();
const clients = new Set();
afterAll(async () => {
  await Promise.all([...clients].map((client) => client.close()));
  await Promise.all([...children].map(({ child, ended }) => (child.kill('SIGKILL'), ended)));
});

/** The built command, run in `folder` with a data folder of its own and none of the user's settings. */
export function productIn(folder, { env: extraEnv = {}, bin = join(PROJECT, 'dist/codeatlas.cjs') } = {}) {
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('CODEATLAS_'))),
    XDG_CACHE_HOME: join(PROJECT, 'node_modules/.cache'),
    CODEATLAS_HOME: folderWith({}, 'home'),
    CODEATLAS_CONFIG: join(folderWith({ 'config.yaml': '' }), 'config.yaml'),
    CODEATLAS_OSV_URL: 'off',
    ...extraEnv,
  };

  function start(...args) {
    const child = spawn(process.execPath, [bin, ...args], { cwd: folder, env });
    const seen = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (seen[name] += text));
    const started = {
      child,
      seen,
      ended: once(child, 'close').then(([status]) => ({ status, ...seen })),
      printed: (pattern) =>
        vi.waitFor(
          () => {
            const match = pattern.exec(seen.stdout);
            if (!match) throw new Error(`${pattern} is not in: ${seen.stdout}${seen.stderr}`);
            return match;
          },
          { timeout: 30_000, interval: 10 },
        ),
    };
    children.add(started);
    return started;
  }

  const run = (...args) => start(...args).ended;

  /** `run` and `output` in one lasting process, for a test of many commands. They go one at a time, with no input. */
  function resident() {
    const script = join(import.meta.dirname, 'resident.cjs');
    const child = fork(script, { cwd: folder, env, execArgv: [], stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    const ended = once(child, 'exit');
    children.add({ child, ended });
    async function runThere(...args) {
      child.send(args);
      const [result] = await Promise.race([once(child, 'message'), ended.then(() => [])]);
      if (!result) throw new Error(`${args.join(' ')} ended the resident process.`);
      return result;
    }
    return { run: runThere, output: outputBy(runThere) };
  }

  /** Runs a command on a real terminal, types once it has asked, and gives the screen. It needs Linux's `script`. */
  async function answering(words, question, typed) {
    const child = spawn('script', ['-qefc', `"$NODE" "$BIN" ${words}`, '/dev/null'], {
      cwd: folder,
      env: { ...env, NODE: process.execPath, BIN: bin },
    });
    const ended = once(child, 'close');
    children.add({ child, ended });
    let screen = '';
    child.stdout.on('data', (text) => (screen += text));
    await vi.waitFor(() => ok(screen.includes(question), screen), { timeout: 30_000, interval: 10 });
    child.stdin.write(typed);
    await ended;
    return screen;
  }

  async function serve(...args) {
    const server = start('serve', 'all', '--port', '0', ...args);
    const [, url] = await server.printed(/Listening on (\S+)\n/);
    return {
      ...server,
      url,
      token: env.CODEATLAS_TOKEN ?? readFileSync(join(env.CODEATLAS_HOME, 'token'), 'utf8').trim(),
    };
  }

  const mcpCommand = (...args) => ({ command: process.execPath, args: [bin, 'mcp', ...args], cwd: folder, env });
  const mcp = (...args) => connect(new StdioClientTransport(mcpCommand(...args)));

  return { env, start, run, output: outputBy(run), resident, answering, serve, mcp, mcpCommand };
}

function outputBy(run) {
  return async (...args) => {
    const { status, stdout, stderr } = await run(...args);
    if (status !== 0 || stderr) throw new Error(`${args.join(' ')} exited with ${status}: ${stderr}${stdout}`);
    return stdout;
  };
}

/** The variables that make a command see a terminal, and so a person. */
export function onTerminal() {
  const terminal = `for (const stream of [process.stdout, process.stderr])
    Object.assign(stream, { isTTY: true, columns: 80, clearLine() {}, cursorTo() {} });`;
  const preload = join(folderWith({ 'terminal.cjs': terminal }), 'terminal.cjs');
  return { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
}

export async function connect(transport, client = new Client({ name: 'test', version: '1' })) {
  clients.add(client);
  await client.connect(transport);
  return client;
}

/** The text of a tool's answer, which must be an ordinary one. */
export async function ask(client, name, input = {}) {
  const { content, isError, structuredContent } = await client.callTool({ name, arguments: input });
  if (isError || structuredContent) throw new Error(`${name} gave no plain answer: ${JSON.stringify(content)}`);
  return content[0].text;
}
