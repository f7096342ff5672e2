import type { TestOutcome } from '../../../contracts/test-evidence.ts';
import { distinct, groupBy } from '../../collections.ts';

/** What a coverage tool saw, by the repository's paths. Lines are those of the files as they are indexed. */
export interface Measurement {
  tests: MeasuredTest[];
  /** What ran while tests were being loaded. Every measured file is here, or in a test's hits. */
  loading: Hits;
}

export interface MeasuredTest {
  /** Of its file. A suite has none. */
  path?: string;
  /** Qualified, or empty for a whole file or suite. */
  name: string;
  outcome: TestOutcome;
  hits: Hits;
}

export type Hits = Map<string, FileHits>;

/** Python is measured by lines, and JavaScript by functions. */
export interface FileHits {
  lines?: number[];
  functions?: FunctionHit[];
  /** The file was imported meanwhile. With `lines`, they tell. */
  wasImported?: boolean;
}

export interface FunctionHit {
  name: string;
  line: number;
  column: number;
  endLine?: number;
  hasRun: boolean;
}

/** What hits say of one file's functions. */
export interface BodyHits {
  ran: string[];
  /** Those of which the tool can tell. */
  measurable: string[];
  wasImported: boolean;
}

/** The worst of a test's cases, or of a file's tests. One that was skipped says least. */
export function worstOf(outcomes: readonly TestOutcome[]): TestOutcome {
  return (['failed', 'error', 'unknown', 'passed'] as const).find((each) => outcomes.includes(each)) ?? 'skipped';
}

/** A path may come more than once. */
export function hitsOfLines(files: readonly (readonly [path: string, lines: readonly number[]])[]): Hits {
  const byPath = [...groupBy(files, ([path]) => path)];
  return new Map(byPath.map(([path, same]) => [path, { lines: distinct(same.flatMap(([, lines]) => lines)) }]));
}

/** Adds `more` to `hits`. A function ran if it ran in either. */
export function mergeHits(hits: Hits, more: Hits): void {
  for (const [path, added] of more) {
    const old = hits.get(path) ?? {};
    const counters = groupBy(
      [...(old.functions ?? []), ...(added.functions ?? [])],
      ({ line, column }) => `${line}:${column}`,
    );
    const functions = [...counters.values()].map((same) => same.find(({ hasRun }) => hasRun) ?? same[0]!);
    const lines = distinct([...(old.lines ?? []), ...(added.lines ?? [])]);
    hits.set(path, added.lines ? { lines } : { functions, wasImported: old.wasImported || added.wasImported });
  }
}
