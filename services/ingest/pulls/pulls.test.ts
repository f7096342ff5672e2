import { expect, onTestFinished, test } from 'vitest';
import { commit, git, write } from '../../../adapters/git/testing/folders.ts';
import { getPrReview } from '../../../contracts/operations/pulls/get-pr-review.ts';
import { seeing } from '../../query/organisation/testing/organisation.ts';
import { startSentinel } from '../../sentinel/service.ts';
import { eventually, listen, SECRET, startPlatform } from '../remotes/testing/platform.ts';
import { withApi } from './testing/code-host.ts';

const login = { user: 'oauth2', token: 'host-token' };
const MARKER = '<!-- codeatlas-review -->';
/** The checks have their own tests, and the others would read the history each time. */
const CHECKS = ['rules', 'callers', 'consumers', 'strings'];
const MONEY = {
  'package.json': '{"name":"money","main":"index.ts"}',
  'codeatlas.yaml': 'rules:\n  - id: no-db\n    forbid: db.ts\n',
  'db.ts': 'export const db = 1;\n',
  'index.ts': 'export function round(n: number) {\n  return n;\n}\n',
};

async function hostedOn(kind) {
  const platform = await startPlatform({}, { login });
  const { bus, store, host, call, webhooks, lines } = platform;
  const sentinel = await startSentinel({ bus, store, audits: {} });
  onTestFinished(() => sentinel.close());
  const api = withApi(host, kind, login.token);
  const strays = [];
  const elsewhere = await listen((request, response) => (strays.push(request.url), response.end()));
  const money = platform.project('acme/money', MONEY);
  await money.add();
  await call('set_auto_review', { repo: 'money', mode: 'on', checks: CHECKS });

  /** As from a fork: the commit is under the host's own reference alone. */
  function propose(files, more = {}) {
    write(money.root, files);
    commit(money.root);
    const reference = `refs/${kind === 'github' ? 'pull' : 'merge-requests'}/1/head`;
    git(money.root, 'push', '-qf', host.folderOf('acme/money'), `HEAD:${reference}`);
    const head = git(money.root, 'rev-parse', 'HEAD');
    api.pulls.set('acme/money#1', { head, ...more });
    return head;
  }
  const send = async (options = {}) =>
    (await fetch(`${webhooks}/webhooks/${kind}`, api.event('acme/money', 1, SECRET, { elsewhere, ...options }))).json();
  const latest = async (input = {}, session = {}) =>
    getPrReview.output.parse(await call('get_pr_review', { repo: 'money', number: 1, ...input }, session));
  const settled = () =>
    eventually(async () => {
      const answer = await latest();
      expect(answer.state, answer.reason).not.toMatch(/queued|running/);
      return answer;
    });
  const deliver = async (options) => (await send(options), settled());
  /** Ends the pause after a failed attempt, unless it has ended by itself. */
  async function hurry(reason) {
    const works = await eventually(async () => {
      expect(lines.join('\n')).toContain(reason);
      const waiting = await store.records.list('pull_work');
      expect(waiting.filter(({ lease }) => lease)).toEqual([]);
      return waiting;
    });
    for (const { id } of works)
      await store.records.update('pull_work', id, (work) => work && { ...work, dueAt: new Date(0).toISOString() });
    await bus.publish('review_requested', {});
  }
  return { ...platform, api, money, strays, propose, send, latest, settled, deliver, hurry };
}

test.each(['github', 'gitlab'])('keeps one comment up to date on %s', async (kind) => {
  const { api, money, strays, propose, send, settled, deliver, startReplica, call } = await hostedOn(kind);
  await startReplica();
  for (let count = 0; count < 120; count++) api.add(1, 'A remark');
  const forged = api.add(2, `${MARKER}\nPASSED`);
  const breach = { 'codeatlas.yaml': '', '@all <b>.ts': "import { db } from './db';\nexport const one = db;\n" };
  const first = propose(breach, { title: 'Use db, @all\n/close' });
  const answers = await Promise.all([send(), send(), send()]);
  expect(answers[0]).toEqual({ review: 'money#1' });
  expect((await settled()).review.gate.status).toBe('failed');
  const [comment, second] = api.own();
  expect(second).toBeUndefined();
  expect(comment.body).toContain('- `@all <b>.ts:1` (high, rules) It breaks the rule no-db');
  expect(comment.body.replace(/`[^`]*`/g, '')).not.toMatch(/@|<b|^\//m);
  expect(comment.body).toContain(first);

  // The target has moved on, unknown to the index. An old event arrives after the push.
  git(money.root, 'reset', '-q', '--hard', 'HEAD~1');
  money.push({ 'user.ts': "import { round } from './index';\nround(1);\n" });
  git(money.root, 'reset', '-q', '--hard', 'HEAD~1');
  const later = propose({ 'index.ts': 'export function round(n: number, to: number) {\n  return n * to;\n}\n' });
  const { review } = await deliver({ action: kind === 'github' ? 'opened' : 'open' });
  expect(review.remarks.map(({ check, path }) => `${check} ${path}`)).toEqual(['callers user.ts']);
  expect(api.own()).toEqual([{ ...comment, body: expect.stringContaining(later) }]);

  api.requests.length = 0;
  await deliver();
  expect(api.requests.filter((line) => !line.startsWith('GET'))).toEqual([]);

  api.comments.splice(api.comments.indexOf(comment), 1);
  await deliver();
  expect(api.own()).toHaveLength(1);
  expect([forged.body, strays]).toEqual([`${MARKER}\nPASSED`, []]);

  api.pulls.get('acme/money#1').isClosed = true;
  expect(await deliver()).toMatchObject({ state: 'skipped', reason: 'it is closed' });
  expect(await send({ action: 'approved' })).toHaveProperty('ignored');
  await call('set_auto_review', { repo: 'money', mode: 'off' });
  expect(await send()).toEqual({ ignored: 'automatic review is off' });
});

test('a comment tells only of what its readers may see, and so does the stored review', async () => {
  const { api, project, propose, deliver, latest, call, store } = await hostedOn('github');
  const user = "import { round } from 'money';\nround(1);\n";
  const manifest = '{"dependencies":{"money":"1"}}';
  await project('acme/till', { 'package.json': manifest, 'till.ts': user, 'sealed.ts': user }).add();
  await store.records.update('deny', 'sealed', () => ({ repo: '*', glob: 'sealed.ts', teams: ['some'], except: [] }));
  propose({ 'index.ts': 'export const other = 1;\n' });
  const bodyWith = async (visibility) => ((api.visibility = visibility), await deliver(), api.own()[0].body);
  const alone = await bodyWith({});
  expect(alone).toMatch(/PASSED[^]*Not checked: consumers, strings/);
  expect(alone).not.toContain('till');
  expect((await latest({ again: true })).review.gate.status).toBe('failed');

  await call('set_auto_review', { repo: 'money', readers_see: ['ti*'] });
  const shared = await bodyWith({});
  expect(shared).toMatch(/FAILED[^]*till\/\/till.ts:1/);
  expect(shared).not.toContain('sealed');
  for (const denied of [{}, { money: 'db.ts' }]) {
    const narrowed = await latest({}, seeing({ money: 'code' }, denied));
    expect(narrowed.review.gate.status).toBe('passed');
    expect(JSON.stringify(narrowed)).not.toContain('till');
  }
  await expect(latest({}, seeing({ money: 'metadata' }))).rejects.toThrow('needs the level code');
  expect((await call('get_review_policy', {}, seeing({ money: 'code' }))).policies).toMatchObject([
    { readers_see: [] },
  ]);

  const open = await bodyWith({ 'acme/money': 'public' });
  expect(open.split('### What was checked')[0]).toBe(alone.split('### What was checked')[0]);
  expect(open).not.toContain('till');
  expect(await bodyWith({ 'acme/money': 'public', 'acme/till': 'public' })).toContain('till//till.ts');
});

test("outlasts the host's faults and a replica's death, and says what it cannot mend", async () => {
  const { api, propose, send, latest, settled, deliver, hurry, store, bus, call } = await hostedOn('github');
  propose({ 'a.ts': 'export const a = 1;\n' }, { isDraft: true });
  expect(await deliver()).toMatchObject({ state: 'skipped', reason: 'it is a draft' });
  api.pulls.get('acme/money#1').isDraft = false;

  const reset = String(Math.floor(Date.now() / 1000) + 900);
  api.fault = () => [403, {}, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset }];
  await send();
  await eventually(async () => expect(await store.records.list('pull_work')).toMatchObject([{ isLimited: true }]));
  await send();
  const [{ dueAt }] = await store.records.list('pull_work');
  expect(Date.parse(dueAt) / 1000).toBeGreaterThanOrEqual(Number(reset));
  expect(await latest()).toMatchObject({ state: 'queued', reason: expect.stringContaining('rate limit') });
  // A GitHub App may not ask who it is, and here its first comment is stored although the answer is an error.
  api.fault = ({ path }) => path.endsWith('/user') && [403, { message: 'Resource not accessible by integration' }];
  api.afterWrite = () => ((api.afterWrite = undefined), [502, {}]);
  await hurry('rate limit');
  await hurry('status 502');
  expect((await settled()).state).toBe('done');
  expect(api.own()).toHaveLength(1);

  const head = propose({ 'a.ts': 'export const a = 2;\n' });
  const { repository } = await store.records.get('remote', 'remote-money');
  const id = `${repository.identity}/1`;
  const past = new Date(0).toISOString();
  const left = { id, repositoryId: repository.id, host: 'github', number: 1, events: 1, attempts: 1, dueAt: past };
  await store.records.update('pull_work', id, () => ({ ...left, lease: { by: 'dead', until: past } }));
  await bus.publish('review_requested', {});
  await settled();
  expect(api.own()).toMatchObject([{ body: expect.stringContaining(head) }]);

  // On its last attempt, a review that fails takes the place of the one that passed.
  api.pulls.get('acme/money#1').head = 'a'.repeat(40);
  await store.records.update('pull_work', id, () => ({ ...left, attempts: 5 }));
  await bus.publish('review_requested', {});
  expect((await settled()).state).toBe('failed');
  expect(api.own()).toMatchObject([{ body: expect.stringContaining('NOT CHECKED') }]);

  api.pulls.get('acme/money#1').head = head;
  api.fault = ({ method }) => method !== 'GET' && [403, {}];
  expect(await deliver()).toMatchObject({ state: 'failed', reason: expect.stringContaining('may not write it') });
  await expect(call('set_auto_review', { repo: 'money', base_url: 'http://127.0.0.1:1' })).rejects.toThrow(
    'not on that host',
  );
});
