import { describe, expect, test } from 'vitest';
import { inventoryAt } from '../inventory.ts';
import { screeningOf } from '../screening.ts';
import { inventoryWith, rowsOf } from '../testing/inventory.ts';

const PUBLIC = 'https://registry.npmjs.org/x/-/x-1.tgz';
const CRATES = 'source = "registry+https://github.com/rust-lang/crates.io-index"';

const WORKSPACE = {
  'package.json': { workspaces: ['packages/*'], devDependencies: { old: 'npm:lodash@3' } },
  'packages/ui/package.json': { name: 'ui', dependencies: { lodash: '4', '@acme/auth': '1', fork: 'acme/fork' } },
  'package-lock.json': {
    lockfileVersion: 2,
    packages: {
      '': { devDependencies: { old: 'npm:lodash@3' } },
      'node_modules/@acme/auth': {
        version: '1.0.0',
        resolved: 'https://npm.acme.test/a/-/a-1.tgz',
        dependencies: { inner: '1', ms: '2' },
      },
      'node_modules/@acme/auth/node_modules/inner': { version: '1.0.0', inBundle: true },
      'node_modules/fork': { version: '2.0.0', resolved: 'git+ssh://git@github.com/acme/fork.git#abc' },
      'node_modules/ms': { version: '2.1.3', resolved: PUBLIC },
      'node_modules/old': { name: 'lodash', version: '3.10.1', resolved: PUBLIC, dev: true },
      'node_modules/ui': { link: true, resolved: 'packages/ui' },
      'packages/ui': { name: 'ui', dependencies: { lodash: '4', '@acme/auth': '1', fork: 'acme/fork' } },
      'packages/ui/node_modules/lodash': { version: '4.17.20', resolved: PUBLIC },
    },
  },
};

describe('npm', () => {
  test('workspaces, aliases, bundles and other sources', async () => {
    expect(await rowsOf(WORKSPACE)).toEqual([
      '@acme/auth@1.0.0 direct private',
      'fork@2.0.0 direct git',
      'inner@1.0.0 transitive @acme/auth@1.0.0 private',
      'lodash@3.10.1 direct dev',
      'lodash@4.17.20 direct',
      'ms@2.1.3 transitive @acme/auth@1.0.0',
    ]);
  });

  test('what only a hidden project needs is left out', async () => {
    const sight = { level: 'code', key: 'some', sees: (path) => !path.startsWith('packages/') };
    expect(await rowsOf(WORKSPACE, sight)).toEqual(['lodash@3.10.1 direct dev']);
    expect(JSON.stringify(await inventoryWith(WORKSPACE, sight))).not.toMatch(/ui|acme/);
  });

  test('version 1 writes aliases and addresses as versions', async () => {
    const dependencies = {
      a: { version: 'npm:@s/b@1.0.0' },
      c: { version: 'github:x/c#1' },
      d: { version: 'file:../d' },
    };
    expect(await rowsOf({ 'package-lock.json': { lockfileVersion: 1, dependencies } })).toEqual([
      '@s/b@1.0.0 unknown',
      'c unknown git',
      'd unknown path',
    ]);
  });
});

test("pnpm: two documents, aliases, links, and a scope's registry from .npmrc", async () => {
  const lock = `---
lockfileVersion: '9.0'
importers:
  .:
    configDependencies: {}
    packageManagerDependencies:
      pnpm: { specifier: 11.0.0, version: 11.0.0 }
packages:
  pnpm@11.0.0:
    resolution: {}
snapshots:
  pnpm@11.0.0: {}
---
lockfileVersion: '9.0'
importers:
  .:
    dependencies:
      '@acme/a': { specifier: '1', version: 1.0.0 }
      alias: { specifier: npm:b@2, version: b@2.0.0 }
      ui: { specifier: 'workspace:*', version: link:ui }
      t: { specifier: x, version: 'https://files.test/t.tgz' }
  ui: {}
packages:
  '@acme/a@1.0.0': { resolution: {} }
  b@2.0.0: { resolution: {} }
  t@https://files.test/t.tgz: { resolution: { tarball: 'https://files.test/t.tgz' }, version: 1.10.0 }
snapshots:
  '@acme/a@1.0.0': {}
  b@2.0.0: {}
  t@https://files.test/t.tgz: {}
`;
  expect(await rowsOf({ 'web/pnpm-lock.yaml': lock, '.npmrc': '@acme:registry=https://npm.acme.test/\n' })).toEqual([
    '@acme/a@1.0.0 direct private',
    'b@2.0.0 direct',
    'pnpm@11.0.0 direct dev',
    't@1.10.0 direct url',
  ]);
});

describe('yarn', () => {
  test('classic: workspaces, an alias, and an entry that is lacking', async () => {
    const files = {
      'package.json': { workspaces: { packages: ['apps/*'] } },
      'apps/a/package.json': { name: 'a', dependencies: { b: '1', old: 'npm:ms@^1' } },
      'apps/b/package.json': { name: 'b' },
      'other/package.json': { dependencies: { ms: '1' } },
      'yarn.lock': `"old@npm:ms@^1":\n  version "1.0.0"\n  resolved "${PUBLIC}"\n  dependencies:\n    gone "1"\n`,
    };
    expect(await rowsOf(files)).toEqual(['ms@1.0.0 direct', 'not_locked yarn.lock', 'no_lockfile other/package.json']);
  });

  test('Berry: patches, resolutions, git, and scopes from .yarnrc.yml', async () => {
    const entry = (key, resolution, more = '') =>
      `"${key}":\n  version: 1.0.0\n  resolution: "${resolution}"\n${more}\n`;
    const lock =
      '__metadata:\n  version: 8\n\n' +
      entry(
        'own@workspace:.',
        'own@workspace:.',
        '  dependencies:\n    a: "npm:^0.1"\n    "@acme/b": "npm:1"\n    c: "x/c"\n',
      ) +
      entry('a@npm:1.0.0', 'a@npm:1.0.0') +
      entry('a@patch:a@npm%3A1.0.0#./a.patch::locator=own', 'a@patch:a@npm%3A1.0.0#./a.patch::version=1.0.0&hash=1') +
      entry('@acme/b@npm:1', '@acme/b@npm:1.0.0') +
      entry('c@x/c', 'c@https://github.com/x/c.git#commit=1');
    const yarnrc = 'npmScopes:\n  acme:\n    npmRegistryServer: https://npm.acme.test\n  other:\n';
    expect(await rowsOf({ 'yarn.lock': lock, '.yarnrc.yml': yarnrc })).toEqual([
      '@acme/b@1.0.0 direct private',
      'a@1.0.0 direct',
      'c@1.0.0 direct git',
    ]);
  });
});

describe('Python', () => {
  test('a requirements file as people write it', async () => {
    const written = [
      'Django == 4.2.1  # LTS',
      'flask>=2',
      'numpy==1.*',
      'zope.interface (==5.0) ; sys_platform == "win32"',
      'urllib3',
      '-c pins.txt',
      '-r shared/more.list',
      '-e .',
      '-e git+https://github.com/x/y.git@v1#egg=My_Tool',
      'lib @ https://files.test/lib.zip ; python_version > "3"',
      '--no-binary :all:',
      'two words',
    ];
    const files = {
      'requirements.txt': written.join('\n'),
      'pins.txt': 'urllib3==2.0.0\nidna==3',
      'shared/more.list': 'six==1.16.0 --hash=sha256:0',
    };
    expect(await rowsOf(files)).toEqual([
      'django@4.2.1 unknown',
      'flask unknown',
      'lib unknown url',
      'my-tool unknown git',
      'numpy unknown',
      'six@1.16.0 unknown',
      'urllib3@2.0.0 unknown',
      'zope-interface@5.0 unknown',
      'unreadable requirements.txt:12',
      'not_locked requirements.txt',
    ]);
  });

  test('a mirror does not vouch for another index beside it', async () => {
    const { lockfiles } = await inventoryWith({
      'a/requirements.txt': '-i https://mirror.test/simple\na==1',
      'b/requirements.txt': '-i https://mirror.test/simple\nb==1',
      'b/pyproject.toml': '[[tool.uv.index]]\nurl = "https://mirror.test.acme.test/simple"',
      'c/requirements.txt': 'Acme_Tools==1',
    });
    const screen = screeningOf({ mirrors: ['https://mirror.test'], privatePackages: ['acme_*'] });
    expect(lockfiles.map(({ packages }) => screen('PyPI', packages[0])?.kind)).toEqual([
      undefined,
      'private',
      'private',
    ]);
  });

  test('a private index also holds for included files', async () => {
    const files = {
      'requirements/dev.txt': '--extra-index-url https://pypi.acme.test/simple\n-r base.txt\nb==1 --hash=x',
      'requirements/base.txt': 'a==1 --hash=x',
    };
    expect(await rowsOf(files)).toEqual(['a@1 unknown private', 'b@1 unknown dev private']);
  });

  test("uv: an extra for development stays so, and each package's source counts", async () => {
    const entry = (name, source, more = '') =>
      `[[package]]\nname = "${name}"\nversion = "1"\nsource = { ${source} }\n${more}\n`;
    const pypi = 'registry = "https://pypi.org/simple"';
    const lock =
      'version = 1\n' +
      entry(
        'own',
        'virtual = "."',
        'dependencies = [{ name = "a" }, { name = "p" }]\n[package.dev-dependencies]\ndev = [{ name = "a", extra = ["socks"] }]',
      ) +
      entry('a', pypi, '[package.optional-dependencies]\nsocks = [{ name = "s" }]') +
      entry('s', pypi) +
      entry('p', 'registry = "https://pypi.org.acme.test/simple"');
    expect(await rowsOf({ 'uv.lock': lock })).toEqual(['a@1 direct', 'p@1 direct private', 's@1 transitive a@1 dev']);
  });

  test('the other formats name private indexes too', async () => {
    const url = 'https://pypi.acme.test/simple';
    const files = {
      'a/poetry.lock': `[[package]]\nname = "a"\nversion = "1"\ncategory = "dev"\n[package.source]\ntype = "legacy"\nurl = "${url}"\n[metadata]`,
      'b/Pipfile.lock': { _meta: { sources: [{ name: 'own', url }] }, default: { b: { version: '==1' } } },
      'c/pdm.lock': '[metadata]\nlock_version = "4.5"\n[[package]]\nname = "c"\nversion = "1"',
      'c/pyproject.toml': `[[tool.pdm.source]]\nurl = "${url}"`,
      'd/pylock.toml': `lock-version = "1.0"\n[[packages]]\nname = "d"\nversion = "1"\nwheels = [{ url = "${url}/d.whl" }]`,
    };
    expect(await rowsOf(files)).toEqual([
      'a@1 unknown ? private',
      'b@1 unknown private',
      'c@1 unknown ? private',
      'd@1 unknown ? private',
    ]);
  });
});

test('Go: replacements, the workspace, and the toolchain', async () => {
  const module = `module example.com/own/app
go 1.21
toolchain go1.22rc1
require (
	x.test/a v1.0.0
	"x.test/b" v1.0.0 // indirect; why
	x.test/c v1.0.0
	x.test/d v1.0.0
	example.com/own/lib v1.0.0
)
replace x.test/a => x.test/any v3.0.0
replace (
	x.test/a v1.0.0 => x.test/fork v2.0.0+incompatible
	x.test/b v0.9.0 => x.test/b v9.0.0
	x.test/c => ../copies/c
	example.com/own/lib => ../lib
)`;
  const files = {
    'app/go.mod': module,
    'lib/go.mod': 'module example.com/own/lib',
    'go.work': 'use ./app\nreplace x.test/d => x.test/d v1.5.0',
  };
  expect(await rowsOf(files)).toEqual([
    'stdlib direct ?',
    'stdlib@v1.22.0-rc.1 direct ?',
    'x.test/b@v1.0.0 transitive ?',
    'x.test/c direct ? path',
    'x.test/d@v1.5.0 direct ?',
    'x.test/fork@v2.0.0+incompatible direct ?',
  ]);
});

test('Cargo: a renamed crate from the workspace, and other sources', async () => {
  const crate = (name, more) => `[[package]]\nname = "${name}"\nversion = "1.0.0"\n${more}\n`;
  const files = {
    'Cargo.toml': '[workspace.dependencies]\nalias = { package = "real", version = "1" }',
    'app/Cargo.toml':
      "[package]\nname = 'app'\n[dependencies]\ng = '1'\n[target.'cfg(unix)'.dev-dependencies]\nalias.workspace = true",
    'Cargo.lock':
      crate('app', 'dependencies = ["real", "g"]') +
      crate('real', CRATES) +
      crate('g', 'source = "git+https://x.test/g#1"\ndependencies = ["p"]') +
      crate('p', 'source = "sparse+https://crates.acme.test/"'),
  };
  expect(await rowsOf(files)).toEqual([
    'g@1.0.0 direct git',
    'p@1.0.0 transitive g@1.0.0 private',
    'real@1.0.0 direct dev',
  ]);
});

test('whatever cannot be scanned is named, with its cause', async () => {
  const { gaps } = await inventoryWith({
    'a/package.json': { dependencies: { x: '1' } },
    'a/yarn.lock': 'x@1:\n<<<<<<< HEAD\n  version "1.0.0"\n',
    'b/package.json': { dependencies: { x: '1' }, peerDependencies: { y: '1' } },
    'b/package-lock.json': { lockfileVersion: 3, packages: { '': {} } },
    'c/package-lock.json': { lockfileVersion: 4 },
    'd/pyproject.toml': '[project]\ndependencies = ["x"]',
    'e/go.mod': 'module e\nrequire (\n x v1.0.0',
    'pom.xml': '',
  });
  expect(gaps.map(({ kind, path, reason }) => `${kind} ${path}: ${reason}`)).toEqual([
    'unreadable a/yarn.lock: it holds a merge conflict',
    'unreadable c/package-lock.json: lockfileVersion: only versions 1 to 3 are known',
    'unreadable e/go.mod: the require block is not closed',
    'unsupported pom.xml: Maven is not supported',
    'not_locked b/package.json: its lockfile does not pin what it asks of x',
    'no_lockfile d/pyproject.toml: no lockfile pins its dependencies',
  ]);
});

test('only a name that says so makes Python packages ones for development', async () => {
  const files = {
    'apps/docs/requirements.txt': 'served==1 --hash=x',
    'docs/requirements.txt': 'sphinx==1 --hash=x',
    'a/requirements.txt': '-r requirements-ci.txt',
    'a/requirements-ci.txt': 'included==1 --hash=x',
    'b/Pipfile.lock': { prod: { gunicorn: { version: '==1' } }, develop: { black: { version: '==1' } } },
    'c/pyproject.toml': '[dependency-groups]\nserver = ["uvicorn"]\nlint = ["ruff"]',
    'c/poetry.lock': `[metadata]\n${['uvicorn', 'ruff'].map((name) => `[[package]]\nname = "${name}"\nversion = "1"\ncategory = "dev"\n`).join('')}`,
  };
  expect((await rowsOf(files)).filter((row) => row.endsWith(' dev'))).toEqual([
    'black@1 unknown dev',
    'ruff@1 direct dev',
    'sphinx@1 unknown dev',
  ]);
});

test('what a manifest asks for, and nothing locks, is named', async () => {
  const lock = { packages: { '': { dependencies: { a: '2' } }, 'node_modules/a': { version: '2.0.0' } } };
  const { gaps } = await inventoryWith({
    'changed/package.json': { dependencies: { a: '1.0.0' } },
    'changed/package-lock.json': lock,
    'forced/package.json': { dependencies: { a: '1.0.0' }, overrides: { a: '2' } },
    'forced/package-lock.json': lock,
    'cfg/setup.cfg': '[options]\ninstall_requires =\n  django==2.0',
    'lint/setup.cfg': '[flake8]',
    'py/setup.py': 'setup(install_requires=["django==2.0"])',
    'py/requirements-dev.txt': 'black==1 --hash=x',
  });
  expect(gaps.map(({ kind, path }) => `${kind} ${path}`)).toEqual([
    'not_locked changed/package.json',
    'no_lockfile cfg/setup.cfg',
    'no_lockfile py/setup.py',
  ]);
});

test("a workspace member's path takes in the lockfile above it", async () => {
  const whole = await inventoryWith({
    'package-lock.json': { packages: { '': {}, 'apps/web': {} } },
    'apps/web/ios/Podfile': '',
  });
  const pathsAt = (path) => inventoryAt({ pathsFor: () => [path] }, whole, path).lockfiles.map((each) => each.path);
  expect([pathsAt('apps/web'), pathsAt('apps/web/ios')]).toEqual([['package-lock.json'], []]);
});

test("a token in the query of a requirement's URL is dropped", async () => {
  const inventory = await inventoryWith({ 'requirements.txt': 'https://files.test/a-1.whl?token=hunter2' });
  expect(JSON.stringify(inventory)).not.toContain('hunter2');
  expect(inventory.lockfiles[0].packages).toMatchObject([{ name: 'https://files.test/a-1.whl' }]);
});
