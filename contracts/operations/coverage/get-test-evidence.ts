import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { BODY_STATUSES, type BodyStatus, RUN_SOURCES, TEST_OUTCOMES } from '../../test-evidence.ts';
import { answerFields, answerOrMiss, answerSchema, counted, section, shortName, textField } from '../answer.ts';

const STATUS_WORDS: Record<BodyStatus, string> = {
  passed: 'run by passing tests',
  failed: 'run by a failing test',
  ran: 'ran, test or outcome unknown',
  stale: 'stale',
  not_covered: 'not covered',
  no_evidence: 'no evidence',
};

const statusCounts = z.record(z.enum(BODY_STATUSES), z.number());
const outcomeCounts = z.record(z.enum(TEST_OUTCOMES), z.number());

const runSchema = z.object({
  at: z.string(),
  source: z.enum(RUN_SOURCES),
  runner: z.string(),
  revision: z.string().optional(),
  author: z.string().optional(),
  outcome: z.enum(['passed', 'failed', 'unknown', 'crashed', 'timed_out']),
  tests: outcomeCounts,
});

const testSchema = z.object({
  id: z.string(),
  /** A suite has neither. */
  path: z.string().optional(),
  line: z.number().optional(),
  grain: z.enum(['test', 'file', 'suite']),
  outcome: z.enum(TEST_OUTCOMES),
  source: z.enum(RUN_SOURCES),
  at: z.string(),
  /** What has changed since: the test itself, or else the first thing that it ran or loaded. */
  changed: z.string().optional(),
});

const found = answerSchema.extend({
  target: z.string().optional(),
  /** The latest few. */
  runs: z.array(runSchema),
  function_counts: statusCounts,
  test_counts: outcomeCounts,
  outdated_tests: z.number(),
  /** Without a target. */
  features: z.array(z.object({ id: z.string(), name: z.string(), function_counts: statusCounts, tests: z.number() })),
  functions: z.array(
    z.object({
      id: z.string(),
      path: z.string(),
      line: z.number(),
      status: z.enum(BODY_STATUSES),
      reason: z.string().optional(),
      tests: z.number(),
    }),
  ),
  /** Without a target, only those that failed. */
  tests: z.array(testSchema),
});

export const getTestEvidence = defineOperation({
  name: 'get_test_evidence',
  description:
    'Shows which tests ran a function, file or feature, whether they passed, and what has changed since. It runs no tests: `codeatlas verify` does.',
  input: z.strictObject({
    target: textField('A feature, folder, file or symbol. Without it, every feature').optional(),
    ...answerFields,
  }),
  ...answerOrMiss(found, (answer) => [
    answer.runs.length === 0 && 'No tests have been run: run `codeatlas verify`, or `codeatlas upload` a report.',
    `Functions${answer.target ? ` of ${answer.target}` : ''}: ${statusLine(answer.function_counts)}.`,
    answer.runs.length > 0 &&
      `Tests: ${outcomeLine(answer.test_counts)}${answer.outdated_tests ? `; ${answer.outdated_tests} from before a change` : ''}.`,
    ...section('Latest runs', answer.runs.map(runLine)),
    ...section(answer.target ? 'Tests' : 'Failing tests', answer.tests.map(testLine)),
    ...section(
      'Features',
      answer.features.map((each) => `${each.id}: ${statusLine(each.function_counts)}; ${counted(each.tests, 'test')}`),
    ),
    ...section(
      'Functions',
      answer.functions.map(
        ({ id, path, line, status, reason, tests }) =>
          `${path}:${line} ${shortName(id)}: ${STATUS_WORDS[status]}${reason ? ` (${reason})` : tests ? ` (${tests})` : ''}`,
      ),
    ),
  ]),
  scope: 'read',
  toolset: 'quality',
  service: 'query',
  cli: { command: 'evidence', positionals: ['target'] },
});

export function outcomeLine(counts: Partial<z.output<typeof outcomeCounts>>): string {
  const words = {
    passed: 'passed',
    failed: 'failed',
    error: 'with errors',
    skipped: 'skipped',
    unknown: 'without outcome',
  };
  return TEST_OUTCOMES.flatMap((each) => (counts[each] ? `${counts[each]} ${words[each]}` : [])).join(', ') || 'none';
}

function statusLine(counts: z.output<typeof statusCounts>): string {
  return (
    BODY_STATUSES.flatMap((each) => (counts[each] ? `${counts[each]} ${STATUS_WORDS[each]}` : [])).join(', ') || 'none'
  );
}

function runLine({ at, source, runner, revision, author, outcome, tests }: z.output<typeof runSchema>): string {
  const by = source === 'uploaded' && author ? ` by ${author}` : '';
  const isCutShort = outcome === 'crashed' || outcome === 'timed_out';
  return `${at} ${runner}, ${source}${by}${revision ? ` @ ${revision.slice(0, 10)}` : ''}: ${isCutShort ? `${outcome.replace('_', ' ')}; results: ` : ''}${outcomeLine(tests)}`;
}

function testLine({ id, path, line, grain, outcome, source, changed }: z.output<typeof testSchema>): string {
  const label = {
    test: `${path}:${line} ${shortName(id)}`,
    file: `${path}:${line} (the whole file)`,
    suite: `${id} (a whole suite, without detail on its tests)`,
  }[grain];
  const since = changed && `, but ${changed === id ? 'it' : changed} changed since`;
  return `${label}: ${outcome}${since ?? ''}${source === 'uploaded' ? ' [uploaded]' : ''}`;
}
