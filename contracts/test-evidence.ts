import * as z from 'zod';
import { symbolId } from './graph.ts';

/** `error`: it could not be loaded or set up. `unknown`: its coverage came without an outcome. */
export const TEST_OUTCOMES = ['passed', 'failed', 'error', 'skipped', 'unknown'] as const;
/** `local` is a run of `codeatlas verify`. `uploaded` is as good as the word of whoever sent it. */
export const RUN_SOURCES = ['local', 'uploaded'] as const;
export const RUN_ENDINGS = ['completed', 'crashed', 'timed_out'] as const;

/**
 * What is known of a function's body, for its code as it is now.
 * - `passed`: a known test ran it and passed, and none that ran it failed.
 * - `failed`: a known test ran it, and failed or erred.
 * - `ran`: it ran, but the report did not say under which test, or how that test ended. This is weaker evidence.
 * - `stale`: it ran, but it or each test that ran it has changed since.
 * - `not_covered`: the whole suite was measured, and no test ran it.
 * - `no_evidence`: nobody can tell.
 */
export const BODY_STATUSES = ['passed', 'failed', 'ran', 'stale', 'not_covered', 'no_evidence'] as const;

export type TestOutcome = (typeof TEST_OUTCOMES)[number];
export type BodyStatus = (typeof BODY_STATUSES)[number];

const text = z.string().max(2000);
const fingerprint = z.string().max(64);
/** Places in the list of all the `parts` of an observation's `files`. */
const places = z.array(z.int().min(0));

/** A file as it was when tests ran. */
const fileVersionSchema = z.object({
  path: text.min(1),
  /** The start of `FileRecord.hash`. While it is the same, so is every part. */
  hash: fingerprint.min(8),
  /** Qualified names of functions, `WHOLE_FILE` or `OUTLINE`, each with the fingerprint of its code. */
  parts: z.array(z.tuple([text, fingerprint])),
});

/** What one run saw of one test file, or of a suite as a whole. */
export const observationSchema = z.object({
  /**
   * `tests`: `name` is the path of a test file. `suite`: a report without detail, under the name of its runner.
   * `survey`: all of a runner's tests have evidence, and its one entry lists the functions that were measured.
   */
  kind: z.enum(['tests', 'suite', 'survey']),
  name: text.min(1),
  files: z.array(fileVersionSchema),
  /** What loading the tests ran. It earns no credit, but a change to it may change their outcomes. */
  loaded: places,
  tests: z.array(
    z.object({
      /** Qualified, as in a symbol's id. It is empty where the file or suite is measured as one. */
      name: text,
      outcome: z.enum(TEST_OUTCOMES),
      /** Its own code. */
      own: places,
      /** The functions whose bodies ran while it did. */
      ran: places,
    }),
  ),
});

export type FileVersion = z.output<typeof fileVersionSchema>;
export type Observation = z.output<typeof observationSchema>;

export const WHOLE_FILE = '';
/** A file's code outside its functions. */
export const OUTLINE = ' ';

export function testId(path: string, name: string): string {
  return name ? symbolId(path, name) : path;
}

export interface RunOrigin {
  id: string;
  /** ISO 8601. */
  at: string;
  source: (typeof RUN_SOURCES)[number];
  /** `pytest`, `vitest` or `jest`, or for an upload, what its sender calls it. */
  runner: string;
  revision?: string;
  author?: string;
  /** The id of the `Repository`: checkouts share evidence, but do not replace each other's. */
  checkout: string;
}

export interface StoredRun extends RunOrigin {
  ending: (typeof RUN_ENDINGS)[number];
  /** Outcomes by test file, so that a caller counts only what it sees. */
  tallies: { paths: string[]; outcomes: Partial<Record<TestOutcome, number>> }[];
}

declare module './records.ts' {
  interface RecordKinds {
    /** By identity, the newest first. `version` changes with every write to this kind or the next. */
    test_runs: { version: string; runs: StoredRun[] };
    /** By `identity/kind/name`, the newest first. */
    test_evidence: { observations: (Observation & { run: RunOrigin })[] };
  }
}
