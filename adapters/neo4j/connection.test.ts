import neo4j from 'neo4j-driver';
import { afterEach, expect, test, vi } from 'vitest';
import { errorBodyOf } from '../../contracts/error-body.ts';
import { Connection } from './connection.ts';

afterEach(() => void vi.restoreAllMocks());

const fail = (code: string) => Promise.reject(new neo4j.Neo4jError(code, code, '50N42', code));

/** What a statement and a transaction report, when the driver fails them with `code`, or never answers. */
async function outcomesOf(code: string, { runsJobs = true, isUp = true } = {}) {
  const run = (cypher: string) => {
    if (cypher === 'RETURN 1') return isUp ? Promise.resolve({ records: [] }) : fail('ServiceUnavailable');
    return code === 'silence' ? new Promise(() => {}) : fail(code);
  };
  const session = { run, beginTransaction: async () => ({ run }), close: async () => {} };
  vi.spyOn(neo4j, 'driver').mockReturnValue({ session: () => session } as never);
  const connection = new Connection({ url: 'bolt://unused', user: '', password: '', runsJobs }, async () => {});
  vi.useFakeTimers();
  const outcomes = [connection.run('WORK'), connection.transaction((run) => run('WORK'))].map((work) =>
    work.catch((error) => errorBodyOf(error).error.code),
  );
  await vi.runAllTimersAsync();
  vi.useRealTimers();
  return [...new Set(await Promise.all(outcomes))];
}

test.each([
  'Neo.TransientError.General.MemoryPoolOutOfMemoryError',
  'Neo.ClientError.General.TransactionOutOfMemoryError',
  'Neo.ClientError.Transaction.TransactionTimedOutClientConfiguration',
  'Neo.ClientError.Procedure.ProcedureCallFailed',
  'Neo.DatabaseError.Statement.ExecutionFailed',
  'silence',
])('%s costs a job an attempt while the server answers, and is unavailable to a reader', async (code) => {
  expect(await outcomesOf(code)).toEqual(['internal']);
  expect(await outcomesOf(code, { isUp: false })).toEqual(['unavailable']);
  expect(await outcomesOf(code, { runsJobs: false })).toEqual(['unavailable']);
});

test.each([
  'ServiceUnavailable',
  'SessionExpired',
  'Neo.TransientError.General.DatabaseUnavailable',
  'Neo.ClientError.Cluster.NotALeader',
  'Neo.ClientError.Security.Unauthorized',
  'Neo.ClientError.General.ForbiddenOnReadOnlyDatabase',
])('%s is an outage, even when the server is back at once', async (code) => {
  expect(await outcomesOf(code)).toEqual(['unavailable']);
});
