import { existsSync, readdirSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { CodeatlasError } from '../../contracts/errors.ts';
import { testId, type TestOutcome } from '../../contracts/test-evidence.ts';
import { groupBy } from '../../graph/collections.ts';
import { hitsOfLines, worstOf } from '../../graph/evidence/mapping/hits.ts';
import { folderOf, ROOT } from '../../graph/tree.ts';
import { runProcess } from './process.ts';
import { PYTEST_DRIVER } from './pytest-driver.ts';
import type { RunRequest, RunResult } from './runner.ts';

const USUAL_ENVIRONMENTS = ['.venv', 'venv'];

interface DriverReport {
  missing?: string[];
  found: string[];
  cases: { path: string; name: string; outcomes: TestOutcome[] }[];
  /** By a case's place in `cases`, or the empty text for what ran outside them, and then by path. */
  lines: Record<string, Record<string, number[]>>;
}

export async function runPytest({
  root,
  project,
  scratch,
  only,
  current,
  signal,
  ...options
}: RunRequest): Promise<RunResult> {
  const python = options.python ?? interpreterFor(root, project.folder);
  const [driver, request, result] = ['driver.py', 'request.json', 'result.json'].map((name) => join(scratch, name)) as [
    string,
    string,
    string,
  ];
  const words = [
    '-q',
    '--maxfail=0',
    '--continue-on-collection-errors',
    '--override-ini',
    `cache_dir=${join(scratch, 'cache')}`,
    `--junitxml=${join(scratch, 'junit.xml')}`,
    ...project.inner.map((folder) => `--ignore=${join(root, folder)}`),
  ];
  await writeFile(driver, PYTEST_DRIVER);
  await writeFile(request, JSON.stringify({ root, result, words, only, current }));
  const env = {
    PYTHONDONTWRITEBYTECODE: '1',
    // The default from Python 3.14 on, sysmon, has no contexts.
    COVERAGE_CORE: 'ctrace',
    HYPOTHESIS_STORAGE_DIRECTORY: join(scratch, 'hypothesis'),
    ...(isAbsolute(python) && { PATH: dirname(python) + delimiter + process.env.PATH }),
  };
  const { output } = await runProcess([python, driver, request], { cwd: join(root, project.folder), env, signal });
  if (output === `spawn ${python} ENOENT`) {
    throw new CodeatlasError('not_found', `There is no ${python}. Name the project's interpreter with --python.`);
  }
  if (signal.aborted || !existsSync(result)) return { tests: [], loading: new Map(), crash: output };

  const { missing, found, cases, lines } = JSON.parse(await readFile(result, 'utf8')) as DriverReport;
  if (missing) {
    throw new CodeatlasError(
      'not_found',
      `${python} lacks ${missing.join(' and ')}. Run \`${python} -m pip install ${missing.join(' ')}\`, or name another interpreter with --python.`,
    );
  }
  const measured = cases.map((each, place) => ({
    ...each,
    outcome: worstOf(each.outcomes),
    lines: lines[place] ?? {},
  }));
  const tests = [...groupBy(measured, ({ path, name }) => testId(path, name)).values()].map((same) => ({
    path: same[0]!.path,
    name: same[0]!.name,
    outcome: worstOf(same.map(({ outcome }) => outcome)),
    hits: hitsOfLines(
      same.filter(({ outcome }) => outcome !== 'skipped').flatMap((each) => Object.entries(each.lines)),
    ),
  }));
  return { found, tests, loading: hitsOfLines(Object.entries(lines[''] ?? {})) };
}

/** The nearest virtual environment in the repository, else the active one, else the one on the path. */
function interpreterFor(root: string, start: string): string {
  const environments: string[] = [];
  for (let folder = start; ; folder = folderOf(folder)) {
    const names = [...USUAL_ENVIRONMENTS, ...readdirSync(join(root, folder))];
    environments.push(
      ...names.map((name) => join(root, folder, name)).filter((path) => existsSync(join(path, 'pyvenv.cfg'))),
    );
    if (folder === ROOT) break;
  }
  const { VIRTUAL_ENV, CONDA_PREFIX } = process.env;
  const interpreters = [...environments, VIRTUAL_ENV, CONDA_PREFIX].flatMap((folder) =>
    folder ? ['bin/python', 'Scripts/python.exe', 'python.exe'].map((name) => join(folder, name)) : [],
  );
  return interpreters.find(existsSync) ?? (process.platform === 'win32' ? 'python' : 'python3');
}
