import { spawn } from 'node:child_process';
import { chmodSync, readFileSync, statSync } from 'node:fs';
import { get } from 'node:http';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { folderWith, repositoryWith, SHOP } from './testing/folders.ts';
import { productIn } from './testing/product.ts';

const product = productIn(repositoryWith(SHOP));
const CODE = /\b\w{4}-\w{4}\b/g;
/** util-linux's `script` gives a real pseudo-terminal. */
const onLinux = test.runIf(process.platform === 'linux');

let ruling;
beforeAll(async () => {
  const { decision } = JSON.parse(await product.output('decision', 'propose', 'Tax', '--behaviour', 'Once', '--json'));
  ruling = { id: decision.id, version: 1 };
});

function onTerminal(words, at = product) {
  const { command, args, cwd, env } = at.mcpCommand();
  const line = `"$NODE" "$BIN" ${words}`;
  const child = spawn('script', ['-qefc', line, '/dev/null'], { cwd, env: { ...env, NODE: command, BIN: args[0] } });
  const ended = new Promise((resolve) => child.once('close', resolve));
  // A command that ends by itself may be gone just before Ctrl+C reaches it.
  child.stdin.on('error', () => {});
  let screen = '';
  child.stdout.on('data', (text) => (screen += text));
  onTestFinished(() => (child.exitCode === null && child.stdin.write('\x03'), ended));
  const shows = (pattern) => vi.waitUntil(() => screen.match(pattern), { timeout: 30_000, interval: 10 });
  return { shows, screen: () => screen, pressEnter: () => child.stdin.write('\n') };
}

async function post(url, body, token, headers) {
  const authorization = token && { authorization: `Bearer ${token}` };
  const response = await fetch(url, {
    method: 'POST',
    body: JSON.stringify(body),
    headers: { ...authorization, ...headers },
  });
  return { status: response.status, ...(await response.json()) };
}

test('on a pipe there is no code, and neither a command, the own token, a self-issued one nor MCP approves', async () => {
  const ui = product.start('ui', '--port', '0');
  const [, url, key] = await ui.printed(/Open (http:\/\/127\.0\.0\.1:\d+)\/#key=(\S+)\nThere is no code/);
  expect((await post(`${url}/v1/list_repos`, {})).status).toBe(401);
  expect((await post(`${url}/v1/list_repos`, {}, key)).status).toBe(200);
  expect((await post(`${url}/v1/list_tokens`, {}, key)).status).toBe(403);
  expect((await post(`${url}/session`, { code: '' }, key)).error.message).toContain('No code is valid');

  const own = readFileSync(join(product.env.CODEATLAS_HOME, 'token'), 'utf8').trim();
  const call = (name, input, token = own) => post(`${url}/v1/${name}`, input, token);
  await call('save_team', { name: 'all' });
  await call('save_grant', { team: 'all', repo: '*', level: 'code' });
  await call('save_person', { name: 'clerk', join: ['all'] });
  const issued = [
    (await call('issue_token', { person: 'clerk', kind: 'person', scope: 'write' })).secret,
    (await product.output('token', 'issue', 'clerk', '--kind', 'person', '--scope', 'write')).split('\n')[0],
  ];
  for (const token of [key, own, ...issued]) expect((await call('approve_decision', ruling, token)).status).toBe(403);
  expect((await product.run('decision', 'approve', ruling.id, '1')).stderr).toContain('Only a person approves');
  const mcp = await product.mcp('--toolsets', 'all');
  const names = (await mcp.listTools()).tools.map(({ name }) => name).filter((name) => name.includes('decision'));
  expect(names.sort()).toEqual(['get_decisions', 'propose_decision']);
  expect((await call('get_decisions', {})).decisions).toMatchObject([{ status: 'proposed' }]);

  expect((await fetch(url)).headers.get('content-security-policy')).toContain("default-src 'none'");
  expect((await post(`${url}/session`, { code: '' }, '', { origin: 'http://localhost:1' })).status).toBe(403);
  const rebound = await new Promise((resolve) => get(url, { headers: { host: 'shop.example' } }, resolve));
  expect(rebound.resume().statusCode).toBe(403);
});

onLinux('a pipe gets no code although the command was typed on a terminal', async () => {
  const terminal = onTerminal('ui --port 0 | cat');
  await terminal.shows(/There is no code/);
  expect(terminal.screen()).not.toMatch(CODE);
});

onLinux("on a terminal the code gives a person's session once, and five wrong tries end it", async () => {
  const terminal = onTerminal('ui --port 0');
  const [, url, key, first] = await terminal.shows(/Open (\S+)\/#key=(\S+)\s+Your code is (\S{9})/);
  expect((await post(`${url}/v1/approve_decision`, ruling, key)).status).toBe(403);
  expect((await post(`${url}/session`, { code: first })).status).toBe(401);
  const authorOf = async (text, token) =>
    (await post(`${url}/v1/add_annotation`, { target: 'src', text }, token)).annotation.author.kind;
  expect(await authorOf('With the key.', key)).toBe('agent');
  const exchange = (code) => post(`${url}/session`, { code }, key);
  await Promise.all([1, 2, 3, 4, 5].map(() => exchange('0000-0000')));
  expect((await exchange(first)).status).toBe(403);

  terminal.pressEnter();
  const [, code] = await terminal.shows(/too many wrong tries[^]*Your code is (\S{9})/);
  const answers = await Promise.all([exchange(code.toLowerCase()), exchange(code)]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 403]);
  const { token } = answers.find(({ status }) => status === 200);
  expect(await authorOf('With the code.', token)).toBe('person');
  const approve = (headers) => post(`${url}/v1/approve_decision`, ruling, token, headers);
  expect((await approve({ 'codeatlas-actor': 'agent' })).status).toBe(403);
  expect((await approve()).decision).toMatchObject({ in_force: true, events: [{ by: { kind: 'person' } }] });

  const [secret] = await onTerminal('token issue clerk --kind person --scope write').shows(/codeatlas_[\w-]{56}/);
  const closed = await post(`${url}/v1/close_decision`, { id: ruling.id, outcome: 'implemented' }, secret);
  expect(closed.decision).toMatchObject({ in_force: true, events: [{}, { by: { name: 'clerk' } }] });
});

onLinux('alone on a terminal it indexes, and hands the browser the key in a private file', async () => {
  const browser = join(folderWith({ browser: '#!/bin/sh\necho "$1" > "$0.given"\n' }), 'browser');
  chmodSync(browser, 0o755);
  const terminal = onTerminal('', productIn(repositoryWith(SHOP), { env: { BROWSER: browser, SSH_CONNECTION: '' } }));
  const [, address, url, key] = await terminal.shows(/Ctrl\+C stops[^]*Open ((\S+)\/(?:\?repo=shop)?#key=(\S+))\s/);
  const page = await vi.waitFor(() => fileURLToPath(readFileSync(`${browser}.given`, 'utf8').trim()), 30_000);
  expect(readFileSync(page, 'utf8')).toContain(address);
  expect(statSync(dirname(page)).mode & 0o077).toBe(0);
  expect((await post(`${url}/v1/list_repos`, {}, key)).repositories).toMatchObject([{ name: 'shop' }]);

  const home = folderWith({ 'diary.md': 'Private' });
  const second = onTerminal('', productIn(home, { env: { HOME: home, BROWSER: 'none' } }));
  const [, other, otherKey] = await second.shows(
    /is not indexed unless[^]*Open (\S+)\/setup#key=(\S+)\s[^]*No browser/,
  );
  expect(other).not.toBe(url);
  expect((await post(`${other}/v1/list_repos`, {}, otherKey)).repositories).toEqual([]);
  expect((await product.run('ui', '--port', new URL(url).port)).stderr).toMatch(/EADDRINUSE.*--port\n$/);
});
