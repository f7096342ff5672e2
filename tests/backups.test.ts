import { createHash, randomBytes } from 'node:crypto';
import { copyFileSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { writeBundle } from '../cli/bundles/export.ts';
import { AUDIT_PAGES, auditSlotOf } from '../contracts/audit.ts';
import { BACKUP_LIMITS } from '../contracts/backups.ts';
import { CodeatlasError } from '../contracts/errors.ts';
import { operationNamed } from '../contracts/operations/registry.ts';
import { removalIdOf } from '../contracts/removals.ts';
import { KEPT_KINDS } from '../services/ingest/backups/kinds.ts';
import { startEmbeddingServer } from '../services/summarizer/embeddings/testing/embedding-server.ts';
import { startModelServer } from '../services/summarizer/testing/model-server.ts';
import { commitAll, folderWith, git, repositoryWith } from './testing/folders.ts';
import { productIn } from './testing/product.ts';
import { answersOf, missingFrom, usableReply, writeEveryKind } from './testing/records/every-kind.ts';
import { linesOf, unpacked } from './testing/records/files.ts';
import { homeWith, OPERATOR_TOKEN, PERSON } from './testing/records/home.ts';
import { checkoutOf, FILES } from './testing/records/repositories.ts';
import { useOnly } from './testing/records/settings.ts';

const ALL = { access: true, remotes: true };
const REMOVABLE = /^(remote|deny|project|goal|plan_folder|sent_plan|asset|asset_content) /;

let model, embeddings, source, secret, answers, backup;
beforeAll(async () => {
  [model, embeddings] = await Promise.all([startModelServer(), startEmbeddingServer()]);
  model.respond = usableReply;
  useOnly({ ...model.env(), ...embeddings.env, CODEATLAS_ALLOWED_REMOTES: 'file:///' });
  source = await homeWith([checkoutOf('till'), checkoutOf('post')]);
  secret = await writeEveryKind(source, pathToFileURL(repositoryWith({ 'a.py': 'a = 1\n' })).href);
  answers = await answersOf(source.ask);
  backup = await source.backUp();
  // docs/backups.md says when to keep one.
  if (process.env.TEST_KEEP_BACKUP) {
    copyFileSync(backup, process.env.TEST_KEEP_BACKUP);
    writeFileSync(`${process.env.TEST_KEEP_BACKUP}.token`, `${secret}\n`);
  }
});
afterAll(() => Promise.all([model.close(), embeddings.close()]));

const saved = (bytes) => join(folderWith({ other: bytes }), 'other');
const notesIn = async ({ ask }, repo = 'till') =>
  (await ask('list_annotations', { repo })).annotations.map(({ text }) => text).sort();

/** Another backup, with a checksum that fits. */
function rewritten(change) {
  const lines = linesOf(backup);
  change(lines);
  const body = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
  const end = { kind: 'end', sha256: createHash('sha256').update(body).digest('hex') };
  return saved(gzipSync(`${body}${JSON.stringify(end)}\n`));
}

test('a backup holds every kind of record but work under way, and no secret', async () => {
  const kinds = new Set(linesOf(backup).flatMap(({ record }) => record ?? []));
  expect([...kinds].sort()).toEqual(KEPT_KINDS.toSorted());
  expect(await missingFrom(source.ask)).toEqual([]);
  for (const each of [secret, OPERATOR_TOKEN, model.env().CODEATLAS_MODEL_API_KEY])
    expect(unpacked(backup)).not.toContain(each);
});

test('the bulky records can be left out', async () => {
  const { holds } = await source.ask('export_backup', { without: ['embeddings', 'audit-log'] });
  expect([holds.annotation, holds.file_vectors, holds.audit_page]).toEqual([1, undefined, undefined]);
});

test('a record that does not fit its kind is named and left out, so that the backup can be restored', async () => {
  const home = await homeWith();
  await home.store.records.update('person', 'cashier', () => ({ name: 'cashier', teams: [] }));
  await home.store.records.update('person', 'chief', () => ({ name: 'chief', teems: [] }));
  expect(await home.ask('export_backup')).toMatchObject({ holds: { person: 1 }, damaged: ['person chief'] });
});

describe('a long audit log', () => {
  const pageOf = (number, repositories = []) => {
    const at = new Date(number * 60_000).toISOString();
    const call = { name: 'owner', kind: 'person', credential: 'operator', operation: 'who_calls', outcome: 'ok' };
    return { number, entries: [{ ...call, at, repositories, calls: 1 }] };
  };
  async function homeWithPages(pages) {
    const home = await homeWith();
    await home.store.records.replaceAll([
      ...pages.map((after) => ({ kind: 'audit_page', id: auditSlotOf(after.number), after })),
      { kind: 'audit_head', id: 'head', after: { number: pages.at(-1).number } },
    ]);
    return home;
  }
  const minutesIn = async ({ store }) =>
    (await store.records.list('audit_page'))
      .sort((a, b) => a.number - b.number)
      .map(({ entries }) => Date.parse(entries[0].at) / 60_000);
  const around = Array.from({ length: 12 }, (_, index) => AUDIT_PAGES - 5 + index);

  test('counts against no limit on memory, and a restore that stopped goes on in order', async () => {
    const { heldMegabytes } = BACKUP_LIMITS;
    onTestFinished(() => void Object.assign(BACKUP_LIMITS, { heldMegabytes }));
    BACKUP_LIMITS.heldMegabytes = 1;
    const from = await homeWithPages(around.map((number) => pageOf(number, ['r'.repeat(2 ** 19)])));
    const file = await from.backUp();

    const to = await homeWith();
    const { records } = to.store;
    const { replaceAll } = records;
    const full = new CodeatlasError('unavailable', 'The disk is full.');
    vi.spyOn(records, 'replaceAll').mockImplementationOnce(replaceAll).mockRejectedValueOnce(full);
    await expect(to.restore(file)).rejects.toThrow('a repeat adds the rest');
    expect(await minutesIn(to)).toEqual(around.slice(0, 8));
    expect((await to.restore(file)).records).toEqual({ added: 4, merged: 0, known: 8 });
    expect(await minutesIn(to)).toEqual(around);

    await from.store.records.update('asset_content', 'a', () => ({ text: 'a'.repeat(2 ** 20), companions: [] }));
    await expect(from.backUp()).rejects.toThrow('that people write have more than 1 MB');
  });

  test('gives up its oldest pages where the ring is nearly full, and none of those here', async () => {
    const file = await (await homeWithPages(around.map((number) => pageOf(number)))).backUp();
    const last = AUDIT_PAGES - 23;
    const to = await homeWithPages([pageOf(1), pageOf(last)]);
    for (const added of [3, 0]) {
      expect(await to.restore(file)).toMatchObject({
        records: { added },
        conflicts: ['the audit log has no room for the oldest 9 pages'],
      });
    }
    expect(await minutesIn(to)).toEqual([1, last, ...around.slice(-3)]);
  });
});

describe('a restore', () => {
  test('gives clones at other paths the same answers, and pays no model', async () => {
    const paid = model.requests.length + embeddings.requests.length;
    const home = await homeWith([checkoutOf('till'), checkoutOf('post')]);
    const before = await home.records();
    const checked = await home.restore(backup, { ...ALL, check: true });
    expect(await home.records()).toEqual(before);
    expect(await home.restore(backup, ALL)).toEqual({ ...checked, outcome: 'restored', conflicts: [], waiting: [] });

    const restored = await home.records();
    expect((await home.restore(backup, ALL)).records).toEqual({ added: 0, merged: 0, known: checked.records.added });
    expect(await home.records()).toEqual(restored);

    expect(await answersOf(home.ask)).toEqual(answers);
    expect(model.requests.length + embeddings.requests.length).toBe(paid);
    expect(JSON.stringify(await home.ask('get_source', { repo: 'kiosk', path: 'a.py' }))).toContain('a = 1');
    const asCashier = (name) => home.gate.call(name, { repo: 'till' }, { token: secret });
    expect((await asCashier('list_annotations')).annotations).toEqual([]);
    expect((await asCashier('get_decisions')).decisions).toHaveLength(1);
  });

  test('into an empty home keeps the records for their repositories, and leaves access out unasked', async () => {
    const home = await homeWith();
    expect(await home.restore(backup)).toMatchObject({ waiting: ['till'], left_out: { access: 4, remotes: 1 } });
    await expect(home.gate.identify(secret)).rejects.toMatchObject({ code: 'unauthorized' });
    for (const name of ['till', 'post']) await home.ask('index_repository', { path: checkoutOf(name) });
    expect(await notesIn(home)).toEqual(['Ask finance first ✋']);
    await home.restore(backup);
    expect(await answersOf(home.ask)).toEqual(answers);
  });

  test('into its own home changes nothing', async () => {
    const before = await source.records();
    expect((await source.restore(backup, ALL)).records).toMatchObject({ added: 0, merged: 0 });
    expect(await source.records()).toMatchObject(before);
  });

  test('into a used home keeps what is there, and its decision stays in force', async () => {
    const home = await homeWith([checkoutOf('till')]);
    const ask = (name, input) => home.ask(name, { repo: 'till', ...input });
    await ask('add_annotation', { target: 'refund', text: 'Written here' });
    const { decision } = await ask('propose_decision', { title: 'Own', behaviour: 'Other.', feature: 'Checkout' });
    await ask('approve_decision', { id: decision.id, version: 1 });
    const { conflicts } = await home.restore(backup);
    expect(conflicts).toEqual([expect.stringContaining(`is a proposal here, because ${decision.id} is in force`)]);
    expect(await notesIn(home)).toEqual(['Ask finance first ✋', 'Written here']);
    const statuses = (await ask('get_decisions')).decisions.map(({ title, status }) => `${title} ${status}`);
    expect(statuses.sort()).toEqual(['Own approved', 'Pay once proposed']);
  });

  test('of an earlier and a later backup gives the later state, in either order', async () => {
    const home = await homeWith([checkoutOf('till')]);
    await home.restore(backup, { access: true });
    const ask = (name, input) => home.ask(name, { repo: 'till', ...input });
    await ask('update_annotation', { id: (await ask('list_annotations')).annotations[0].id, status: 'resolved' });
    await ask('close_decision', { id: (await ask('get_decisions')).decisions[0].id, outcome: 'retired' });
    await ask('set_finding_status', { id: 'BUG-000001', status: 'false_positive', reason: 'Meant so' });
    await ask('disable_asset', { id: 'round-late' });
    await ask('declare_intent', { goal: 'Charge less' });
    await home.ask('revoke_token', { id: secret });
    const later = await home.backUp();
    const expected = await answersOf(home.ask);

    await home.restore(backup, { access: true });
    const other = await homeWith([checkoutOf('till')]);
    for (const file of [backup, later]) await other.restore(file, { access: true });
    for (const each of [home, other]) {
      expect(await answersOf(each.ask)).toEqual(expected);
      await expect(each.gate.identify(secret)).rejects.toThrow('revoked');
    }
  });

  test('leaves out what was removed since, also in a home that was rebuilt, unless it is asked', async () => {
    const home = await homeWith([checkoutOf('till'), checkoutOf('post')]);
    const ask = (name, input) => home.ask(name, { repo: 'till', ...input });
    await home.restore(backup, ALL);
    await ask('create_asset', { id: 'tentative', description: 'Perhaps', body: 'Not sure.' });
    const earlier = await home.backUp();
    const idsHere = async () =>
      Object.keys(await home.records())
        .filter((key) => REMOVABLE.test(key))
        .sort();
    const before = await idsHere();

    const { records } = home.store;
    const [[goal], [{ groups }]] = [await records.list('goal'), await records.list('grouping')];
    await home.ask('remove_goal', { id: goal.id });
    await home.ask('remove_project', { name: 'retail' });
    await home.ask('forget_plans', { folder: 'drafts' });
    await home.ask('remove_repo', { repo: 'kiosk' });
    await home.ask('remove_deny', { repo: 'till', glob: 'src/pay/' });
    await ask('discard_draft', { id: 'tentative' });
    await ask('save_features', { revision: (await ask('list_features')).revision, remove: [groups[0].id] });
    const after = await idsHere();

    const report = await home.restore(earlier, ALL);
    expect(await idsHere()).toEqual(after);
    expect(JSON.stringify(await ask('list_features'))).not.toContain('Card payments');
    expect(report.stay_removed).toEqual([
      'remote kiosk',
      'deny till src/pay/',
      'project retail',
      'part of grouping till',
      'part of asset till/tentative',
      `goal ${goal.id}`,
      'plan_folder drafts',
    ]);

    const rebuilt = await homeWith([checkoutOf('till'), checkoutOf('post')]);
    await rebuilt.restore(await home.backUp(), ALL);
    expect((await rebuilt.restore(earlier, ALL)).stay_removed).toEqual(report.stay_removed);

    expect((await home.restore(earlier, { ...ALL, removed: true })).stay_removed).toEqual([]);
    expect(await idsHere()).toEqual(before);
    expect(JSON.stringify(await ask('list_features'))).toContain('Card payments');
  });

  test('tells remotes by their records and branches, whatever graphs are here', async () => {
    const home = await homeWith();
    const origin = repositoryWith({ 'a.py': 'a = 1\n' });
    git(origin, 'branch', 'next');
    const url = pathToFileURL(origin).href;
    await home.ask('add_repo', { url, name: 'stall' });
    await home.ask('add_repo', { url, name: 'next', branch: 'next' });
    const file = await home.backUp();
    await home.ask('remove_repo', { repo: 'next' });
    // As if records.db had been moved away.
    await home.store.records.update('remote', 'remote-stall', () => undefined);
    await home.store.records.update('removal', removalIdOf('remote', 'remote-stall'), () => undefined);

    expect((await home.restore(file)).left_out.remotes).toBe(1);
    expect(await home.restore(file, ALL)).toMatchObject({ conflicts: [], stay_removed: ['remote next'] });
    expect((await home.store.repositories()).map(({ name }) => name)).toEqual(['stall']);
    expect((await home.ask('get_status', { repo: 'stall' })).repository.fresh).toBe(true);
  });

  test('refuses a value of the wrong shape in any kind of record', async () => {
    const home = await homeWith();
    const samples = new Map(linesOf(backup).map((line) => [line.record, line]));
    for (const kind of KEPT_KINDS) {
      const line = samples.get(kind);
      const value = { ...line.value, [Object.keys(line.value)[0]]: [[null]] };
      const file = rewritten((lines) => lines.splice(1, Infinity, { ...line, value }));
      await expect(home.restore(file, ALL), kind).rejects.toThrow(`on line 2, the record ${kind} `);
    }
    expect(await home.records()).toEqual({});
  });

  test('knows a repository under another name by its commits, and never by its name alone', async () => {
    const home = await homeWith([checkoutOf('till', 'register'), folderWith(FILES.till, 'till')]);
    await home.restore(backup);
    expect([await notesIn(home, 'register'), await notesIn(home)]).toEqual([['Ask finance first ✋'], []]);
    await expect(home.restore(backup, { map: ['shop=till'] })).rejects.toThrow('no repository named "shop"');
    expect((await home.restore(backup, { map: ['till=till'] })).moved).toEqual([{ from: 'till', to: 'till' }]);
    expect(await notesIn(home)).toEqual(['Ask finance first ✋']);
  });

  test('keeps a kind that a later release added', async () => {
    const home = await homeWith();
    await home.restore(rewritten((lines) => lines.push({ record: 'novel', id: 'a', format: 1, value: [1] })));
    expect(linesOf(await home.backUp())).toContainEqual({ record: 'novel', id: 'a', format: 1, value: [1] });
  });

  test('takes a backup of several pieces', async () => {
    const [from, to] = [await homeWith(), await homeWith()];
    const text = randomBytes(1_300_000).toString('base64');
    await from.store.records.update('asset_content', 'shared/a/b', () => ({ text, companions: [] }));
    await to.restore(await from.backUp());
    for (const { store } of [from, to])
      expect((await store.records.snapshot([])).map(({ value }) => JSON.parse(value).text === text)).toEqual([true]);
  });

  const edited = (kind, change) => rewritten((lines) => change(lines.find(({ record }) => record === kind)));
  const flipped = (bytes) => bytes.map((byte, index) => (index === bytes.length >> 1 ? byte ^ 1 : byte));
  test.each([
    ['is empty', () => saved('')],
    ['cut short', () => saved(readFileSync(backup).subarray(0, -4))],
    ['cut short', () => saved(gzipSync(unpacked(backup).replace(/.*\n$/, '')))],
    ['is refused', () => saved(flipped(readFileSync(backup)))],
    ['checksum does not match', () => saved(gzipSync(unpacked(backup).replace('finance', 'Finance')))],
    [
      'not a Codeatlas backup',
      () => join(import.meta.dirname, '../services/ingest/bundles/testing/version-1.codeatlas'),
    ],
    ['format version 2, and this Codeatlas reads 1', () => rewritten(([header]) => (header.version = 2))],
    ['has format 2, and this Codeatlas knows 1', () => rewritten((lines) => (lines.at(-1).format = 2))],
    ['shape of its kind', () => edited('goal', (line) => (line.value = 5))],
    ['entries.0.target.pin', () => edited('annotation', ({ value }) => delete value.entries[0].target.pin)],
    ['decisions.0.versions', () => edited('decisions', ({ value }) => (value.decisions[0].versions = []))],
    ['expiresAt: is no time', () => edited('token', ({ value }) => (value.expiresAt = 'never'))],
    ['its value has the id retail', () => edited('project', (line) => (line.id = 'other'))],
    ['its id is no list', () => edited('intent', (line) => (line.id = 'till'))],
    ['symbols', () => edited('file_summary', ({ value }) => (value.symbols = {}))],
  ])('refuses a file whole: %s', async (cause, fileOf) => {
    const home = await homeWith();
    await expect(home.restore(fileOf(), ALL)).rejects.toThrow(cause);
    expect([await home.store.records.snapshot([]), await home.store.repositories()]).toEqual([[], []]);
  });
});

test('records stay with a folder that becomes a git repository', async () => {
  const folder = folderWith(FILES.till, 'till');
  const home = await homeWith([folder]);
  await home.ask('add_annotation', { repo: 'till', target: 'charge', text: 'Before git' });
  git(folder, 'init', '-q');
  commitAll(folder);
  expect(await notesIn(home)).toEqual(['Before git']);
});

test('with a damaged records.db, questions about code answer and say what they lack, and all else is refused', async () => {
  const folder = checkoutOf('till');
  const { home, ask, gate } = await homeWith([folder]);
  const repo = 'till';
  const plain = await ask('who_calls', { repo, function: 'charge' });
  await ask('add_annotation', { repo, target: 'charge', text: 'Ask finance first' });
  await ask('save_project', { name: 'retail', repos: [repo] });
  const path = join(home, 'records.db');
  for (const ending of ['', '-wal', '-shm']) renameSync(path + ending, `${path}.kept${ending}`);
  writeFileSync(path, Buffer.alloc(8192, 7));
  const cause = `${path} is damaged. Move it away with its -wal file, and run \`codeatlas backup restore FILE --access --remotes\``;

  const bare = await ask('who_calls', { repo, function: 'charge' });
  expect(bare).toEqual({
    ...plain,
    repository: { ...plain.repository, without_records: expect.stringContaining(cause) },
  });
  writeFileSync(join(folder, 'src/fee.ts'), 'export function surcharge() {}\n');
  for (const [name, input] of Object.entries({
    query_codebase: { query: 'surcharge' },
    get_impact: { target: 'surcharge' },
    get_file_summary: { path: 'src/fee.ts' },
    search_text: { pattern: 'surcharge' },
  })) {
    const text = operationNamed(name).render(await ask(name, { repo, ...input }));
    expect(text, name).toContain(`WITHOUT NOTES, DECISIONS AND OTHER RECORDS: ${cause}`);
    expect(text, name).toContain('surcharge');
  }
  for (const name of ['list_annotations', 'get_decisions', 'check_alignment', 'list_features'])
    await expect(ask(name, { repo }), name).rejects.toThrow(cause);
  await expect(ask('query_codebase', { project: 'retail', query: 'charge' })).rejects.toThrow(cause);
  await expect(gate.identify(secret)).rejects.toThrow(cause);
});

describe('access', () => {
  const file = () => ({ data: readFileSync(backup, 'base64') });

  test('no issued token makes or restores a backup, nor does an agent with the operator’s', async () => {
    const { gate } = await homeWith();
    const operate = (name, input) => gate.call(name, input, { token: OPERATOR_TOKEN });
    await operate('save_team', { name: 'all' });
    await operate('save_grant', { team: 'all', repo: '*', level: 'code' });
    await operate('save_person', { name: 'chief', join: ['all'] });
    const { secret: token } = await operate('issue_token', { person: 'chief', kind: 'person', scope: 'admin' });
    for (const session of [{ token }, { token: OPERATOR_TOKEN, actor: { kind: 'agent' } }]) {
      await expect(gate.call('export_backup', {}, session)).rejects.toMatchObject({ code: 'forbidden' });
      const checking = gate.call('import_backup', { ...file(), check: true }, session);
      await expect(checking).rejects.toMatchObject({ code: 'forbidden' });
    }
    expect((await operate('export_backup', {})).holds).toMatchObject({ token: 1 });
  });

  async function guardedHome(folder) {
    const from = await homeWith([folder]);
    const operate = (name, input) => from.gate.call(name, input, { token: OPERATOR_TOKEN });
    await operate('save_deny', { repo: 'till', glob: 'src/pay/' });
    const tokens = {};
    for (const level of ['code', 'none']) {
      await operate('save_team', { name: level });
      await operate('save_grant', { team: level, repo: '*', level: 'code' });
      await operate('save_grant', { team: level, repo: 'till', level });
      await operate('save_person', { name: level, join: [level] });
      tokens[level] = (await operate('issue_token', { person: level })).secret;
    }
    return { from, tokens, backedUp: await from.backUp() };
  }

  async function expectGuarded({ gate }, repo, tokens) {
    const filesFor = async (token) => JSON.stringify(await gate.call('list_files', { repo, path: 'src' }, { token }));
    expect(await filesFor(OPERATOR_TOKEN)).toContain('src/pay');
    expect(await filesFor(tokens.code)).not.toContain('src/pay');
    await expect(filesFor(tokens.none)).rejects.toMatchObject({ code: 'not_found' });
  }

  test('a repository shows no more under another name', async () => {
    const { tokens, backedUp } = await guardedHome(checkoutOf('till'));
    const to = await homeWith([checkoutOf('till', 'Register'), checkoutOf('till', 'spare')]);
    await to.restore(backedUp, { access: true });
    for (const repo of ['Register', 'spare']) await expectGuarded(to, repo, tokens);
    expect(await to.restore(backedUp, { access: true })).toMatchObject({ conflicts: [], records: { added: 0 } });
  });

  test('nor does one that arrives after the restore, and any other keeps the rules of its own name', async () => {
    const folder = checkoutOf('till');
    const { from, tokens, backedUp } = await guardedHome(folder);
    const bundle = await writeBundle(from.ask, { repo: 'till' }, join(folderWith(), 'till.codeatlas'), false);
    const to = await homeWith();
    await to.restore(backedUp, { access: true });
    const waiting = await to.backUp();
    // The gate then holds the rules as they were.
    await to.gate.identify(tokens.code);
    await to.ask('index_repository', { path: checkoutOf('till', 'Register') });
    await expectGuarded(to, 'Register', tokens);
    await to.ask('add_repo', { url: pathToFileURL(folder).href, name: 'hosted' });
    await expectGuarded(to, 'hosted', tokens);
    await to.ask('import_bundle', { data: readFileSync(bundle.file, 'base64'), name: 'copy' });
    await expectGuarded(to, 'copy', tokens);
    await to.ask('index_repository', { path: checkoutOf('post') });
    const denies = await to.store.records.list('deny');
    expect(denies.map(({ repo }) => repo).sort()).toEqual(['copy', 'hosted', 'register', 'till']);

    const third = await homeWith([checkoutOf('till', 'counter')]);
    await third.restore(waiting, { access: true });
    await expectGuarded(third, 'counter', tokens);
  });

  test('nor does a checkout whose folder is renamed', async () => {
    const folder = checkoutOf('till');
    const { from, tokens } = await guardedHome(folder);
    const path = join(folder, '../counter');
    renameSync(folder, path);
    await from.ask('index_repository', { path });
    await expectGuarded(from, 'counter', tokens);
  });

  test('on a user’s machine, only a person who has answered brings approvals in', async () => {
    const home = await homeWith();
    const agent = { kind: 'agent', name: 'owner' };
    for (const session of [{}, { actor: PERSON.actor }, { ...PERSON, actor: agent }])
      await expect(home.ask('import_backup', file(), session)).rejects.toThrow('only a person restores');
    await expect(home.gate.call('import_backup', file(), { token: OPERATOR_TOKEN })).rejects.toThrow('only a person');
    expect(await home.store.records.list('decisions')).toEqual([]);
  });
});

test.runIf(process.platform === 'linux')('the commands write a private file, and ask before restoring', async () => {
  const folder = folderWith();
  const { run, output } = productIn(folder, { env: { CODEATLAS_HOME: source.home } }).resident();
  expect(await output('backup', 'create', 'mine')).toMatch(/^Wrote mine \(\d+ KB\): \d+ records/);
  expect(statSync(join(folder, 'mine')).mode & 0o777).toBe(0o600);
  expect((await run('backup', 'create', 'mine')).stderr).toContain('--force overwrites it');
  expect((await run('backup', 'create', 'none/mine')).stderr).toContain('cannot write none/mine');
  expect(readdirSync(folder)).toEqual(['mine']);
  expect(await output('backup', 'restore', 'mine', '--check')).toContain('is sound');
  expect((await run('backup', 'restore', 'mine')).stderr).toContain('only a person restores');

  const answering = (typed) => productIn(folder).answering('backup restore mine', 'type restore', typed);
  expect(await answering('y\n')).toMatch(/is sound[^]*Nothing was restored/);
  expect(await answering('restore\n')).toMatch(/Restored the backup of .*: \d\d records added/);
});
