import { appendFileSync, readdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../../tests/testing/eventually.ts';
import { folderWith } from '../../tests/testing/folders.ts';
import { withLock } from '../sqlite/lock.ts';
import { FILE_BYTES, openJournal } from './journal.ts';

const event = (owner) => ({ what: 'records', owner });

async function following(home) {
  const heard = [];
  const subscription = await openJournal(home).subscribe('stored', ({ owner }) => heard.push(owner));
  onTestFinished(() => subscription.close());
  return heard;
}

test('a follower hears what comes later, in order, and a torn line costs itself alone', async () => {
  const home = folderWith();
  const journal = openJournal(home);
  const fromStart = await following(home);
  await journal.publish('stored', event('early'));
  const heard = await following(home);
  appendFileSync(join(home, 'events/stored.jsonl'), '\n{"what":"rec');
  for (const owner of ['café', 'b']) await journal.publish('stored', event(owner));
  await eventually(() =>
    expect([heard, fromStart]).toEqual([
      ['café', 'b'],
      ['early', 'café', 'b'],
    ]),
  );
  expect(journal.history('stored')).toEqual(['early', 'café', 'b'].map(event));
});

test('it stays within two files, and a follower loses nothing when they turn over', async () => {
  const home = folderWith();
  const journal = openJournal(home);
  const heard = await following(home);
  for (let count = 1; count <= 20; count++) {
    await journal.publish('stored', event(String(count).padEnd(FILE_BYTES / 4)));
    if (count % 4 === 0) await eventually(() => expect(heard).toHaveLength(count));
  }
  const sizes = readdirSync(join(home, 'events')).map((name) => statSync(join(home, 'events', name)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(3 * FILE_BYTES);
  expect(journal.history('stored').at(-1).owner.trim()).toBe('20');
});

test('a full file that two find is turned over once', async () => {
  const home = folderWith();
  const journal = openJournal(home);
  await journal.publish('stored', event('old'.padEnd(FILE_BYTES)));
  const file = join(home, 'events/stored.jsonl');
  let waiting;
  // Another process, which found it full too, goes first.
  await withLock(`${file}.lock`, async () => {
    waiting = journal.publish('stored', event('full'));
    renameSync(file, `${file}.old`);
    await journal.publish('stored', event('new'));
  });
  await waiting;
  expect(journal.history('stored').map(({ owner }) => owner.trim())).toEqual(['old', 'full', 'new']);
});

test('a home that cannot be written fails nobody', async () => {
  const journal = openJournal(join(folderWith({ file: '' }), 'file'));
  await journal.publish('stored', event('a'));
  expect(journal.history('stored')).toEqual([]);
});
