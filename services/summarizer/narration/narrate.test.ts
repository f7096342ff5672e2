import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { startLocalDeployment } from '../../../cli/local-deployment.ts';
import { folderWith, repositoryWith, SHOP } from '../../../tests/testing/folders.ts';
import { startModelServer } from '../testing/model-server.ts';
import { useSettings } from '../testing/settings.ts';

const server = await startModelServer();
afterAll(server.close);
beforeEach(server.reset);

async function shop(files = SHOP) {
  useSettings(server.env());
  const folder = repositoryWith(files);
  const { call, close } = await startLocalDeployment({ home: folderWith(), watch: 'off' });
  onTestFinished(close);
  const json = (name, input = {}) => call(name, input, { folder });
  async function pages(input) {
    const { files } = await json('generate_docs', { budget: 1_000_000, ...input });
    return Object.fromEntries(files.map(({ path, text }) => [path, text]));
  }
  return { json, pages };
}

test('an introduction is marked, grounded, escaped and paid for once', async () => {
  const { pages } = await shop();
  server.respond = () => ({ reply: { introduction: 'It sells\n<b>things</b>. Start at `inventedName`.' } });
  const first = await pages();
  expect(first['CONTEXT.md']).toContain(
    '\n> **Written by a model (claude-haiku-4-5), and may be wrong:** It sells \\<b\\>things\\</b\\>.\n',
  );
  const paid = server.requests.length;
  expect(await pages()).toEqual(first);
  expect(server.requests.length).toBe(paid);
});

test('a failure keeps the plain page, and shows on it', async () => {
  const { pages } = await shop();
  const plain = await pages({ narrate: false });
  expect(server.requests).toEqual([]);
  server.respond = () => ({ text: '{"introduction": "It', stop: 'truncated' });
  const failed = (await pages())['CONTEXT.md'];
  expect(failed).toMatch(/^> \*\*Not narrated:\*\* .*cut off/m);
  expect(failed.replace(/\n> .*\n/, '')).toBe(plain['CONTEXT.md']);
});

test('stored summaries are shown and marked, and spare a call', async () => {
  const { json, pages } = await shop();
  const { job } = await json('summarize');
  await vi.waitFor(async () => expect((await json('get_job', { id: job.id })).job.state).toBe('done'), 30_000);
  server.reset();
  expect((await pages())['modules/src-price.ts.context.md']).toMatch(/\(by a model\) The summary \w+\./);
  expect(server.requests.map(({ material }) => material.split(':', 1)[0])).toEqual(['# Context']);
});

test('a repository that opts out is not sent', async () => {
  const { pages } = await shop({ ...SHOP, 'codeatlas.yaml': 'models: off\n' });
  expect((await pages())['CONTEXT.md']).not.toContain('\n> ');
  expect(server.requests).toEqual([]);
});
