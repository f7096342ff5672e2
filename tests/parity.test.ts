import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startGitServer } from '../adapters/git/testing/server.ts';
import { join } from 'node:path';
import { createClient } from '../client/index.ts';
import { isTool } from '../contracts/operation.ts';
import { OPERATIONS } from '../contracts/operations/registry.ts';
import { QUESTIONS, steady } from './testing/examples.ts';
import { folderWith, repositoryWith, SHOP } from './testing/folders.ts';
import { ask, connect, productIn } from './testing/product.ts';

const folder = repositoryWith(SHOP);
const spare = folderWith({ 'a.py': 'a = 1\n' }, 'spare');
const product = productIn(folder);
const resident = product.resident();
const host = await startGitServer();
afterAll(() => host.close());
const [remote, listed] = ['mall', 'kiosk'].map((name) => host.push(folder, name));
const listFile = join(folderWith({ 'list.txt': listed }, 'lists'), 'list.txt');
let job;

/** For each operation: its input, the same as a command line, and what the answer or the refusal must say. */
const EXAMPLES = {
  ...QUESTIONS,
  list_repos: { input: {}, words: [], says: 'shop' },
  index_repository: { input: { path: '.' }, words: ['.'], says: 'nothing changed' },
  switch_project: { input: { path: folder }, words: [folder], says: 'up to date' },
  list_folders: { input: { path: folder }, words: [folder], says: '\nsrc' },
  remove_repo: {
    input: { repo: 'spare' },
    words: ['spare'],
    says: 'Removed',
    before: () => resident.output('index', spare),
  },
  add_repo: {
    input: { url: remote },
    words: [remote],
    says: 'done, indexed',
    before: () => resident.run('remove', 'mall'),
  },
  add_repos: {
    input: { list: listed },
    words: ['--list', listFile],
    says: 'Added 1',
    before: () => resident.run('remove', 'kiosk'),
  },
  reindex_repo: { input: { repo: 'stall' }, words: ['stall'], says: 'done, indexed' },
  pause_repo: { input: { repo: 'stall' }, words: ['stall'], says: 'Paused stall' },
  resume_repo: { input: { repo: 'stall' }, words: ['stall'], says: 'Resumed stall' },
  get get_job() {
    return { input: { id: job?.id }, words: [job?.id], says: 'done, indexed' };
  },
  list_jobs: { input: { repo: 'stall' }, words: ['--repo', 'stall'], says: '(add, ' },
  list_dead_letters: { input: {}, words: [], says: '0 dead letters' },
  replay_dead_letter: { input: { id: '7' }, words: ['7'], refuses: 'No dead letter has the id "7"' },
  discard_dead_letter: { input: { id: '7' }, words: ['7'], refuses: 'No dead letter has the id "7"' },
};

let api, overStdio, overHttp;
beforeAll(async () => {
  await product.output('index');
  ({ job } = JSON.parse(await product.output('add', host.push(folder, 'stall'), '--json')));
  const { url, token } = await product.serve();
  api = createClient({ url, token });
  overStdio = await product.mcp('--toolsets', 'all');
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  overHttp = await connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp?toolsets=all`), { requestInit }));
});

test('every operation has an example', () => {
  expect(Object.keys(EXAMPLES).sort()).toEqual(OPERATIONS.map(({ name }) => name).sort());
});

test.each(OPERATIONS)('$name answers alike through the CLI, HTTP and MCP', async (operation) => {
  const { name, cli, output, render } = operation;
  const { input, words, says, refuses, before, varies } = EXAMPLES[name];
  const command = cli.command.split(' ');
  const commands = operation.toolset === 'core' ? product : resident;
  const clients = !isTool(operation) ? [] : name === 'switch_project' ? [overStdio] : [overStdio, overHttp];
  if (refuses) {
    await expect(api.call(name, input)).rejects.toThrow(refuses);
    expect((await commands.run(...command, ...words)).stderr).toContain(refuses);
    for (const client of clients) {
      expect((await client.callTool({ name, arguments: input })).content[0].text).toContain(refuses);
    }
    return;
  }
  const prepared = async (work) => (await before?.({ api }), work());
  const answerOf = async (work) => steady(await prepared(work));

  const data = await prepared(() => api.call(name, input));
  expect(output.parse(data)).toEqual(data);
  const text = steady(render(data));
  const texts = [
    await answerOf(async () => (await commands.output(...command, ...words)).replace(/\n$/, '')),
    await answerOf(() => api.text(name, input)),
  ];
  for (const client of clients) texts.push(await answerOf(() => ask(client, name, input)));
  for (const each of [text, ...texts]) expect(each).toContain(says);
  if (varies) return;
  for (const each of texts) expect(each).toBe(text);
  // One piece of code prints JSON for all commands.
  if (operation.toolset !== 'core') return;
  const printed = await answerOf(() => resident.output(...command, ...words, '--json'));
  expect(JSON.parse(printed)).toEqual(JSON.parse(steady(JSON.stringify(data))));
});
