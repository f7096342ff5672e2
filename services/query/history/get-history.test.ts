import { existsSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startGitServer } from '../../../adapters/git/testing/server.ts';
import { folderWith, git, writeFiles } from '../../../tests/testing/folders.ts';
import { accessAt, checkout, localServices } from './testing/checkouts.ts';

const { json, text } = localServices();
const B = 'Author B <b@example.com>';
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const subjectsOf = ({ commits }) => commits.map(({ subject }) => subject);
const price = (rate, rounding, quote = "'") =>
  `export function addTax(net: number): number {\n  const unit = ${quote}cent${quote};\n  return net * ${rate};\n}\n\n` +
  `export function round(value: number): number {\n  return Math.${rounding}(value);\n}\n`;

describe('a history with moves, bots and sweeps', () => {
  const shop = checkout();
  const history = (input) => json('get_history', input, shop.session);
  beforeAll(() => {
    shop.commit('Start', { 'old/price.ts': price(1.1, 'floor') });
    shop.commit(`Raise the tax\r\n\r\nTried with ${TOKEN}\r\nand it held.`, { 'old/price.ts': price(1.2, 'floor') }, B);
    shop.git('checkout', '-qb', 'side');
    shop.git('checkout', '-q', 'main');
    shop.commit('Move', { 'old/price.ts': null, 'src/price.ts': price(1.2, 'floor') });
    shop.git('checkout', '-q', 'side');
    shop.commit('Round up', { 'old/price.ts': price(1.2, 'ceil') }, 'alias <alias@example.com>');
    shop.git('checkout', '-q', 'main');
    shop.git('merge', '-q', '--no-edit', 'side');
    const formatting = shop.commit('Format', { 'src/price.ts': price(1.2, 'ceil', '"') }, 'Author C <c@example.com>');
    const many = (mark) => Object.fromEntries(Array.from({ length: 51 }, (_, n) => [`notes/${n}.txt`, `${mark} ${n}`]));
    shop.commit('Import', many('a'));
    shop.commit('Sweep', many('b'), B);
    shop.commit('Bump', { 'notes/0.txt': 'c' }, 'dependabot[bot] <bot@example.com>');
    for (const n of [1, 2, 3]) {
      shop.commit(`Step ${n}`, {
        'src/cart.ts': `import { step } from './step.ts';\n// ${n}\n`,
        'src/step.ts': `export const step = ${n};\n`,
        'src/View.astro': `<p>${n}</p>\n`,
        'api/cart.py': `STEP = ${n}\n`,
      });
    }
    shop.commit('Tidy', {
      '.mailmap': `${B} <alias@example.com>\n`,
      '.git-blame-ignore-revs': `# Quotes\r\n${formatting}\r\n`,
    });
  });

  test('a file is followed through its move, also on a branch that edited the old name', async () => {
    const answer = await history({ target: 'src/price.ts' });
    expect(subjectsOf(answer).sort()).toEqual(['Format', 'Move', 'Raise the tax', 'Round up', 'Start']);
    expect(answer.churn).toEqual({
      commits: 5,
      changes: 3,
      first: '2024-01-01',
      last: '2024-01-05',
      former_paths: ['old/price.ts'],
    });
    expect(answer.authors).toMatchObject([
      { name: 'Author B', commits: 2 },
      { name: 'Author A', commits: 1 },
    ]);
    expect(answer.commits.find(({ body }) => body).body).toBe('Tried with REDACTED\nand it held.');
  });

  test('a symbol has the commits of its own lines, and blame looks through ignored ones', async () => {
    const answer = await history({ target: 'addTax' });
    expect(subjectsOf(answer)).toEqual(['Format', 'Raise the tax', 'Start']);
    expect(answer.blame).toMatchObject([
      { commit: { subject: 'Start' }, lines: 3, path: 'old/price.ts' },
      { commit: { subject: 'Raise the tax' }, ranges: [{ start: 3, end: 3 }] },
    ]);
  });

  test('bots and sweeps are listed, and do not count', async () => {
    const answer = await history({ target: 'notes/0.txt' });
    expect(answer.commits.map(({ noise }) => noise)).toEqual(['bot', 'sweeping', 'sweeping']);
    expect(answer.authors).toMatchObject([{ name: 'Author A', commits: 1 }]);
  });

  test('coupling is hidden only where imports were read and none joins the files', async () => {
    const { co_changes } = await history({ target: 'src/cart.ts' });
    expect(Object.fromEntries(co_changes.map(({ to, hidden_coupling }) => [to, hidden_coupling]))).toEqual({
      'api/cart.py': true,
      'src/step.ts': false,
      'src/View.astro': undefined,
    });
    const whole = await history({});
    expect(whole.hidden_couplings.map(({ from, to }) => `${from} ${to}`)).toEqual([
      'api/cart.py src/cart.ts',
      'api/cart.py src/step.ts',
    ]);
    expect(whole.hot_spots[0]).toMatchObject({ path: 'api/cart.py', changes: 3, authors: 1 });
  });

  test('pages fit their budget, and together hold the whole list', async () => {
    const paths = [];
    for (let offset = 0; offset !== undefined;) {
      const input = { target: 'notes', only: 'hot_spots', budget: 1000, offset };
      expect(Buffer.byteLength(await text('get_history', input, shop.session))).toBeLessThanOrEqual(1000);
      const { hot_spots, page } = await history(input);
      paths.push(...hot_spots.map(({ path }) => path));
      offset = page.next_offset;
    }
    expect(new Set(paths).size).toBe(51);
    await expect(history({ only: 'blame' })).rejects.toThrow('only: for this target, expected one of');
  });

  test('uncommitted lines are said to be so, and shift no blame, also after a staged move', async () => {
    shop.git('mv', 'src/price.ts', 'src/prix ü.ts');
    const edited = `// One\n// Two\n${price(1.3, 'ceil', '"')}export function fresh() {}\n`;
    writeFiles(shop.root, { 'src/prix ü.ts': edited });
    const answer = await history({ target: 'addTax' });
    expect(answer.blame).toMatchObject([
      { origin: 'uncommitted', ranges: [{ start: 5, end: 5 }] },
      {
        commit: { subject: 'Start' },
        ranges: [
          { start: 3, end: 4 },
          { start: 6, end: 6 },
        ],
      },
    ]);
    expect(answer.churn.former_paths).toEqual(['src/price.ts', 'old/price.ts']);
    expect(subjectsOf(await history({ target: 'round' }))).toEqual(['Round up', 'Start']);
    expect(await history({ target: 'fresh' })).toMatchObject({ commits: [], blame: [{ origin: 'uncommitted' }] });

    shop.commit('Rename', {});
    expect(subjectsOf(await history({ target: 'fresh' }))).toEqual(['Rename']);
  });

  test('shallow and partial clones say what they lack', async () => {
    const folder = folderWith({}, 'shallow');
    git(folder, 'clone', '-q', '--depth=2', pathToFileURL(shop.root).href, '.');
    const shallow = await json('get_history', { target: 'src/step.ts' }, { folder });
    expect(shallow).toMatchObject({ commits: [], gaps: [{ kind: 'shallow' }], blame: [{ origin: 'untraced' }] });
    git(folder, 'fetch', '-q', '--unshallow');
    writeFiles(folder, { 'new.txt': 'An edit' });
    expect(await json('get_history', { target: 'src/step.ts' }, { folder })).toMatchObject({
      churn: { commits: 3 },
      gaps: [],
    });

    const partial = folderWith({}, 'partial');
    shop.git('config', 'uploadpack.allowFilter', 'true');
    git(partial, 'clone', '-q', '--filter=blob:none', pathToFileURL(shop.root).href, '.');
    expect(await json('get_history', { target: 'src' }, { folder: partial })).toMatchObject({
      gaps: [{ kind: 'partial' }],
    });
  });
});

test('a nickname and a full name at one address are one author, and two full names are two', async () => {
  const { commit, session } = checkout('nicknames');
  [
    'ace <a@example.com>',
    'Author A <a@example.com>',
    'ace <a@example.com>',
    'Author B <a@example.com>',
    'Author A <a@example.com>',
    'bee <b@example.com>',
    'Author C <b@example.com>',
  ].forEach((author, n) => commit(`Step ${n}`, { 'a.py': `a = ${n}\n` }, author));
  const { authors } = await json('get_history', { target: 'a.py', only: 'authors' }, session);
  expect(authors.map(({ name }) => name).sort()).toEqual(['Author A', 'Author B', 'Author C']);
});

test('a missing blob costs only the move that needs it', async () => {
  const { commit, git: run, root, session } = checkout('holed');
  const lines = (name) => Array.from({ length: 20 }, (_, n) => `${name}_${n} = ${n}\n`).join('');
  commit('Start', { 'a.py': lines('a'), 'b.py': lines('b') });
  const blob = run('rev-parse', 'HEAD:a.py').trim();
  commit('Move a', { 'a.py': null, 'c.py': `${lines('a')}more = 1\n` });
  commit('Move b', { 'b.py': null, 'd.py': `${lines('b')}more = 1\n` });
  rmSync(join(root, '.git/objects', blob.slice(0, 2), blob.slice(2)), { force: true });
  const history = (target) => json('get_history', { target, only: 'commits' }, session);
  expect(subjectsOf(await history('c.py'))).toEqual(['Move a']);
  expect(await history('d.py')).toMatchObject({
    commits: [{ subject: 'Move b' }, { subject: 'Start' }],
    gaps: [{ kind: 'partial' }],
  });
});

test('a folder without git is an answer', async () => {
  const folder = folderWith({ 'a.py': 'a = 1\n' }, 'plain');
  expect(await text('get_history', { target: 'a.py' }, { folder })).toMatch(
    /File\nThere is no history: this is not a git checkout[^\n]*$/,
  );
});

test('a new file at the name of a moved one starts its own history, and an empty file has no blame', async () => {
  const { commit, session } = checkout('shim');
  commit('Start', { 'a.py': 'def one():\n    return 1\n' });
  commit('Move', { 'a.py': null, 'b.py': 'def one():\n    return 1\n', 'empty.py': '' });
  commit('Shim', { 'a.py': '', 'empty.py': null });
  expect(await json('get_history', { target: 'a.py' }, session)).toMatchObject({
    commits: [{ subject: 'Shim' }],
    blame: [],
    gaps: [],
  });
});

test('hidden paths, former ones too, neither show nor count', async () => {
  const { commit, session } = checkout('guarded');
  const spy = 'Vault Keeper <vault@example.com>';
  commit('Write the vault', { 'vault/key.py': 'def key():\n    return 1\n' }, spy);
  commit('Open the vault', { 'vault/key.py': null, 'key.py': 'def key():\n    return 1\n' });
  for (const n of [1, 2, 3])
    commit(`Turn vault/lock.py ${n}\n\nvault`, { 'vault/lock.py': `a = ${n}\n`, 'door.py': `b = ${n}\n` });
  commit('Paint\n\nIn green.', { 'door.py': 'b = 4\n' });
  const whole = await text('get_history', { target: 'key.py' }, session);
  expect(whole).toContain('Vault Keeper');

  const narrow = { ...session, access: accessAt('code', 'vault/') };
  for (const target of [undefined, '.', 'key.py', 'key.py::key', 'door.py']) {
    expect(JSON.stringify(await json('get_history', { target }, narrow))).not.toMatch(/vault/i);
    if (target) expect(JSON.stringify(await json('get_owner', { target }, narrow))).not.toMatch(/vault/i);
  }
  const all = await json('get_history', { target: '.' }, narrow);
  expect(all.commits.map(({ files }) => files)).toEqual([1, 1, 1, 1, 1]);
  expect(all.commits[0]).toMatchObject({ subject: 'Paint', body: 'In green.' });

  const names = await json('get_history', { target: 'door.py' }, { ...session, access: accessAt('metadata') });
  expect(names).toMatchObject({ churn: { commits: 4 }, blame: [] });
  expect(JSON.stringify(names)).not.toMatch(/Paint|green/);
});

test.skipIf(process.platform === 'win32')("no program that the repository's settings name is run", async () => {
  const { root, commit, session, git: run } = checkout('configured');
  commit('Start', { 'a.py': 'def one():\n    return 1\n', '.gitattributes': '*.py diff=own filter=own\n' });
  commit('Edit', { 'a.py': 'def one():\n    return 2\n' });
  const mark = join(root, '../ran');
  const programs = [
    'diff.external',
    'diff.own.textconv',
    'diff.own.command',
    'filter.own.clean',
    'core.fsmonitor',
    'gpg.program',
  ];
  for (const key of programs) run('config', key, `touch ${mark}; cat`);
  run('config', 'log.showSignature', 'true');
  run('config', 'blame.ignoreRevsFile', 'missing');
  utimesSync(join(root, 'a.py'), 1, 1);
  expect(await json('get_history', { target: 'one' }, session)).toMatchObject({
    churn: { commits: 2 },
    totals: { blame: 2 },
    gaps: [],
  });
  expect(existsSync(mark)).toBe(false);
});

test('a remote answers from its mirror as a checkout does', async () => {
  const { root, commit, session } = checkout('served');
  commit('Start', { 'a.py': 'def one():\n    return 1\n', '.mailmap': `${B} <alias@example.com>\n` });
  commit('Edit\n\nFor a reason.', { 'a.py': 'def one():\n    return 2\n' }, 'alias <alias@example.com>');
  const host = await startGitServer();
  onTestFinished(() => host.close());
  await json('add_repo', { url: host.push(root, 'mirrored') });
  const { repository, ...remote } = await json('get_history', { target: 'one', repo: 'mirrored' });
  expect(repository.name).toBe('mirrored');
  expect(remote).toMatchObject({ commits: [{ author: 'Author B', body: 'For a reason.' }, {}], gaps: [] });
  expect(await json('get_history', { target: 'one' }, session)).toMatchObject(remote);
});
