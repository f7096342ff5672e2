import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { CodeatlasError } from '../../contracts/errors.ts';
import { pathOfId } from '../../contracts/graph.ts';
import { counted, renderLines } from '../../contracts/operations/answer.ts';
import { getTestEvidence, outcomeLine } from '../../contracts/operations/coverage/get-test-evidence.ts';
import { testEvidenceOf } from '../../graph/evidence/evidence.ts';
import { testsFor } from '../../graph/evidence/feature-tests.ts';
import { featuresOf } from '../../graph/features/features.ts';
import { select } from '../../graph/features/selection.ts';
import { inCheckout } from '../evidence/checkout.ts';
import { nameOf, testProjectsOf } from '../../graph/evidence/projects.ts';
import { type ProjectRun, verifyProject } from '../evidence/verify-project.ts';
import { type LocalDeployment, startLocalDeployment } from '../local-deployment.ts';
import { EXIT_FAILED, EXIT_MISSED, print, printNote, showStatus } from '../output.ts';
import { type Flags, readSettings } from '../settings.ts';
import { localActor } from '../user.ts';
import type { Session } from '../../contracts/operation.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const SHOWN_OUTPUT_LINES = 15;
const LONGEST_SECONDS = 86_400;
const MOST_JOBS = 64;

export interface VerifyFlags extends Flags {
  refresh?: boolean;
  python?: string;
  timeout: string;
  jobs: string;
  json?: boolean;
}

/** The only place where Codeatlas runs a repository's code. It is no operation, so that no server can offer it. */
export async function verify(feature: string | undefined, flags: VerifyFlags): Promise<void> {
  const { home, root } = await readSettings(['home', 'root'], flags);
  const deployment = await startLocalDeployment({ home, watch: 'off' });
  try {
    const session = { folder: root, actor: localActor() };
    const ask = async (): Promise<ReturnType<typeof getTestEvidence.output.parse>> =>
      getTestEvidence.output.parse(await deployment.call(getTestEvidence.name, { target: feature }, session));
    const isMiss = feature !== undefined && 'miss' in (await ask());
    const { runs, problems } = isMiss
      ? { runs: [], problems: [] }
      : await runTests(deployment, session, feature, flags);
    const evidence = await ask();
    await print(
      flags.json
        ? JSON.stringify({ runs, problems, evidence })
        : [renderLines(runs.flatMap(linesOf)), getTestEvidence.render(evidence)].filter(Boolean).join('\n\n'),
    );
    for (const problem of problems) printNote(`codeatlas: ${problem}`);
    if (problems.length > 0 || runs.some(({ ending }) => ending !== 'completed')) process.exitCode = EXIT_FAILED;
    else if (
      'miss' in evidence ||
      evidence.test_counts.failed + evidence.test_counts.error > 0 ||
      runs.some(isUnproven)
    ) {
      process.exitCode = EXIT_MISSED;
    }
  } finally {
    await deployment.close();
  }
}

/** A project whose runner is missing does not keep the others from running. */
async function runTests(
  deployment: LocalDeployment,
  session: Session,
  feature: string | undefined,
  { refresh = false, ...flags }: VerifyFlags,
): Promise<{ runs: ProjectRun[]; problems: string[] }> {
  const seconds = wholeNumber('--timeout', flags.timeout, LONGEST_SECONDS);
  const jobs = wholeNumber('--jobs', flags.jobs, MOST_JOBS);
  const python = flags.python && /[\\/]/.test(flags.python) ? resolve(flags.python) : flags.python;
  const { root, projects, only } = await inCheckout(deployment, session, async (context) => {
    const selection =
      feature === undefined ? undefined : await select(context, await featuresOf(context), feature, 'feature');
    return {
      root: context.repository.root,
      projects: await testProjectsOf(context),
      only: selection && (await testsFor(context, await testEvidenceOf(context), selection)),
    };
  });
  if (projects.length === 0) {
    throw new CodeatlasError(
      'not_found',
      `${root} has no tests for pytest, Vitest or Jest. \`codeatlas upload\` takes other runners' reports.`,
    );
  }
  const wanted = projects.filter(({ files }) => only?.some((id) => files.includes(pathOfId(id))) ?? true);
  if (wanted.length === 0) {
    throw new CodeatlasError(
      'not_found',
      `No test is known to reach ${JSON.stringify(feature)}. \`codeatlas verify\` without a feature runs them all.`,
    );
  }

  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  const timer = setTimeout(() => stopping.abort(new DOMException('The time is up.', 'TimeoutError')), seconds * 1000);
  for (const name of SIGNALS) process.on(name, stop);
  const scratch = await mkdtemp(join(tmpdir(), 'codeatlas-verify-'));
  const runs: ProjectRun[] = [];
  const problems: string[] = [];
  try {
    for (const project of wanted) {
      const onProgress = (line: string): void =>
        void (process.stderr.isTTY && showStatus(`Running ${nameOf(project)} ${line}`));
      onProgress('');
      const folder = await mkdtemp(join(scratch, 'project-'));
      const request = {
        root,
        project,
        only,
        refresh,
        python,
        jobs,
        onProgress,
        scratch: folder,
        signal: stopping.signal,
      };
      try {
        runs.push(await verifyProject(deployment, session, request));
      } catch (error) {
        if (!(error instanceof CodeatlasError && error.code === 'not_found')) throw error;
        problems.push(error.message);
      }
      if (stopping.signal.aborted) break;
    }
  } finally {
    clearTimeout(timer);
    for (const name of SIGNALS) process.off(name, stop);
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
  if (runs.length === 0) throw new CodeatlasError('not_found', problems.join(' '));
  return { runs, problems };
}

/** A failure counts even if the test never reached the feature, and so does finding no test at all. */
function isUnproven({ ran, current }: ProjectRun): boolean {
  return Boolean(ran.failed || ran.error) || (Object.keys(ran).length === 0 && current === 0);
}

function linesOf({ project, unit, ending, ran, current, edited, output }: ProjectRun): string[] {
  const total = Object.values(ran).reduce((sum, count) => sum + count, 0);
  const kept = current > 0 ? ` ${counted(current, unit)} had current evidence; --refresh runs them again.` : '';
  const endings = {
    completed: [],
    crashed: [
      'It did not finish, so the other tests keep their earlier evidence.',
      ...(output?.trim().split('\n').slice(-SHOWN_OUTPUT_LINES) ?? []).map((line) => `  ${line}`),
    ],
    timed_out: [
      'It was stopped at the time limit, which --timeout raises. The other tests keep their earlier evidence.',
    ],
  };
  return [
    `${project}: ran ${counted(total, unit)}${total > 0 ? ` (${outcomeLine(ran)})` : ''}.${kept}`,
    ...endings[ending],
    ...(edited.length > 0
      ? [
          `Changed during the run, and not credited: ${edited.slice(0, 5).join(', ')}${edited.length > 5 ? ` and ${edited.length - 5} more` : ''}.`,
        ]
      : []),
  ];
}

function wholeNumber(flag: string, text: string, most: number): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
  throw new CodeatlasError('invalid_input', `${flag}: expected a whole number from 1 to ${most}, not "${text}"`);
}
