import { pathOfId } from '../../contracts/graph.ts';
import type { BodyStatus, RunOrigin, StoredRun, TestOutcome } from '../../contracts/test-evidence.ts';
import { isPython } from './fingerprints.ts';

/** The latest word on one test. */
export interface TestResult {
  /** A test function's id, a test file's path, or for a suite, its runner's name. */
  id: string;
  /** A suite has none. */
  path?: string;
  /** How finely it was measured. A `suite` is weaker evidence: nobody knows which of its tests ran what. */
  grain: 'test' | 'file' | 'suite';
  outcome: TestOutcome;
  run: RunOrigin;
  /** Its own code has changed since. */
  isChanged: boolean;
  /** Ids of the functions that it ran, and of the files that it loaded, which have changed since. */
  changedCode: string[];
  /** Neither it nor anything that it ran or loaded has changed, so its outcome still stands. */
  isCurrent: boolean;
  /**
   * `EXERCISES`: the ids of the functions whose bodies ran while it did. That it ran both ends of an edge does not show
   * that it ran the edge, so this never makes an edge `observed`.
   */
  ran: string[];
}

export interface BodyEvidence {
  status: BodyStatus;
  /** Why the status is `no_evidence` or `stale`. */
  reason?: string;
  /** The tests that ran it. `isStale`: the function's or the test's code has changed since. */
  tests: { test: TestResult; isStale: boolean }[];
}

export interface TestRun extends RunOrigin {
  /** `unknown`: it has no outcomes, or only skipped tests. */
  outcome: 'passed' | 'failed' | 'unknown' | Exclude<StoredRun['ending'], 'completed'>;
  tests: Record<TestOutcome, number>;
}

/** The functions that were measured with all of a runner's tests, and have not changed since. */
export interface Survey {
  name: string;
  measured: ReadonlySet<string>;
  haveTestsChanged: boolean;
}

/** What tests ran, as one caller sees it, held against the code as it is now. */
export class TestEvidence {
  readonly #byFunction = new Map<string, TestResult[]>();
  /** Files that a test may have run more of than its evidence says. */
  readonly #doubtful: ReadonlySet<string>;
  /** Whether a test file that cannot be loaded is in Python, for each such file. */
  readonly #unloadable: ReadonlySet<boolean>;

  constructor(
    /** The newest first. */
    readonly runs: readonly TestRun[],
    /** In the order of their ids. Tests that are gone are left out. */
    readonly tests: readonly TestResult[],
    readonly surveys: readonly Survey[],
  ) {
    this.#doubtful = new Set(tests.flatMap(({ changedCode }) => changedCode));
    const unloadable = tests.filter(({ grain, outcome }) => grain === 'file' && outcome === 'error');
    this.#unloadable = new Set(unloadable.map(({ id }) => isPython(id)));
    for (const test of tests) {
      for (const id of test.ran) (this.#byFunction.get(id) ?? this.#byFunction.set(id, []).get(id)!).push(test);
    }
  }

  /** For the id of a function, a method or a property with a getter. Nothing else has a body to run. */
  ofFunction(id: string): BodyEvidence {
    const tests = (this.#byFunction.get(id) ?? []).map((test) => ({
      test,
      isStale: test.isChanged || test.changedCode.includes(id),
    }));
    const fresh = tests.filter(({ isStale }) => !isStale).map(({ test }) => test);
    const known = fresh.filter(({ grain }) => grain !== 'suite');
    if (known.some(hasFailed)) return { status: 'failed', tests };
    if (known.some(({ outcome }) => outcome === 'passed')) return { status: 'passed', tests };
    if (fresh.length > 0) return { status: 'ran', tests };
    if (tests.length > 0) {
      const isEdited = tests.every(({ test }) => test.changedCode.includes(id));
      return { status: 'stale', reason: isEdited ? 'its code changed' : 'its tests changed', tests };
    }
    const surveys = this.surveys.filter(({ measured }) => measured.has(id));
    const path = pathOfId(id);
    if (this.#unloadable.has(isPython(path)))
      return { status: 'no_evidence', reason: 'a test file did not load', tests };
    if (!this.#doubtful.has(path) && surveys.some(({ haveTestsChanged }) => !haveTestsChanged))
      return { status: 'not_covered', tests };
    return { status: 'no_evidence', reason: this.#whyUnknown(surveys.length > 0), tests };
  }

  /** The tests that ran any function of a set: pass a `Selection`'s `holds`, or `(id) => ids.has(id)`. */
  testsOf(holds: (id: string) => boolean): TestResult[] {
    const found = new Set<TestResult>();
    for (const [id, tests] of this.#byFunction) if (holds(id)) for (const test of tests) found.add(test);
    return this.tests.filter((test) => found.has(test));
  }

  #whyUnknown(wasMeasured: boolean): string {
    if (wasMeasured) return 'no test ran it, but tests or its file changed since';
    if (this.surveys.length > 0) return 'it is new, changed or was not measured';
    return this.tests.length > 0 ? 'only some tests have evidence' : 'no tests have been run';
  }
}

export function hasFailed({ outcome }: { outcome: TestOutcome }): boolean {
  return outcome === 'failed' || outcome === 'error';
}
