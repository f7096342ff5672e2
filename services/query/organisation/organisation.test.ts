import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { indexedOrganisation, seeing } from './testing/organisation.ts';

describe('services', () => {
  const { consumers, json, text } = indexedOrganisation({
    orders: {
      'pyproject.toml': '[project]\nname = "orders"\n',
      'orders/api.py': `from fastapi import FastAPI
app = FastAPI()
@app.get("/orders/{order_id}")
def get_order(order_id: int):
    """Loads one order with its invoice."""
@app.delete("/orders/{order_id}")
def drop_order(order_id: int): pass
def get_user(): pass
`,
      'migrations/1.sql': 'CREATE TABLE invoices (id int);\n',
    },
    web: {
      'src/orders.ts': `export const load = (id: string) => fetch(\`http://orders:8000/orders/\${id}\`);
export const guess = (base: string) => fetch(\`\${base}/orders/7\`);
export const other = () => fetch('https://api.example.com/orders/7');
export class Users { getUser() {} }
export function order() {}`,
    },
    reports: {
      'report.py': `import sqlite3
def get_user():
    return sqlite3.connect("").execute("SELECT id FROM invoices")
`,
    },
  });
  const places = ({ definitions }) => definitions.map(({ repository, id, match }) => `${match} ${repository}//${id}`);

  test('an endpoint is found however it is written, and by its handler', async () => {
    const callers = ['web src/orders.ts:1 request', 'web src/orders.ts:2 request?'];
    for (const target of ['GET /orders/{id}', 'get /orders/:id', 'GET /orders/7', 'get_order']) {
      expect(await consumers(target)).toEqual(callers);
    }
    expect(await text('find_consumers', { target: 'DELETE /orders/{id}' })).toContain('No consumers.');
    expect(await text('find_consumers', { target: 'GET /order/{id}' })).toContain('Near matches:\n');
  });

  test('a table is found by its name', async () => {
    expect(await consumers('table:Invoices')).toEqual(['reports report.py:3 query']);
    expect(await text('find_consumers', { target: 'invoices' })).toContain('orders//migrations/1.sql:1 Table invoices');
  });

  test('a name is found in every spelling, with exact hits first', async () => {
    expect(places(await json('search_symbols', { name: 'get_user' }))).toEqual([
      'exact orders//orders/api.py::get_user',
      'exact reports//report.py::get_user',
      'spelling web//src/orders.ts::Users.getUser',
    ]);
    for (const input of [{ name: 'Users.getUser' }, { name: 'web//getUser' }, { name: 'getUser', kind: 'Method' }]) {
      expect(places(await json('search_symbols', input))).toEqual(['exact web//src/orders.ts::Users.getUser']);
    }
    expect(places(await json('search_symbols', { name: 'orders.get_user', language: 'python' }))).toEqual([
      'exact orders//orders/api.py::get_user',
    ]);
    expect(places(await json('search_symbols', { name: 'drp_ordre' }))).toEqual([]);
    expect(places(await json('search_symbols', { name: 'dropOrdr' }))).toEqual([
      'near orders//orders/api.py::drop_order',
    ]);
    expect(await text('search_symbols', { name: 'dropOrdr' }, seeing({ web: 'code' }))).not.toContain('drop_order');
  });

  test('a project narrows every search', async () => {
    await json('save_project', { name: 'Back', repos: ['orders', 'reports'], description: 'No browser' });
    const project = 'back';
    expect((await json('search_symbols', { name: 'getUser', project })).totals).toEqual({
      exact: 0,
      spelling: 2,
      near: 0,
    });
    expect(await consumers('GET /orders/{id}', { project })).toEqual([]);
    const found = await json('search_text', { pattern: 'get_user', project, offset: 1 });
    expect([found.page.total, found.matches.map(({ repository }) => repository)]).toEqual([2, ['reports']]);
    await expect(json('search_text', { pattern: 'a', project, path: 'nowhere' })).rejects.toThrow('has a file at');
    await expect(json('search_symbols', { name: 'a', project: 'front' })).rejects.toThrow('Known projects: Back.');
  });

  test('one ranking spans a project, and its pages do not overlap', async () => {
    await json('save_project', { name: 'all', repos: ['orders', 'reports', 'web'] });
    const ids = async (input) =>
      (await json('query_codebase', { query: 'one order with its invoice', project: 'all', ...input })).hits.map(
        ({ repository, id }) => `${repository}//${id}`,
      );
    const whole = await ids({ top_k: 6 });
    expect(whole[0]).toBe('orders//orders/api.py::get_order');
    expect(whole.some((id) => id.startsWith('web//'))).toBe(true);
    expect([...(await ids({ top_k: 3 })), ...(await ids({ top_k: 3, offset: 3 }))]).toEqual(whole);
  });

  test('what a caller cannot see of a project does not exist for them, and survives their changes', async () => {
    await json('save_project', { name: 'pair', repos: ['orders', 'web'] });
    const [webTeam, reportsTeam] = [seeing({ web: 'code', reports: 'code' }), seeing({ reports: 'code' })];
    expect(await text('get_project', { name: 'pair' }, webTeam)).toBe('pair: 1 repository\nweb (no commit), fresh');
    expect(await text('list_projects', {}, reportsTeam)).not.toContain('pair');
    for (const name of ['get_project', 'remove_project']) {
      await expect(json(name, { name: 'pair' }, reportsTeam)).rejects.toThrow('Unknown project "pair"');
    }
    for (const name of ['pair', 'free']) {
      await expect(json('save_project', { name, repos: ['reports'] }, reportsTeam)).rejects.toThrow(
        `Unknown project "${name}". Only a token that sees all code can make a new one.`,
      );
    }
    const members = async () => (await json('get_project', { name: 'pair' })).repositories.map(({ name }) => name);
    await json('save_project', { name: 'pair', repos: ['reports'] }, webTeam);
    expect(await members()).toEqual(['orders', 'reports']);
    await json('remove_project', { name: 'pair' }, webTeam);
    expect(await members()).toEqual(['orders']);
    await json('remove_project', { name: 'pair' });
    expect(await text('list_projects')).not.toContain('pair');
  });
});

describe('checkouts', () => {
  const use = "import { go } from 'lib';\ngo();\n";
  const { consumers, json, write, add, rootOf } = indexedOrganisation({
    lib: { 'package.json': { name: 'lib' }, 'index.js': 'export function go() {}\nexport function stop() {}\n' },
  });
  const git = (...words) =>
    execFileSync(
      'git',
      ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false', ...words],
      { cwd: rootOf('app') },
    );

  test("worktrees of one repository count once, and the caller's own stands for them", async () => {
    write('app', { 'a.js': use });
    git('init', '-q', '-b', 'main');
    git('add', '-A');
    git('commit', '-qm', 'start');
    git('worktree', 'add', '-q', rootOf('a-feature'));
    await add('app');
    await add('a-feature');
    expect(await consumers('lib//go')).toEqual(['app a.js:1 import', 'app a.js:2 call']);
    const { span, totals } = await json('find_consumers', { target: 'go' }, { folder: rootOf('a-feature') });
    expect([span.other_checkouts.names, totals.repositories]).toEqual([['app'], [{ name: 'a-feature', uses: 2 }]]);
  });

  test('an edit at either end shows without indexing again', async () => {
    write('app', { 'b.js': "import { halt } from 'lib';\n" });
    expect(await consumers('lib//stop')).toEqual([]);
    write('lib', { 'index.js': 'export function go() {}\nfunction stop() {}\nexport { stop as halt };\n' });
    expect(await consumers('lib//stop')).toEqual(['app b.js:1 import']);
  });

  test('of many checkouts, those that matter are checked, and no other is called fresh', async () => {
    for (let number = 0; number < 13; number++) await add(`other${number}`, { 'notes.md': `${number}` });
    write('app', { 'a.js': `\n${use}` });
    const answer = await json('find_consumers', { target: 'lib//go' });
    expect(answer.consumers.map(({ line }) => line)).toEqual([3, 2]);
    expect(answer.span.repositories).toMatchObject([
      { name: 'app', fresh: true },
      { name: 'lib', fresh: true },
    ]);
    expect([answer.span.not_fresh.total, answer.is_incomplete]).toEqual([13, true]);
  });
});
