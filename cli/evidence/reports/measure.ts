import { dirname, relative, resolve, sep } from 'node:path';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { pathOfId, qualifiedNameOfId } from '../../../contracts/graph.ts';
import { testId, type TestOutcome } from '../../../contracts/test-evidence.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { distinct, groupBy } from '../../../graph/collections.ts';
import {
  type Hits,
  type Measurement,
  type MeasuredTest,
  mergeHits,
  worstOf,
} from '../../../graph/evidence/mapping/hits.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';
import { fileNameOf, hasContent } from '../../../graph/tree.ts';
import type { ReportedCase } from './junit.ts';
import { mapPaths } from './paths.ts';
import { type Report, unreadable } from './read.ts';

/** The key of what no known test ran. */
const SUITE = '';

/** Joins reports, in the repository's paths. `testFile` says that they are all of that one file's tests. */
export function measurementOf(
  { tree, repository }: Context,
  reports: readonly Report[],
  testFile: string | undefined,
): Measurement & { unmapped: string[] } {
  const known = tree.files.filter(hasContent).map(({ path }) => path);
  const loading: Hits = new Map();
  const byTest = new Map<string, Hits>();
  const outcomes: { id: string | undefined; outcome: TestOutcome }[] = [];
  const unmapped: string[] = [];

  for (const { file, contexts, cases } of reports) {
    const near = relative(repository.root, dirname(resolve(file))).replaceAll(sep, '/');
    const tests = testFinder(known, near);
    outcomes.push(...cases.map((each) => ({ id: tests.ofCase(each), outcome: each.outcome })));
    if (contexts.size === 0) continue;
    const reported = distinct([...contexts.values()].flatMap((hits) => [...hits.keys()]));
    let paths: Map<string, string>;
    try {
      paths = mapPaths(reported, known, near);
      if (paths.size === 0)
        throw new Error(
          reported[0] ? `none of its files, such as ${reported[0]}, is in ${repository.root}` : 'it measured no file',
        );
    } catch (error) {
      throw unreadable(file, error);
    }
    unmapped.push(...reported.filter((path) => !paths.has(path)));
    const named = [...contexts].map(([name, hits]) => ({ id: tests.ofContext(name), hits }));
    const hasDetail = named.some(({ id }) => id);
    for (const [place, name] of [...contexts.keys()].entries()) {
      const { id, hits: raw } = named[place]!;
      const hits: Hits = new Map(
        [...raw].flatMap(([path, each]) => (paths.has(path) ? [[paths.get(path)!, each]] : [])),
      );
      const key = id ?? (hasDetail && name === '' ? undefined : (testFile ?? SUITE));
      if (key !== undefined && !byTest.has(key)) byTest.set(key, new Map());
      mergeHits(key === undefined ? loading : byTest.get(key)!, hits);
    }
  }
  if (byTest.size === 0) {
    throw new CodeatlasError('invalid_input', 'JUnit XML gives only outcomes. Name a coverage report beside it.');
  }

  const byId = groupBy(outcomes, ({ id }) => id);
  // A test that ran no measured line has no context.
  if ([...byTest.keys()].some((id) => id.includes('::'))) {
    for (const id of byId.keys()) if (id?.includes('.py') && !byTest.has(id)) byTest.set(id, new Map());
  }
  const tests = [...byTest].map(([id, hits]): MeasuredTest => {
    const inFile = outcomes.filter((each) => each.id === undefined || pathOfId(each.id) === id);
    const own = id === SUITE ? outcomes : id === testFile ? inFile : (byId.get(id) ?? []);
    const outcome = own.length > 0 ? worstOf(own.map((each) => each.outcome)) : 'unknown';
    return { path: pathOfId(id) || undefined, name: qualifiedNameOfId(id) ?? '', outcome, hits };
  });
  return { tests, loading, unmapped };
}

/** Finds tests' ids by the names that reports give them. A name that could mean several files means none. */
function testFinder(
  known: readonly string[],
  near: string,
): { ofContext(name: string): string | undefined; ofCase(test: ReportedCase): string | undefined } {
  const byName = groupBy(known.filter(isTestPath), fileNameOf);

  function fileOf(given: string): string | undefined {
    const path = given.replaceAll('\\', '/');
    const fitting = (byName.get(fileNameOf(path)) ?? []).filter(
      (own) => `/${own}`.endsWith(`/${path}`) || path.endsWith(`/${own}`),
    );
    const nearby = fitting.filter((own) => `${near}/`.startsWith(own.slice(0, -path.length)));
    return fitting.length === 1 ? fitting[0] : nearby.sort((a, b) => b.length - a.length)[0];
  }

  /** `tests.test_cart.TestCart.test_total` */
  function ofDotted(dotted: string): string | undefined {
    const names = dotted.split('.');
    for (let end = names.length; end > 0; end--) {
      const path = fileOf(`${names.slice(0, end).join('/')}.py`);
      if (path) return testId(path, names.slice(end).join('.'));
    }
    return undefined;
  }

  const withoutCase = (name: string): string => name.replace(/\[[^]*/, '');
  return {
    ofContext(context) {
      // pytest-cov adds the phase, and coverage.py may put a context of the whole run first.
      const name = withoutCase(context.replace(/\|(?:run|setup|teardown)$/, ''))
        .split('|')
        .at(-1)!;
      const [file, ...names] = name.split('::');
      const path = fileOf(file!);
      return path ? testId(path, names.join('.')) : ofDotted(name);
    },
    ofCase: ({ group, name }) => fileOf(group) ?? ofDotted([group, withoutCase(name)].filter(Boolean).join('.')),
  };
}
