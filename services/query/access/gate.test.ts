import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { createInProcessBus } from '../../../adapters/in-process/bus.ts';
import { openSqliteStore } from '../../../adapters/sqlite/store.ts';
import { startLocalDeployment } from '../../../cli/local-deployment.ts';
import { AUDIT_HEAD, AUDIT_PAGES } from '../../../contracts/audit.ts';
import { folderWith, SHOP } from '../../../tests/testing/folders.ts';
import { createGate } from './gate.ts';

const OPERATOR = 'the-operator-token';
const home = folderWith({}, 'home');
let deployment,
  store,
  gate,
  made = 0;

const as = (token, name, input = {}, session = {}) => gate.call(name, input, { token, ...session });
const operate = (name, input) => as(OPERATOR, name, input);
const codeOf = (answer) =>
  answer.then(
    () => 'ok',
    ({ code }) => code,
  );
const levelsOf = async (token) =>
  (await as(token, 'get_my_access')).repositories.map(({ name, level }) => `${name} ${level}`);

/** A new person with a token, and with a new team for each set of grants. */
async function holder(grantsByTeam, options) {
  const person = `person${++made}`;
  const teams = grantsByTeam.map((_, index) => `${person}-${index}`);
  for (const [index, team] of teams.entries()) {
    await operate('save_team', { name: team });
    for (const [repo, level] of Object.entries(grantsByTeam[index])) await operate('save_grant', { team, repo, level });
  }
  await operate('save_person', { name: person, join: teams });
  const { secret, token } = await operate('issue_token', { person, ...options });
  return { person, teams, secret, id: token.id };
}
const ALL = [{ '*': 'code' }];

beforeAll(async () => {
  deployment = await startLocalDeployment({ home, watch: 'off' });
  store = await openSqliteStore(home);
  gate = createGate({ store, call: deployment.call, operatorTokens: [OPERATOR] });
  for (const name of ['shop', 'pay-in', 'Pay-out']) await operate('index_repository', { path: folderWith(SHOP, name) });
});
afterAll(async () => {
  for (const part of [gate, store, deployment]) await part.close();
});
afterEach(() => vi.useRealTimers());

describe('grants', () => {
  test.each([
    [[], []],
    [[{ SHOP: 'metadata' }], ['shop metadata']],
    [[{ 'pay-*': 'code' }], ['Pay-out code', 'pay-in code']],
    [[{ '*': 'code', 'pay-*': 'none', 'pay-in': 'metadata' }], ['pay-in metadata', 'shop code']],
    [[{ shop: 'none' }, { shop: 'metadata' }, { 'sh*': 'code' }], ['shop code']],
  ])('%j show %j', async (grants, levels) => {
    expect(await levelsOf((await holder(grants)).secret)).toEqual(levels);
  });

  test('at metadata, names answer, and what needs text or writes says so', async () => {
    const { secret } = await holder([{ shop: 'metadata' }], { scope: 'write' });
    const ask = (name, input) => as(secret, name, { repo: 'shop', ...input });
    const found = await ask('query_codebase', { query: 'add tax' });
    expect([found.repository.level, found.hits[0].id]).toEqual(['metadata', 'src/price.ts::addTax']);
    expect((await ask('query_codebase', { query: 'rounding sales' })).hits).toEqual([]);
    const calls = {
      get_source: { path: 'src/price.ts' },
      search_text: { pattern: 'net' },
      get_impact: {},
      save_features: { revision: 'r0' },
    };
    for (const call of Object.entries(calls)) await expect(ask(...call)).rejects.toThrow('needs the level code');
    await operate('save_project', { name: 'names', repos: ['shop'] });
    await expect(as(secret, 'search_text', { project: 'names', pattern: 'net' })).rejects.toThrow(
      'needs the level code',
    );
  });

  test('a change holds from the next call', async () => {
    const { secret, person, teams } = await holder([{ shop: 'code' }, { 'pay-in': 'code' }]);
    expect(await levelsOf(secret)).toHaveLength(2);
    await operate('save_person', { name: person, leave: [teams[0]] });
    expect(await levelsOf(secret)).toEqual(['pay-in code']);
    await operate('remove_team', { name: teams[1] });
    await operate('save_team', { name: teams[1] });
    await operate('save_grant', { team: teams[1], repo: '*', level: 'code' });
    expect(await levelsOf(secret)).toEqual([]);
  });

  test('a deny glob binds its teams, whatever other teams their members are in', async () => {
    const [bound, excepted, other] = [await holder([{}, ...ALL]), await holder([{}, ...ALL]), await holder(ALL)];
    const teams = [bound.teams[0], excepted.teams[0]];
    const deny = { glob: 'PRICE.*', repo: 'shop', teams, except: [excepted.teams[1]] };
    expect((await operate('save_deny', deny)).files).toBe(1);
    const misses = async ({ secret }, repo = 'shop') =>
      'miss' in (await as(secret, 'get_source', { repo, path: 'src/price.ts' }));
    expect(await Promise.all([misses(bound), misses(bound, 'pay-in'), misses(excepted), misses(other)])).toEqual([
      true,
      false,
      false,
      false,
    ]);
    await expect(operate('remove_team', { name: teams[0] })).rejects.toThrow('would lift the deny glob PRICE.*');
    await operate('remove_deny', { glob: 'PRICE.*', repo: 'shop' });
    expect(await misses(bound)).toBe(false);
  });

  test.each([
    ['save_deny', { glob: '!keys' }, '.gitignore line'],
    ['save_deny', { glob: '*.{pem,key}' }, '.gitignore line'],
    ['save_deny', { glob: './keys' }, '.gitignore line'],
    ['save_deny', { glob: 'keys', except: ['typo'] }, 'no team named typo'],
    ['save_grant', { team: 'typo', repo: 'shop', level: 'code' }, 'no team named typo'],
    ['save_grant', { team: 'typo', repo: '*-in', level: 'code' }, 'only at its end'],
    ['save_person', { name: 'Operator' }, 'CODEATLAS_TOKEN'],
    ['issue_token', { person: 'typo' }, 'no person named typo'],
  ])('%s refuses %j', (name, input, cause) => expect(operate(name, input)).rejects.toThrow(cause));
});

describe('a token', () => {
  test('is stored as a hash alone, and needs all of its secret', async () => {
    const { secret, id } = await holder(ALL);
    const stored = ['records.db', 'records.db-wal'].map((name) => readFileSync(join(home, name), 'latin1')).join();
    expect([stored.includes(id), stored.includes(secret.slice(-20))]).toEqual([true, false]);
    expect(JSON.stringify(await operate('list_tokens'))).not.toMatch(/hash|codeatlas_/);
    const wrong = secret.slice(0, -1) + (secret.endsWith('A') ? 'B' : 'A');
    for (const token of [wrong, id, '', undefined]) expect(await codeOf(as(token, 'list_repos'))).toBe('unauthorized');
  });

  test('ends at once where it is revoked, and within a second elsewhere', async () => {
    const { secret } = await holder(ALL);
    vi.useFakeTimers({ toFake: ['performance'] });
    const replica = createGate({ store, call: deployment.call, operatorTokens: [] });
    await Promise.all([gate.rightsOf(secret), replica.rightsOf(secret)]);
    await operate('revoke_token', { id: secret });
    await expect(gate.rightsOf(secret)).rejects.toThrow('revoked');
    vi.advanceTimersByTime(1000);
    await expect(replica.rightsOf(secret)).rejects.toThrow('revoked');
    await replica.close();
  });

  test('expires', async () => {
    const { secret } = await holder(ALL, { days: 1 });
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 86_400_000 });
    await expect(gate.rightsOf(secret)).rejects.toThrow('expired at');
  });

  test('does not come back with a namesake of its person', async () => {
    const { secret, person } = await holder(ALL);
    expect((await operate('remove_person', { name: person })).revoked).toBe(1);
    await operate('save_person', { name: person });
    await expect(gate.rightsOf(secret)).rejects.toThrow('revoked');
  });

  test.each([
    [ALL, {}, ['forbidden', 'forbidden', 'forbidden']],
    [ALL, { kind: 'person', scope: 'write' }, ['ok', 'forbidden', 'forbidden']],
    [ALL, { scope: 'admin' }, ['ok', 'ok', 'forbidden']],
    [ALL, { kind: 'person', scope: 'admin' }, ['ok', 'ok', 'ok']],
    [[{ '*': 'code', vault: 'none' }], { kind: 'person', scope: 'admin' }, ['ok', 'forbidden', 'ok']],
  ])('with %j and %j may write, operate and hand out rights: %j', async (grants, options, codes) => {
    const { secret } = await holder(grants, options);
    await operate('save_project', { name: 'all', repos: ['shop'] });
    const calls = [['save_project', { name: 'all', repos: ['shop'] }], ['list_dead_letters'], ['list_teams']];
    expect(await Promise.all(calls.map((call) => codeOf(as(secret, ...call))))).toEqual(codes);
  });

  test('alone decides the session, except that an agent may say that it is one', async () => {
    const { secret, person } = await holder([{ shop: 'code' }]);
    const claims = {
      access: { grants: [[{ repo: '*', level: 'code' }]], denies: [] },
      actor: { kind: 'person', name: 'boss' },
    };
    expect(await as(secret, 'get_my_access', {}, claims)).toMatchObject({
      token: { name: person, kind: 'agent' },
      page: { total: 1 },
    });
    expect(await codeOf(as(OPERATOR, 'list_teams', {}, { actor: { kind: 'agent', name: 'mcp' } }))).toBe('forbidden');
  });

  test('is held to its sizes', async () => {
    const { secret } = await holder(ALL, { max_bytes: 10_000 });
    const path = folderWith({ 'long.txt': 'a line of text\n'.repeat(2000) }, 'long');
    await operate('index_repository', { path });
    const { page } = await as(secret, 'get_source', { repo: 'long', path: 'long.txt', budget: 100_000 });
    expect(page.count).toBeGreaterThan(300);
    expect(page.count).toBeLessThan(10_000 / 15);
    expect(await codeOf(as(secret, 'get_impact', { diff: 'a'.repeat(10_000) }))).toBe('limit_exceeded');
    await operate('remove_repo', { repo: 'long' });
  });
});

describe('the audit log', () => {
  const linesOf = async (filter) =>
    (await operate('get_audit_log', filter)).entries
      .map(({ operation, repositories, outcome, calls }) => `${operation} [${repositories}] ${outcome} ${calls}`)
      .sort();

  test('says who called what on which repositories, and holds no argument', async () => {
    const { secret, person, id } = await holder([{ shop: 'code', 'pay-in': 'metadata' }]);
    vi.useFakeTimers({ toFake: ['Date'] });
    for (const name of ['addTax', 'anArgument']) await as(secret, 'who_calls', { repo: 'shop', function: name });
    await as(secret, 'search_symbols', { name: 'addTax' });
    await codeOf(as(secret, 'get_status', { repo: 'anArgument' }));
    await codeOf(as(secret, 'remove_repo', { repo: 'shop' }));
    expect(await linesOf({ who: person })).toEqual([
      'get_status [] not_found 1',
      'remove_repo [] forbidden 1',
      'search_symbols [pay-in,shop] ok 1',
      'who_calls [shop] ok 2',
    ]);
    expect(await linesOf({ who: id, repo: 'pay-in' })).toHaveLength(1);
    expect(JSON.stringify(await store.records.list('audit_page'))).not.toContain('anArgument');
  });

  test('names a repository that was removed', async () => {
    await operate('index_repository', { path: folderWith({ 'a.py': '' }, 'gone') });
    await operate('remove_repo', { repo: 'gone' });
    expect(await linesOf({ repo: 'gone' })).toEqual(['index_repository [gone] ok 1', 'remove_repo [gone] ok 1']);
  });

  test('learns what another process read', async () => {
    const bus = createInProcessBus();
    const [{ id, name }] = await store.repositories();
    const call = (_name, _input, { trail }) => bus.publish('read', { trail, repositories: [id] }).then(() => ({}));
    const front = createGate({ store, call, operatorTokens: [OPERATOR] });
    await front.listenOn(bus);
    await front.call('summarize', {}, { token: OPERATOR });
    await front.close();
    expect(await linesOf({ operation: 'summarize' })).toEqual([`summarize [${name}] ok 1`]);
  });

  test('keeps what it could not write, and replaces its oldest page', async () => {
    await store.records.update('audit_head', AUDIT_HEAD, () => ({ number: AUDIT_PAGES }));
    const pages = (await store.records.list('audit_page')).length;
    const update = vi.fn(store.records.update).mockRejectedValueOnce(new Error('The store is down.'));
    const flaky = createGate({
      store: { ...store, records: { ...store.records, update } },
      call: deployment.call,
      operatorTokens: [OPERATOR],
    });
    await flaky.call('list_jobs', {}, { token: OPERATOR });
    await flaky.close();
    await flaky.close();
    expect(await operate('get_audit_log', { operation: 'list_jobs' })).toMatchObject({
      entries: [{ calls: 1 }],
      older: expect.any(Number),
    });
    expect(await store.records.list('audit_page')).toHaveLength(pages);
  });
});
