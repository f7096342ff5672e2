import { existsSync, readFileSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, relative, sep } from 'node:path';
import pLimit from 'p-limit';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { TestOutcome } from '../../contracts/test-evidence.ts';
import { type Hits, type MeasuredTest, mergeHits, worstOf } from '../../graph/evidence/mapping/hits.ts';
import { type Ended, runProcess } from './process.ts';
import { hitsOfIstanbul, type IstanbulReport } from './reports/istanbul.ts';
import type { RunRequest, RunResult } from './runner.ts';

/** With it, a runner loads a test file and runs none of its tests. */
const NO_TEST = '--testNamePattern=^codeatlas runs no test$';

interface Commands {
  /** Writes a JSON list of test files to `file`. Jest can only print it. */
  list(file: string): string[];
  /** Writes `coverage-final.json` to `folder/coverage`, and Jest's form of results to `folder/results.json`. */
  run(testFile: string, folder: string, all: readonly string[]): string[];
}

interface Results {
  testResults: { status: string; assertionResults: { status: string }[] }[];
}

/**
 * Neither runner tells one test's coverage from another's, or from what importing ran. So each test file runs by itself
 * twice, once without its tests, and only what ran more often with them counts.
 */
export async function runScripts({
  root,
  project,
  scratch,
  only,
  current,
  jobs,
  signal,
  onProgress,
}: RunRequest): Promise<RunResult> {
  const cwd = join(root, project.folder);
  const commands = project.runner === 'vitest' ? vitestIn(cwd) : jestIn(cwd, scratch);
  // With CI set, neither writes snapshots.
  const start = (words: string[], outputFile?: string): Promise<Ended> =>
    runProcess([process.execPath, ...words], { cwd, env: { CI: 'true' }, signal, outputFile });
  const inRepository = (path: string): string => relative(root, path).replaceAll(sep, '/');

  const listFile = join(scratch, 'list.json');
  const listing = await start(commands.list(listFile), project.runner === 'jest' ? listFile : undefined);
  if (listing.status !== 0 || !existsSync(listFile)) return { tests: [], loading: new Map(), crash: listing.output };
  const listed = JSON.parse(/^\[(?:\]|\s*["{])[^]*/m.exec(await readFile(listFile, 'utf8'))?.[0] ?? '[]') as (
    string | { file: string }
  )[];
  const all = [...new Set(listed.map((entry) => (typeof entry === 'string' ? entry : entry.file)))].sort();
  const found = all.map(inRepository).filter((path) => project.files.includes(path));
  const due = found.filter((path) => (only?.includes(path) ?? true) && !current.includes(path));

  async function measure(
    path: string,
    extra: string[],
  ): Promise<Ended & { report?: IstanbulReport; results?: Results }> {
    const folder = await mkdtemp(join(scratch, 'run-'));
    const ended = await start([...commands.run(join(root, path), folder, all), ...extra]);
    const [report, results] = ['coverage/coverage-final.json', 'results.json'].map((name) =>
      ended.status !== null && existsSync(join(folder, name))
        ? JSON.parse(readFileSync(join(folder, name), 'utf8'))
        : undefined,
    );
    await rm(folder, { recursive: true, force: true });
    return { ...ended, report, results };
  }

  const tests: MeasuredTest[] = [];
  const loading: Hits = new Map();
  let crash: string | undefined;
  await pLimit(jobs).map(due, async (path, index) => {
    onProgress(`${index + 1}/${due.length} ${path}`);
    const { report, results, output } = await measure(path, []);
    const outcome = results && outcomeOf(results, output);
    if (outcome === 'error' || outcome === 'skipped')
      return void tests.push({ path, name: '', outcome, hits: new Map() });
    const baseline = outcome && report && (await measure(path, [NO_TEST]));
    if (!baseline?.report) return void (crash ??= `${path}: ${baseline?.output ?? output}`);
    tests.push({ path, name: '', outcome: outcome!, hits: hitsOfIstanbul(report!, inRepository, baseline.report) });
    mergeHits(loading, hitsOfIstanbul(baseline.report, inRepository));
  });
  return { found, tests, loading, crash };
}

/** Nothing when the file's process died before its tests ended. */
function outcomeOf({ testResults }: Results, output: string): TestOutcome | undefined {
  const cases = testResults.flatMap(({ assertionResults }) => assertionResults.map(({ status }) => status));
  if (testResults.length === 0) return undefined;
  // Vitest's JSON leaves out errors that no test caught, such as the death of a worker.
  if (/^\s*Errors +\d+ errors?$/m.test(output))
    return cases.includes('pending') || cases.length === 0 ? undefined : 'failed';
  if (cases.includes('failed')) return 'failed';
  if (testResults.some(({ status }) => status === 'failed')) return 'error';
  return worstOf(cases.map((status) => (status === 'passed' ? 'passed' : 'skipped')));
}

function vitestIn(cwd: string): Commands {
  const { bin, version, folder: home } = requirePackage('vitest', cwd);
  const providers = ['v8', 'istanbul'].filter((name) =>
    [cwd, home].some((from) => packageFolder(`@vitest/coverage-${name}`, from)),
  );
  if (providers.length === 0) {
    throw new CodeatlasError(
      'not_found',
      `Vitest cannot measure coverage in ${cwd}. Install @vitest/coverage-v8@${version} as a development dependency.`,
    );
  }
  return {
    list: (file) => [bin, 'list', '--filesOnly', `--json=${file}`, '--no-cache'],
    run: (testFile, folder, all) => [
      bin,
      'run',
      testFile,
      // A file is chosen by a part of its path.
      ...all
        .filter(
          (other) =>
            other.length > testFile.length &&
            other.toLowerCase().includes(relative(cwd, testFile).replaceAll(sep, '/').toLowerCase()),
        )
        .map((other) => `--exclude=${relative(cwd, other).replaceAll(sep, '/')}`),
      '--no-cache',
      '--bail=0',
      '--typecheck.enabled=false',
      '--reporter=dot',
      '--reporter=json',
      `--outputFile.json=${join(folder, 'results.json')}`,
      '--coverage.enabled',
      ...(providers.length === 1 ? [`--coverage.provider=${providers[0]}`] : []),
      ...(parseInt(version) < 4 ? ['--coverage.all=false'] : []),
      '--coverage.reporter=json',
      `--coverage.reportsDirectory=${join(folder, 'coverage')}`,
      '--coverage.reportOnFailure',
      '--coverage.thresholds.autoUpdate=false',
    ],
  };
}

function jestIn(cwd: string, scratch: string): Commands {
  const common = [
    requirePackage('jest', cwd).bin,
    '--ci',
    '--json',
    '--watchman=false',
    `--cacheDirectory=${join(scratch, 'cache')}`,
  ];
  return {
    list: () => [...common, '--listTests'],
    run: (testFile, folder) => [
      ...common,
      '--runTestsByPath',
      testFile,
      '--runInBand',
      '--forceExit',
      '--reporters=default',
      `--outputFile=${join(folder, 'results.json')}`,
      '--coverage',
      '--coverageReporters=json',
      `--coverageDirectory=${join(folder, 'coverage')}`,
      '--coverageThreshold={}',
    ],
  };
}

function requirePackage(name: string, cwd: string): { folder: string; bin: string; version: string } {
  const folder = packageFolder(name, cwd);
  if (!folder)
    throw new CodeatlasError('not_found', `${name} is not installed for ${cwd}. Install the project's dependencies.`);
  const { bin, version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return { folder, version, bin: join(folder, typeof bin === 'string' ? bin : bin[name]) };
}

function packageFolder(name: string, from: string): string | undefined {
  try {
    return dirname(createRequire(join(from, 'package.json')).resolve(`${name}/package.json`));
  } catch {
    return undefined;
  }
}
