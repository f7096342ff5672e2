import { createHash, randomBytes } from 'node:crypto';
import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { PASSING_KINDS, RECORD_KINDS } from '../services/ingest/backups/kinds.ts';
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
  expect([...kinds].sort()).toEqual(RECORD_KINDS.filter((kind) => !PASSING_KINDS.includes(kind)).sort());
  expect(await missingFrom(source.ask)).toEqual([]);
  for (const each of [secret, OPERATOR_TOKEN, model.env().CODEATLAS_MODEL_API_KEY])
    expect(unpacked(backup)).not.toContain(each);
});

test('too many records are refused before they are read, and the bulky ones can be left out', async () => {
  const { records } = source.store;
  const sizes = vi.spyOn(records, 'sizes').mockResolvedValue(new Map([['file_vectors', 300 * 2 ** 20]]));
  onTestFinished(() => sizes.mockRestore());
  await expect(source.backUp()).rejects.toThrow(/more than 256 MB.*--without/);
  const { holds } = await source.ask('export_backup', { without: ['embeddings', 'audit-log'] });
  expect([holds.annotation, holds.file_vectors, holds.audit_page]).toEqual([1, undefined, undefined]);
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
    ['shape of its kind', () => rewritten((lines) => (lines.find(({ record }) => record === 'goal').value = 5))],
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
