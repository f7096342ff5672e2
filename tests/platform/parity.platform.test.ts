import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { startGitServer } from '../../adapters/git/testing/server.ts';
import { createClient } from '../../client/index.ts';
import { isTool } from '../../contracts/operation.ts';
import { OPERATIONS } from '../../contracts/operations/registry.ts';
import { startStack } from '../../scripts/stack/stack.mjs';
import { QUESTIONS, steady } from '../testing/examples.ts';
import { folderWith, git, repositoryWith, SHOP } from '../testing/folders.ts';
import { finished, mcpOverHttp, remoteProductIn, STARTING } from '../testing/platform.ts';
import { ask, productIn } from '../testing/product.ts';
import { answersOf } from '../testing/records/every-kind.ts';
import { SAMPLE_BACKUP } from '../testing/records/files.ts';
import { homeWith } from '../testing/records/home.ts';
import { checkoutOf } from '../testing/records/repositories.ts';
import { useOnly } from '../testing/records/settings.ts';

const shop = repositoryWith(SHOP);
const host = await startGitServer();
const [url, mall] = ['shop', 'mall'].map((name) => host.push(shop, name));
const listFile = join(folderWith({ 'list.txt': `\uFEFF# Ours\r\n\r\n${mall}\r\n` }), 'list.txt');

const withoutMall = ({ api }) => api.call('remove_repo', { repo: 'mall' }).catch(() => {});
const withMall = async ({ api }) => finished(api, (await api.call('add_repo', { url: mall })).job);
const aboutShop = (example) =>
  example.takesNoRepo
    ? example
    : { ...example, input: { ...example.input, repo: 'shop' }, words: [...example.words, '--repo', 'shop'] };

/** `before` runs ahead of each call, on the deployment that gets it. */
const EXAMPLES = {
  ...Object.fromEntries(Object.entries(QUESTIONS).map(([name, example]) => [name, aboutShop(example)])),
  list_repos: { input: {}, words: [], says: `shop ${url}` },
  // A platform also lists the scan that follows an index.
  list_jobs: aboutShop({ input: {}, words: [], says: '(add, ', varies: true }),
  get_job: ({ job }) => ({ input: { id: job.id }, words: [job.id], says: 'done, indexed' }),
  list_dead_letters: { input: {}, words: [], says: '0 dead letters' },
  replay_dead_letter: { input: { id: '7' }, words: ['7'], refuses: 'No dead letter' },
  discard_dead_letter: { input: { id: '7' }, words: ['7'], refuses: 'No dead letter' },
  add_repo: { input: { url: mall }, words: [mall], says: 'Added mall', before: withoutMall },
  add_repos: { input: { list: mall }, words: ['--list', listFile], says: 'Added 1', before: withoutMall },
  reindex_repo: { input: { repo: 'mall' }, words: ['mall'], says: '(reindex, ', before: withMall },
  remove_repo: { input: { repo: 'mall' }, words: ['mall'], says: 'Removed', before: withMall },
  pause_repo: { input: { repo: 'shop' }, words: ['shop'], says: 'Paused shop' },
  resume_repo: { input: { repo: 'shop' }, words: ['shop'], says: 'Resumed shop' },
};
/** These name a folder of the server, which a platform refuses. */
const OF_FOLDERS = ['index_repository', 'switch_project', 'list_folders'];

let stack, local, platform, cli, resident, mcp;
beforeAll(async () => {
  stack = await startStack();
  const server = await productIn(folderWith()).serve();
  [local, platform] = await Promise.all(
    [server, { url: stack.queryUrl, token: stack.token }].map(async ({ url: address, token }) => {
      const api = createClient({ url: address, token });
      return { api, job: await finished(api, (await api.call('add_repo', { url })).job) };
    }),
  );
  cli = remoteProductIn(folderWith(), stack);
  resident = cli.resident();
  mcp = await mcpOverHttp(stack.mcpUrl, stack.token);
}, STARTING);
afterAll(() => Promise.all([stack?.stop(), host.close()]));

test('every operation has an example', () => {
  expect([...Object.keys(EXAMPLES), ...OF_FOLDERS].sort()).toEqual(OPERATIONS.map(({ name }) => name).sort());
});

// Only a platform answers Cypher, and access.platform.test.ts asks it.
const inOrder = Object.keys(EXAMPLES)
  .filter((name) => name !== 'query_graph')
  .map((name) => OPERATIONS.find((operation) => operation.name === name));
test.each(inOrder)('$name gives the local answer through the CLI, HTTP and MCP', async (operation) => {
  const { name, render, jobs } = operation;
  const command = operation.cli.command.split(' ');
  const commands = operation.toolset === 'core' ? cli : resident;
  const [here, there] = [local, platform].map((each) => EXAMPLES[name].call?.(null, each) ?? EXAMPLES[name]);
  const { input, words, says, refuses, before, varies } = there;
  if (refuses) {
    const { code, message } = await local.api.call(name, here.input).catch((error) => error);
    expect(message).toContain(refuses);
    await expect(platform.api.call(name, input)).rejects.toMatchObject({ code, message });
    expect((await commands.run(...command, ...words)).stderr).toBe(`codeatlas: ${message}\n`);
    if (isTool(operation)) expect(await ask(mcp, name, input)).toBe(message);
    return;
  }

  await before?.(local);
  const expected = await local.api.call(name, here.input);
  const text = steady(render(expected));
  expect(text).toContain(says);
  const fromPlatform = async (work) => (await before?.(platform), work());

  const waiting = jobs ? ['--wait'] : [];
  const printed = steady(await fromPlatform(() => commands.output(...command, ...words, ...waiting)));
  const data = await fromPlatform(() => platform.api.call(name, input));
  const tool = steady(!isTool(operation) ? render(data) : await fromPlatform(() => ask(mcp, name, input)));
  if (varies) {
    for (const each of [printed, render(data), tool]) expect(each).toContain(says);
    return;
  }
  expect(printed).toBe(`${text}\n`);
  if (jobs && before) {
    // A platform answers before its job has run.
    const queued = text.replace(/done, indexed \w+/, 'queued');
    expect([steady(render(data)), tool]).toEqual([queued, queued]);
  } else {
    expect(JSON.parse(steady(JSON.stringify(data)))).toEqual(JSON.parse(steady(JSON.stringify(expected))));
    expect(tool).toBe(text);
  }
});

test('the graph of a remote is that of its working tree', async () => {
  expect(await cli.output('export', '--repo', 'shop')).toBe(await productIn(shop).output('export'));
});

test('no operation reaches a folder of the server', async () => {
  for (const name of OF_FOLDERS) {
    await expect(platform.api.call(name, { path: shop })).rejects.toMatchObject({ code: 'invalid_input' });
  }
  const refusal = await ask(mcp, 'index_repository', { path: shop });
  expect(await cli.run('index', shop)).toEqual({ status: 2, stdout: '', stderr: `codeatlas: ${refusal}\n` });
  await expect(platform.api.call('get_status', { repo: shop })).rejects.toMatchObject({ code: 'not_found' });
});

test('records move from a laptop to the platform and back, with the same answers', async () => {
  const names = ['till', 'post'];
  const folders = names.map((name) => checkoutOf(name));
  const urls = names.map((name, index) => host.push(folders[index], name));
  folders.forEach((folder, index) => git(folder, 'remote', 'add', 'origin', urls[index]));
  useOnly();
  onTestFinished(() => vi.unstubAllEnvs());
  const laptop = await homeWith(folders);
  await laptop.restore(SAMPLE_BACKUP, { access: true });
  const answers = await answersOf(laptop.ask);

  const { api } = platform;
  for (const address of urls) await finished(api, (await api.call('add_repo', { url: address })).job);
  const restore = async (file) => JSON.parse(await resident.output('backup', 'restore', file, '--access', '--json'));
  const file = await laptop.backUp();
  expect(await restore(file)).toMatchObject({ conflicts: [], waiting: [] });
  expect((await restore(file)).records).toMatchObject({ added: 0, merged: 0 });
  // A declared goal is its caller's, and on a platform that is a token.
  const forAnother = answers.map((answer) => answer.replace(/^Goal: .*/m, 'No goal is declared.'));
  expect(await answersOf((name, input) => api.call(name, input))).toEqual(forAnother);

  const back = join(folderWith(), 'platform.backup');
  await resident.output('backup', 'create', back);
  const other = await homeWith(folders);
  expect(await other.restore(back)).toMatchObject({ conflicts: [] });
  expect(await answersOf(other.ask)).toEqual(answers);
});
