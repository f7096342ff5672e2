import { expect, onTestFinished, test } from 'vitest';
import { errorBodyOf } from '../../contracts/error-body.ts';
import { file, paths, put } from '../testing/sample-graph.ts';
import { Connection } from './connection.ts';
import { emptyNamespace, openForTest } from './testing/server.ts';

test.each([
  [true, 'internal'],
  [false, 'unavailable'],
])('with runsJobs %s, a procedure that fails is %s', async (runsJobs, code) => {
  const connection = new Connection({ ...emptyNamespace(), runsJobs }, async () => {});
  onTestFinished(() => connection.close());
  const failure = await connection.run("CALL db.index.fulltext.queryNodes('absent', 'word')").catch(errorBodyOf);
  expect(failure).toEqual({ error: { code, message: expect.stringContaining('absent') } });
});

test('a routing URL with a named database writes and reads the same graph', async () => {
  const direct = emptyNamespace();
  const routed = await openForTest({ ...direct, url: direct.url.replace(/^bolt/, 'neo4j'), database: 'neo4j' });
  await put(routed, 1, [file('a.py', ['pay'])]);
  expect([await paths(routed), await paths(await openForTest(direct))]).toEqual([['a.py'], ['a.py']]);
}, 240_000);
