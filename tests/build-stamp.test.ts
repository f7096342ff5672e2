import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hashOfSources, isBuilt, stampBuild } from '../scripts/build-stamp.mjs';
import { folderWith, writeFiles } from './testing/folders.ts';

function builtCheckout() {
  const folders = [
    'adapters',
    'cli',
    'client',
    'contracts',
    'dist',
    'graph',
    'languages',
    'plugin',
    'scripts',
    'services',
  ];
  const root = folderWith(Object.fromEntries(folders.map((folder) => [`${folder}/index.ts`, ''])));
  expect(isBuilt(root)).toBe(false);
  stampBuild(root, hashOfSources(root), ['cli/index.ts', 'node_modules/zod/index.js']);
  return root;
}

test.each([
  ['README.md', true],
  ['graph/index.test.ts', true],
  ['graph/index.ts', false],
  ['graph/search/new.ts', false],
  ['scripts/build.mjs', false],
  ['package-lock.json', false],
])('after a write to %s, the build is current: %s', (path, isCurrent) => {
  const root = builtCheckout();
  writeFiles(root, { [path]: 'changed' });
  expect(isBuilt(root)).toBe(isCurrent);
});

test('a deleted source file outdates the build', () => {
  const root = builtCheckout();
  rmSync(join(root, 'graph/index.ts'));
  expect(isBuilt(root)).toBe(false);
});

test('a build fails when it bundles a file whose edits would go unnoticed', () => {
  expect(() => stampBuild(builtCheckout(), '', ['docs/page.md'])).toThrow('docs/page.md');
});
