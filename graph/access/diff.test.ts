import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diffAgainst } from '../../adapters/git/diff.ts';
import { git, repositoryWith, writeFiles } from '../../tests/testing/folders.ts';
import { narrowedDiff } from './diff.ts';
import { sightsOf } from './sights.ts';

const sightWithout = (...globs) =>
  sightsOf({ grants: [[{ repo: '*', level: 'code' }]], denies: globs.map((glob) => ({ repo: '*', glob })) })('shop');

test.each([
  ['keys/', ['keys', 'a/keys/b.ts', 'KEYS/b.ts'], ['keys.ts', 'monkeys/a.ts', '.', '']],
  ['/keys', ['keys/a.ts'], ['a/keys/b.ts']],
  ['*.pem', ['a/.b.pem'], ['a.pem.ts', '../a']],
  ['**/keys/**', ['keys/a', 'a/.b/keys/c/d'], ['a/keys.ts']],
])('the glob %s hides %j and not %j', (glob, hidden, shown) => {
  expect([...hidden, ...shown].filter(sightWithout(glob).sees)).toEqual(shown);
});

test("git's diff loses hidden files, however they are named or moved", async () => {
  const names = ['clé/a.txt', 'clé/a b/c.txt', 'open é.txt', 'a b/open.txt'];
  const folder = repositoryWith({
    ...Object.fromEntries(names.map((name) => [name, `${name}\n`])),
    'moved.txt': 'm\n',
  });
  writeFiles(
    folder,
    Object.fromEntries(
      [...names, 'clé/new.txt'].map((name) => [
        name,
        `diff --git a/x b/x\n${name.includes('open') ? 'shown' : 'hush'}\n`,
      ]),
    ),
  );
  renameSync(join(folder, 'moved.txt'), join(folder, 'clé/hush.txt'));
  git(folder, 'add', 'moved.txt', 'clé/hush.txt');
  const diff = await diffAgainst(folder);
  const narrowed = narrowedDiff(diff, sightWithout('clé/'));
  expect([diff, narrowed].map((text) => text.match(/^diff --git/gm).length)).toEqual([6, 2]);
  expect([narrowed.match(/shown/g).length, narrowed.includes('hush')]).toEqual([2, false]);
});
