import { expect, test } from 'vitest';
import { CodeatlasError } from '../../contracts/errors.ts';
import { LOG_VERSION, storeLog } from '../../contracts/history.ts';
import { WHOLE_SIGHT } from '../answers/sight.ts';
import { FileTree } from '../tree.ts';
import { historyAtHand, historyOf } from './history.ts';

const log = {
  version: LOG_VERSION,
  revision: 'r1',
  isShallow: false,
  isPartial: false,
  isCut: false,
  paths: ['a.py'],
  authors: [{ name: 'Author A', email: 'a@example.com', written: '' }],
  commits: [['r1', 1_700_000_000, 0, 'Start', [['A', 0]]]],
  ignored: [],
};

function contextOf(id, request, session = {}) {
  const entries = new Map();
  const cache = { get: async (name) => entries.get(name), put: async (name, text) => void entries.set(name, text) };
  const call = { session, bus: { request }, store: { derived: () => cache } };
  const tree = FileTree.of([{ path: 'a.py' }]);
  return { cache, call, tree, repository: { id }, header: { revision: 'r1' }, sight: WHOLE_SIGHT };
}

const outOfReach = async () => Promise.reject(new CodeatlasError('unavailable', 'No service answers.'));

test('a stored log serves without ingest, and only for its own revision', async () => {
  const context = contextOf('stored', outOfReach);
  expect(await historyAtHand(context)).toBeUndefined();
  await storeLog(context.cache, log);
  expect((await historyAtHand(context)).files.get('a.py').heat).toBe(1);
  expect((await historyOf(context)).gaps).toEqual([]);
  expect(await historyAtHand({ ...context, header: { revision: 'r2' } })).toBeUndefined();
});

test('ingest out of reach is a gap, which is not remembered', async () => {
  const context = contextOf('unreachable', outOfReach);
  expect((await historyOf(context)).gaps).toEqual([
    { kind: 'unavailable', text: 'The history could not be read: No service answers.' },
  ]);
  context.call.bus.request = async () => JSON.stringify(log);
  expect((await historyOf(context)).commits.size).toBe(1);
});

test('an impatient caller is told to ask again, while the reading goes on', async () => {
  let finish;
  const context = contextOf('slow', () => new Promise((resolve) => (finish = resolve)), { patienceMilliseconds: 1 });
  expect((await historyOf(context)).gaps).toMatchObject([{ kind: 'pending' }]);
  finish(JSON.stringify(log));
  context.call.session = {};
  expect((await historyOf(context)).commits.size).toBe(1);
});
