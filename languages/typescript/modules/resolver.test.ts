import { describe, expect, test } from 'vitest';
import { readManifest } from '../manifests.ts';
import { createResolver } from './resolver.ts';

/** Objects are written as JSON, and the names in `sources` are empty files. */
function resolverOf(manifests, sources) {
  const paths = new Set([...Object.keys(manifests), ...sources]);
  const read = Object.entries(manifests).map(([path, content]) => {
    const text = typeof content === 'string' ? content : JSON.stringify(content);
    return [path, readManifest(text, path.split('/').at(-1))];
  });
  const resolver = createResolver({
    hasFile: (path) => paths.has(path),
    hasFolder: () => false,
    hasScope: () => false,
    manifests: new Map(read.filter(([, manifest]) => manifest)),
  });
  return (importer, specifier) => {
    const target = resolver.resolve(importer, specifier);
    return target?.path ?? target?.name ?? target?.kind;
  };
}

describe('relative specifiers', () => {
  const files = ['a.ts', 'a.js', 'a/index.ts', 'b.mts', 'b.ts', 'c.service.ts', 'd.js', 'd.d.ts', 'index.ts', 'e.json'];
  const resolve = resolverOf({}, files);
  test.each([
    ['./a', 'a.ts'],
    ['./a.js', 'a.ts'],
    ['./a.ts', 'a.ts'],
    ['./a/', 'a/index.ts'],
    ['./b.mjs', 'b.mts'],
    ['./c.service', 'c.service.ts'],
    ['./d', 'd.js'],
    ['.', 'index.ts'],
    ['./e.json?raw', 'e.json'],
    ['./logo.svg', 'asset'],
    ['./missing', undefined],
    ['../a', undefined],
  ])('%s', (specifier, expected) => expect(resolve('main.ts', specifier)).toBe(expected));
});

test('outside packages are named by ecosystem, and an alias that nothing defines is unresolved', () => {
  const resolve = resolverOf({}, ['react.ts']);
  expect(
    ['react/jsx-runtime', '@a/b/c', 'fs/promises', 'node:test', '@/x', '~/x'].map((each) => resolve('m.ts', each)),
  ).toEqual(['npm:react', 'npm:@a/b', 'node:fs', 'node:test', undefined, undefined]);
});

describe('tsconfig', () => {
  test('the longest prefix wins, and paths start at the file that wrote them', () => {
    const resolve = resolverOf(
      {
        'app/tsconfig.json': { extends: ['../base', '../other.json'] },
        'base.json': { compilerOptions: { paths: { '@/*': ['wrong/*'] } } },
        'other.json': '{"compilerOptions": {/* c */ "paths": {"@/*": ["./lib/*"], "@/ui/*": ["${configDir}/ui/*"],}}}',
      },
      ['lib/x.ts', 'lib/ui/y.ts', 'app/ui/y.ts', 'wrong/x.ts'],
    );
    expect([resolve('app/m.ts', '@/x'), resolve('app/m.ts', '@/ui/y')]).toEqual(['lib/x.ts', 'app/ui/y.ts']);
  });

  test('each file takes the referenced project that includes it', () => {
    const project = (folder) => ({
      include: [`${folder}/**/*`],
      compilerOptions: { paths: { '~/*': [`./${folder}/*`] } },
    });
    const resolve = resolverOf(
      {
        'tsconfig.json': { files: [], references: [{ path: './tsconfig.web.json' }, { path: './tsconfig.api.json' }] },
        'tsconfig.web.json': project('(web)'),
        'tsconfig.api.json': project('api'),
      },
      ['(web)/x.ts', 'api/x.ts'],
    );
    expect([resolve('(web)/m.ts', '~/x'), resolve('api/m.ts', '~/x')]).toEqual(['(web)/x.ts', 'api/x.ts']);
  });

  test('a cycle of extends ends, and rootDirs merge folders', () => {
    const resolve = resolverOf(
      { 'tsconfig.json': { extends: './tsconfig.json', compilerOptions: { rootDirs: ['src', 'generated'] } } },
      ['generated/api/types.ts'],
    );
    expect(resolve('src/api/m.ts', './types')).toBe('generated/api/types.ts');
  });
});

describe('workspaces', () => {
  const resolve = resolverOf(
    {
      'pnpm-workspace.yaml': "packages:\n  - 'packages/*'\n  - '!packages/old'\n",
      'packages/built/package.json': { name: 'built', main: './out/main.js' },
      'packages/built/tsconfig.json': { compilerOptions: { rootDir: 'code', outDir: 'out' } },
      'packages/usual/package.json': {
        name: '@x/usual',
        exports: {
          '.': { types: './dist/index.d.ts', import: './dist/esm/index.mjs' },
          './*': './dist/*.js',
          './hidden': null,
        },
      },
      'packages/marked/package.json': { name: 'marked', exports: { '@x/source': './s.ts', default: './d.js' } },
      'packages/old/package.json': { name: 'old' },
      'fixtures/react/package.json': { name: 'react' },
      'vendor/tool/package.json': { name: 'anything' },
      'packages/app/package.json': {
        name: 'app',
        dependencies: { tool: 'file:../../vendor/tool', built: 'workspace:^1.0.0', renamed: 'workspace:@x/usual@*' },
      },
    },
    [
      'packages/built/code/main.ts',
      'packages/usual/src/index.ts',
      'packages/usual/src/sub.ts',
      'packages/usual/src/hidden.ts',
    ]
      .concat(['packages/marked/s.ts', 'packages/marked/d.js', 'packages/old/index.js', 'fixtures/react/index.js'])
      .concat(['vendor/tool/index.js']),
  );
  test.each([
    ['built', 'packages/built/code/main.ts'],
    ['@x/usual', 'packages/usual/src/index.ts'],
    ['@x/usual/sub', 'packages/usual/src/sub.ts'],
    ['@x/usual/hidden', undefined],
    ['renamed', 'packages/usual/src/index.ts'],
    ['marked', 'packages/marked/s.ts'],
    ['tool', 'vendor/tool/index.js'],
    ['old', 'npm:old'],
    ['react', 'npm:react'],
  ])('%s', (specifier, expected) => expect(resolve('packages/app/m.ts', specifier)).toBe(expected));
});

test.each([
  ['packages/{a,b}', ['a', 'b']],
  ['packages/@(a|c)', ['a', 'c']],
  ['packages/!(a|b)', ['c']],
  ['packages/!(b)', ['a', 'c']],
  [`packages/${'*'.repeat(40)}b`, ['b']],
])('the workspaces %s are %j', (glob, members) => {
  const names = ['a', 'b', 'c'];
  const manifests = Object.fromEntries(names.map((name) => [`packages/${name}/package.json`, { name }]));
  const resolve = resolverOf(
    { 'package.json': { workspaces: [glob] }, ...manifests },
    names.map((name) => `packages/${name}/index.js`),
  );
  expect(names.filter((name) => resolve('m.ts', name) === `packages/${name}/index.js`)).toEqual(members);
});

test('a bundled workspace package is found through the paths of a tsconfig further up', () => {
  const resolve = resolverOf(
    {
      'package.json': { workspaces: ['*'] },
      'tsconfig.json': { compilerOptions: { paths: { kit: ['./kit/src/public/all.ts'], outside: ['./shim.ts'] } } },
      'kit/package.json': { name: 'kit', exports: { import: './dist/index.js', require: './refuse.cjs' } },
      'app/tsconfig.json': {},
    },
    ['kit/src/public/all.ts', 'kit/refuse.cjs', 'shim.ts'],
  );
  expect([resolve('app/m.ts', 'kit'), resolve('app/m.ts', 'outside')]).toEqual([
    'kit/src/public/all.ts',
    'npm:outside',
  ]);
});

describe('manifests', () => {
  test('a new version changes nothing that resolution sees', () => {
    const read = (version) =>
      readManifest(
        JSON.stringify({ name: 'a', version, dependencies: { b: version, c: `workspace:^${version}` } }),
        'package.json',
      );
    expect(read('1.0.0')).toEqual(read('2.0.0'));
  });

  test('a broken one names its line, and other broken JSON is no manifest', () => {
    expect(() => readManifest('{\n"name": }', 'package.json')).toThrow('line 2');
    expect(readManifest('{"a": }', 'data.json')).toBeUndefined();
  });
});
