import { join } from 'node:path';
import { Spec, Validation } from '@cyclonedx/cyclonedx-library';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { folderWith, writeFiles } from '../../../tests/testing/folders.ts';
import { productIn } from '../../../tests/testing/product.ts';
import { indexedRepository } from '../../query/testing/indexed-repository.ts';
import { advisory, before, CRITICAL, MEDIUM, startOsv, zipOf } from './testing/osv.ts';

const locked = (version, more) => ({ version, resolved: 'https://registry.npmjs.org/x/-/x.tgz', ...more });
const NEEDS = {
  dependencies: { web: '1', qs: '6', '@acme/auth': '1', fork: '1' },
  devDependencies: { old: 'npm:lodash@3' },
};
const lockWith = (more) =>
  JSON.stringify(
    {
      lockfileVersion: 3,
      packages: {
        '': NEEDS,
        'node_modules/@acme/auth': {
          version: '1.0.0',
          resolved: 'https://user:hunter2@npm.acme.test/@acme/auth/-/a.tgz',
        },
        'node_modules/fork': { version: '1.0.0', resolved: 'git+https://git.acme.test/fork.git#1' },
        'node_modules/old': locked('3.10.1', { name: 'lodash', dev: true }),
        'node_modules/qs': locked('6.11.0', { integrity: `sha1-${Buffer.alloc(20).toString('base64')}` }),
        'node_modules/web': locked('1.0.0', { dependencies: { qs: '5' } }),
        'node_modules/web/node_modules/qs': locked('5.0.0'),
        ...more,
      },
      // Larger than the index reads.
      padding: ' '.repeat(2 ** 20),
    },
    undefined,
    2,
  );
const FILES = {
  'package.json': JSON.stringify(NEEDS),
  'package-lock.json': lockWith(),
  'src/a.ts': "import qs from 'qs';\nimport get from 'old/get';\n",
  'node_modules/x/yarn.lock': 'not read',
  '.codeatlasignore': '*.lock\ngo.mod\nfixtures/*\n',
  'fixtures/yarn.lock': 'not read',
  // It lacks lodash, so Node finds the one above.
  'src/package-lock.json': '{ "packages": {} }',
  // As PowerShell redirects it.
  'api/requirements.txt': Buffer.from(
    '\uFEFFPyYAML==5.3 --hash=x\r\nobscure==1.0 --hash=x\r\npillow==8.0+simd --hash=x\r\n',
    'utf16le',
  ),
  'api/main.py': 'import os\nimport yaml\nimport mystery\n',
  'svc/go.mod':
    'module example.com/svc\n\ngo 1.22.1\n\nrequire (\n\tx.test/net v0.1.0\n\tgo.acme.test/secret v1.0.0\n)\n',
  'svc/main.go': 'package main\n\nimport (\n\t"net/http"\n\t"x.test/net/html"\n)\n',
  'svc/other.go': 'package main\n\nimport "fmt"\n',
  'tool/Cargo.toml': '[package]\nname = "tool"\n[dependencies]\nfast-json = "1"\n',
  'tool/Cargo.lock':
    '[[package]]\nname = "tool"\nversion = "0.1.0"\ndependencies = ["fast-json"]\n\n' +
    '[[package]]\nname = "fast-json"\nversion = "1.0.0"\nsource = "sparse+https://index.crates.io/"\n',
  'tool/src/main.rs': 'fn main() {\n    fast_json::parse();\n}\n',
};
const RECORDS = [
  advisory('GHSA-1', 'npm', 'qs', before('6.0.4'), { at: '5.0.0', vector: CRITICAL, aliases: ['CVE-1'] }),
  advisory('GHSA-2', 'npm', 'lodash', before('4.17.5'), { at: '3.10.1', vector: MEDIUM }),
  advisory('PYSEC-1', 'PyPI', 'pyyaml', before('5.4'), { at: '5.3' }),
  advisory('PYSEC-2', 'PyPI', 'obscure', [{ introduced: '0' }], { at: '1.0' }),
  advisory('PYSEC-3', 'PyPI', 'pillow', before('8.1'), { at: '8.0' }),
  advisory('GO-1', 'Go', 'x.test/net', before('0.2.0'), { at: '0.1.0' }),
  advisory('GO-2', 'Go', 'stdlib', before('1.22.2'), {
    at: '1.22.1',
    part: { ecosystem_specific: { imports: [{ path: 'net/http' }] } },
  }),
  advisory('RUSTSEC-1', 'crates.io', 'fast-json', before('1.0.1'), { at: '1.0.0', vector: MEDIUM }),
];

const dump = folderWith({ 'all.zip': zipOf(RECORDS) }, 'dump');
let osv;
beforeAll(async () => {
  osv = await startOsv(RECORDS);
  vi.stubEnv('CODEATLAS_OSV_URL', osv.url);
  vi.stubEnv('CODEATLAS_OSV_DUMP', join(dump, 'all.zip'));
  vi.stubEnv('GOPRIVATE', '*.acme.test');
});
afterAll(() => (osv.close(), vi.unstubAllEnvs()));
afterEach(() => vi.useRealTimers());

describe('an audit', () => {
  const shop = indexedRepository(FILES);
  async function audit(input) {
    const { job } = await shop.json('start_dep_audit', input);
    const ended = async () => expect((await shop.json('get_job', { id: job.id })).job.ended_at).toBeDefined();
    await vi.waitFor(ended, { timeout: 30_000, interval: 20 });
    expect((await shop.json('get_job', { id: job.id })).job.progress?.phase).not.toBe('model');
  }
  const report = (input) => shop.json('get_dep_audit', input);
  const findings = async () => (await shop.text('list_dep_findings')).replace(/^.*\n.*\n/, '');
  const sent = () =>
    osv.requests
      .flatMap(({ body }) => body?.queries.map((query) => query.package.name) ?? [])
      .sort()
      .join(' ');
  const PASSING = {
    allow_partial: true,
    fail_on: 'high',
    ignore: ['cve-1', 'PYSEC-1', 'PYSEC-2', 'PYSEC-3', 'GO-1', 'GO-2'],
  };

  test('that has not run is no clean one, and lockfiles stay out of the graph', async () => {
    expect(await report(PASSING)).toMatchObject({ verdict: 'not_audited', gate: { passed: false } });
    expect((await shop.json('search_text', { pattern: 'lockfileVersion' })).page.total).toBe(0);
  });

  test('of the dump sends nothing, and gives the worst first', async () => {
    await audit();
    expect(osv.requests).toEqual([]);
    expect(await findings()).toMatchInlineSnapshot(`
      "Not scanned: 2 private, 1 from git, a URL or a path.

      critical 9.8 qs@5.0.0, fixed in 6.0.4: GHSA-1 (CVE-1)
        A flaw in qs
        package-lock.json:41, transitive through web@1.0.0, production
        No file imports it: the files that import this name get another version
      unrated obscure@1.0, no fix known: PYSEC-2
        A flaw in obscure
        api/requirements.txt:2, not known to be direct, production
        Could not tell which files import it: none imports obscure, but it is not known which distribution provides mystery
      unrated pillow@8.0+simd, fixed in 8.1: PYSEC-3
        A flaw in pillow
        api/requirements.txt:3, not known to be direct, production
        No file imports it
      unrated pyyaml@5.3, fixed in 5.4: PYSEC-1
        A flaw in pyyaml
        api/requirements.txt:1, not known to be direct, production
        Imported by api/main.py:2
      unrated stdlib@v1.22.1, fixed in v1.22.2: GO-2
        A flaw in stdlib
        svc/go.mod:3, direct, unless a later Go builds it
        Imported by svc/main.go:4 (it is about net/http)
      unrated x.test/net@v0.1.0, fixed in v0.2.0: GO-1
        A flaw in x.test/net
        svc/go.mod:6, direct
        Imported by svc/main.go:5
      medium 5.3 fast-json@1.0.0, fixed in 1.0.1: RUSTSEC-1
        A flaw in fast-json
        tool/Cargo.lock:6, direct, production
        Imported by tool/src/main.rs:2
      medium 5.3 lodash@3.10.1, fixed in 4.17.5: GHSA-2
        A flaw in lodash
        package-lock.json:23, direct, development
        Imported by src/a.ts:2"
    `);
  });

  test('of the API finds the same, and sends public packages alone', async () => {
    const offline = await findings();
    await audit({ online: true });
    expect([await findings(), (await report()).audit.source]).toEqual([offline, 'api']);
    expect(sent()).toBe('fast-json lodash obscure pillow pyyaml qs qs stdlib web x.test/net');
  });

  test('passes the gate only when told what to accept', async () => {
    expect((await report()).gate.reasons).toEqual([
      '8 findings unrated or at least low',
      '3 cannot be scanned, which allow_partial accepts',
    ]);
    expect((await report(PASSING)).gate).toEqual({ passed: true, reasons: [], ignored: 6 });
    expect((await report({ production: true })).severities.medium).toBe(1);
    expect((await report({ path: 'tool' })).packages).toEqual({ total: 1, checked: 1, affected: 1 });
    await expect(report({ path: 'tool/src' })).rejects.toThrow('There is no lockfile at "tool/src"');
  });

  test('shows a caller only what is open to them', async () => {
    const denies = ['api', 'svc', 'tool', 'src'].map((glob) => ({ repo: '*', glob }));
    const asCaller = (name, level) => shop.call(name, {}, { access: { grants: [[{ repo: '*', level }]], denies } });
    const { findings: seen, packages } = await asCaller('list_dep_findings', 'code');
    expect([seen.map(({ id, imports }) => `${id} ${imports.total}`), packages.total]).toEqual([
      ['GHSA-1 0', 'GHSA-2 0'],
      6,
    ]);
    expect((await asCaller('export_sbom', 'code')).text).not.toMatch(/pypi|golang|cargo/);
    await expect(asCaller('get_dep_audit', 'metadata')).rejects.toThrow('needs the level code');
  });

  test('is one command, whose exit status is the gate', async () => {
    const env = { CODEATLAS_OSV_DUMP: dump, CODEATLAS_HOME: join(shop.root, '../home') };
    const { run } = productIn(shop.root, { env });
    expect(await run('audit', '--path', 'tool')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('RUSTSEC-1'),
    });
    expect((await run('audit', 'report', '--path', 'tool', '--fail-on', 'high')).status).toBe(0);
  });

  test('is outdated by time, and by a package that it did not see', async () => {
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 15 * 86_400_000 });
    expect(await report(PASSING)).toMatchObject({
      outdated: expect.arrayContaining(['the audit is 15 days old']),
      gate: { passed: false },
    });
    vi.useRealTimers();
    shop.write({ 'tool/Cargo.lock': FILES['tool/Cargo.lock'].replace('"1.0.0"', '"1.0.1"') });
    expect(await report({ path: 'tool' })).toMatchObject({ verdict: 'incomplete', not_scanned: { not_audited: 1 } });
    await audit();
    expect(await report({ path: 'tool' })).toMatchObject({ verdict: 'clean', gate: { passed: true } });
  });

  test.each([
    ['a failed query', { online: true }, () => (osv.intercept = () => [400]), 'status 400'],
    [
      'an old dump',
      {},
      () =>
        writeFiles(dump, { 'all.zip': zipOf(RECORDS.map((each) => ({ ...each, modified: '2020-01-01T00:00:00Z' }))) }),
      'OUTDATED: the dump for crates.io is',
    ],
    ['a damaged dump', {}, () => writeFiles(dump, { 'all.zip': 'cut' }), '1 file of the dump cannot be read'],
  ])('with %s is never clean', async (_, input, prepare, said) => {
    prepare();
    await audit(input);
    const asked = { path: 'tool', allow_partial: true };
    expect(await report(asked)).toMatchObject({ verdict: 'incomplete', gate: { passed: false } });
    expect(await shop.text('get_dep_audit', asked)).toContain(said);
  });

  test('has an SBOM that meets the schema, and holds no credential', async () => {
    const { text } = await shop.json('export_sbom');
    expect(await new Validation.JsonStrictValidator(Spec.Version.v1dot6).validate(text)).toBeNull();
    expect(text).not.toContain('hunter2');
    const { components, dependencies } = JSON.parse(text);
    expect(components.map((each) => `${each['bom-ref']} ${each.scope ?? ''}`.trim())).toMatchInlineSnapshot(`
      [
        "project:package.json",
        "project:svc/go.mod",
        "project:tool/Cargo.toml",
        "pkg:cargo/fast-json@1.0.1 required",
        "pkg:golang/go.acme.test/secret@v1.0.0",
        "pkg:golang/stdlib@v1.22.1",
        "pkg:golang/x.test/net@v0.1.0",
        "pkg:npm/%40acme/auth@1.0.0?repository_url=https%3A%2F%2Fnpm.acme.test required",
        "pkg:npm/fork@1.0.0?vcs_url=git%2Bhttps%3A%2F%2Fgit.acme.test%2Ffork.git%231 required",
        "pkg:npm/lodash@3.10.1 excluded",
        "pkg:npm/qs@5.0.0 required",
        "pkg:npm/qs@6.11.0 required",
        "pkg:npm/web@1.0.0 required",
        "pkg:pypi/obscure@1.0 required",
        "pkg:pypi/pillow@8.0+simd required",
        "pkg:pypi/pyyaml@5.3 required",
      ]
    `);
    expect(dependencies).toContainEqual({ ref: 'pkg:npm/web@1.0.0', dependsOn: ['pkg:npm/qs@5.0.0'] });
    const known = ['repository', ...components.map((each) => each['bom-ref'])];
    expect(
      dependencies.flatMap(({ ref, dependsOn }) => [ref, ...dependsOn]).filter((each) => !known.includes(each)),
    ).toEqual([]);
  });

  test("never sends what an indexed repository publishes, and finds a mirror's packages in the dump", async () => {
    writeFiles(dump, { 'all.zip': zipOf(RECORDS) });
    osv.intercept = () => undefined;
    const added = {
      'lib/go.mod': 'module x.test/net\n',
      'lib/net.go': 'package net\n',
      'lib/package.json': '{ "name": "web" }',
      'lib/index.js': '',
      'own/go.mod': 'module github.com/acme/own\nrequire github.com/Acme/secret v1.0.0\n',
      'own/package.json': '{ "name": "@acme/own", "dependencies": { "@acme/secret": "1" } }',
      'own/yarn.lock':
        '# yarn lockfile v1\n"@acme/secret@1":\n  version "1.0.0"\n  resolved "https://registry.yarnpkg.com/@acme/secret/-/secret-1.0.0.tgz"\n',
      'ml/requirements.txt': '--extra-index-url https://wheels.test\npillow==8.0 --hash=x\n',
    };
    shop.write({ ...added, '.codeatlasignore': 'fixtures\n' });
    const asked = { path: 'ml', allow_partial: true };
    osv.requests.length = 0;
    await audit({ online: true });
    // Its lockfile shows `web` to be the public one.
    expect(sent()).toBe('fast-json lodash obscure pillow pyyaml qs qs stdlib web');
    expect((await report({ path: 'svc' })).not_scanned).toEqual({ private: 2 });
    expect((await report({ path: 'own' })).not_scanned).toMatchObject({ private: 2 });
    expect((await report(asked)).gate.reasons).toEqual(['no package was checked']);
    await audit();
    expect(await report(asked)).toMatchObject({
      worst: [{ id: 'PYSEC-3', note: 'if its registry serves the public package' }],
      not_scanned: { private: 1 },
    });
  });
});
