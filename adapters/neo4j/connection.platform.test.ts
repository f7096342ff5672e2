import { expect, onTestFinished, test } from 'vitest';
import { errorBodyOf } from '../../contracts/error-body.ts';
import { Connection } from './connection.ts';
import { emptyNamespace } from './testing/server.ts';

test.each([
  [true, 'internal'],
  [false, 'unavailable'],
])('with runsJobs %s, a procedure that fails is %s', async (runsJobs, code) => {
  const connection = new Connection({ ...emptyNamespace(), runsJobs }, async () => {});
  onTestFinished(() => connection.close());
  const failure = await connection.run("CALL db.index.fulltext.queryNodes('absent', 'word')").catch(errorBodyOf);
  expect(failure).toEqual({ error: { code, message: expect.stringContaining('absent') } });
});
