import { pathOfId, symbolId } from '../../contracts/graph.ts';
import type { RecordKinds } from '../../contracts/records.ts';
import { type FileVersion, OUTLINE, type StoredRun, testId, WHOLE_FILE } from '../../contracts/test-evidence.ts';
import { filesByRole } from '../analysis/file-roles.ts';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import { compareText, distinct, groupBy } from '../collections.ts';
import { codeOf, type FileCode, isPython } from './fingerprints.ts';
import { type Survey, TestEvidence, type TestResult, type TestRun } from './model.ts';

type Stored = RecordKinds['test_evidence']['observations'][number];

/** A part of a file as a run saw it. `id` is a function's or a file's. */
interface Part {
  id: string;
  state: 'same' | 'changed' | 'gone' | 'hidden';
}

const noEvidenceIn = remembered(async () => new TestEvidence([], [], []));
const latestOf = remembered(async (): Promise<{ version?: string; evidence?: Promise<TestEvidence> }> => ({}));

/** It is worked out again only when the graph or the evidence changes. */
export async function testEvidenceOf(context: Context): Promise<TestEvidence> {
  const head = await context.call.store.records.get('test_runs', context.repository.identity);
  if (!head) return noEvidenceIn(context);
  const latest = await latestOf(context);
  if (!latest.evidence || latest.version !== head.version) {
    latest.version = head.version;
    latest.evidence = judge(context, head.runs);
    latest.evidence.catch(() => delete latest.evidence);
  }
  return latest.evidence;
}

/** The files of tests and their helpers, in Python or else in JavaScript and TypeScript. */
export async function testFilesOf(context: Pick<Context, 'graph' | 'tree'>, inPython: boolean): Promise<string[]> {
  const files = (await filesByRole(context)).get('test') ?? [];
  return files
    .filter(({ path, status }) => status !== 'skipped' && (inPython ? isPython(path) : /\.[cm]?[jt]sx?$/.test(path)))
    .map(({ path }) => path);
}

async function judge(context: Context, runs: readonly StoredRun[]): Promise<TestEvidence> {
  const { call, repository, tree, graph } = context;
  const records = await call.store.records.list('test_evidence', `${repository.identity}/`);
  const observations = records.flatMap((record) => record.observations);
  const edited = observations.flatMap(({ files }) =>
    files.filter(({ path, hash }) => tree.file(path)?.hash.startsWith(hash) === false).map(({ path }) => path),
  );
  const code = await codeOf(graph, distinct(edited));
  const results: TestResult[] = [];
  const surveyed: { result: TestResult; own: Part[] }[] = [];
  // An upload that was too large for one call came in pieces.
  for (const pieces of groupBy(observations, ({ kind, name, run }) => `${kind}/${run.id}/${name}`).values()) {
    const found = resultsOf(pieces, (file) => partsOf(context, file, code.get(file.path)));
    if (pieces[0]!.kind !== 'survey') results.push(...found.map(({ result }) => result));
    else surveyed.push(...found);
  }
  const tests = [...groupBy(results, ({ id }) => id).values()].map((versions) => bestOf(versions, repository.id));
  return new TestEvidence(
    runs.flatMap((run) => runAsSeen(context, run) ?? []),
    tests.sort((a, b) => compareText(a.id, b.id)),
    await Promise.all(surveyed.map(({ result, own }) => surveyOf(context, result, own, tests))),
  );
}

function partsOf({ tree, sight }: Context, { path, hash, parts }: FileVersion, code: FileCode | undefined): Part[] {
  const file = tree.file(path);
  const fileState = !sight.sees(path) ? 'hidden' : !file ? 'gone' : file.hash.startsWith(hash) ? 'same' : undefined;
  return parts.map(([name, fingerprint]) => {
    const id = name === WHOLE_FILE || name === OUTLINE ? path : symbolId(path, name);
    // Without the source, an edit anywhere in the file may be an edit of this part.
    if (fileState || !code) return { id, state: fileState ?? 'changed' };
    const now = code.fingerprints.get(name);
    return { id, state: now === undefined ? 'gone' : now === fingerprint ? 'same' : 'changed' };
  });
}

function resultsOf(
  pieces: readonly Stored[],
  judgeFile: (file: FileVersion) => Part[],
): { result: TestResult; own: Part[] }[] {
  const { kind, name, run } = pieces[0]!;
  const loaded: Part[][] = [];
  const entries = pieces.flatMap((piece) => {
    const parts = piece.files.flatMap(judgeFile);
    const at = (places: number[]): Part[] => places.map((place) => parts[place]!);
    loaded.push(at(piece.loaded));
    return piece.tests.map((test) => ({ ...test, own: at(test.own), ran: at(test.ran) }));
  });
  const changedByLoading = loaded.flat().filter(differs);
  return [...groupBy(entries, (entry) => entry.name)].flatMap(([testName, same]) => {
    const own = same.flatMap((entry) => entry.own);
    const ran = same.flatMap((entry) => entry.ran);
    // What a suite ran cannot be told apart from what its hidden tests ran.
    if (kind !== 'survey' && own.some(({ state }) => state === 'hidden')) return [];
    if (kind === 'tests' && own.some(({ state }) => state === 'gone')) return [];
    const isChanged = own.some(differs);
    const changedCode = distinct([...ran.filter(differs), ...changedByLoading].map(({ id }) => id));
    const result: TestResult = {
      id: testId(name, testName),
      ...(kind === 'tests' ? { path: name, grain: testName ? 'test' : 'file' } : { grain: 'suite' }),
      outcome: same[0]!.outcome,
      run,
      isChanged,
      changedCode,
      isCurrent: !isChanged && changedCode.length === 0,
      ran: ran.filter(({ state }) => state === 'same' || state === 'changed').map(({ id }) => id),
    };
    return { result, own };
  });
}

function differs({ state }: Part): boolean {
  return state === 'changed' || state === 'gone';
}

async function surveyOf(
  context: Context,
  { id: name, run, ran, changedCode, isChanged }: TestResult,
  own: Part[],
  tests: readonly TestResult[],
): Promise<Survey> {
  const known = new Set(own.map(({ id }) => id));
  const changed = new Set(changedCode);
  const languages = distinct(ran.map((id) => isPython(pathOfId(id))));
  const testFiles = (await Promise.all(languages.map((inPython) => testFilesOf(context, inPython)))).flat();
  // A later upload may have measured less than the results that it replaced.
  const isOvertaken = tests.some(
    (test) =>
      test.run.source === 'uploaded' &&
      test.run.id !== run.id &&
      test.run.at > run.at &&
      (test.path ? languages.includes(isPython(test.path)) : test.id === name),
  );
  return {
    name,
    measured: new Set(ran.filter((id) => !changed.has(id))),
    haveTestsChanged: isChanged || isOvertaken || testFiles.some((path) => !known.has(path)),
  };
}

/** Of several checkouts' results: one for this very code, else this checkout's own, and among equals the newest. */
function bestOf(versions: TestResult[], checkout: string): TestResult {
  const rank = ({ isCurrent, run }: TestResult): number => Number(isCurrent) * 2 + Number(run.checkout === checkout);
  return versions.sort((a, b) => rank(b) - rank(a) || compareText(b.run.at, a.run.at))[0]!;
}

function runAsSeen({ sight, repository }: Context, { tallies, ending, ...origin }: StoredRun): TestRun | undefined {
  const seen = tallies.filter(({ paths }) => paths.every((path) => sight.sees(path)));
  if (seen.length === 0 && (tallies.length > 0 || origin.checkout !== repository.id)) return undefined;
  const tests = { passed: 0, failed: 0, error: 0, skipped: 0, unknown: 0 };
  for (const { outcomes } of seen) {
    for (const outcome of Object.keys(tests) as (keyof typeof tests)[]) tests[outcome] += outcomes[outcome] ?? 0;
  }
  const outcome = tests.failed + tests.error > 0 ? 'failed' : tests.passed > 0 && !tests.unknown ? 'passed' : 'unknown';
  return { ...origin, outcome: ending === 'completed' ? outcome : ending, tests };
}
