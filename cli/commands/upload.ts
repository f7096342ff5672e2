import { randomUUID } from 'node:crypto';
import { CodeatlasError } from '../../contracts/errors.ts';
import { symbolId } from '../../contracts/graph.ts';
import { counted, headerLine, renderLines } from '../../contracts/operations/answer.ts';
import { otherVersionsLine, saveTestEvidence } from '../../contracts/operations/coverage/save-test-evidence.ts';
import type { Observation } from '../../contracts/test-evidence.ts';
import { requireTarget } from '../../graph/answers/targets.ts';
import type { Context } from '../../graph/answers/context.ts';
import { distinct } from '../../graph/collections.ts';
import { isPython } from '../../graph/evidence/fingerprints.ts';
import { observe } from '../../graph/evidence/mapping/observe.ts';
import { inCheckout } from '../evidence/checkout.ts';
import { callsOf } from '../evidence/pieces.ts';
import { measurementOf } from '../evidence/reports/measure.ts';
import { readReport, type Report } from '../evidence/reports/read.ts';
import { changedSince, newerThan } from '../evidence/reports/tested-code.ts';
import { startLocalDeployment } from '../local-deployment.ts';
import { print } from '../output.ts';
import { type Flags, readSettings } from '../settings.ts';
import { localActor } from '../user.ts';

/** A token's call may have 1 MB by default. */
const CALL_BYTES = 900_000;

export interface UploadFlags extends Flags {
  name?: string;
  testFile?: string;
  revision?: string;
  complete?: boolean;
  repo?: string;
  json?: boolean;
}

interface Reduced {
  runner: string;
  revision?: string;
  observations: Observation[];
  /** Files that are not as they were tested. */
  changed: string[];
  unmapped: string[];
}

/** Reports are reduced against this checkout, so that each function goes with the fingerprint of the tested code. */
export async function upload(files: string[], flags: UploadFlags): Promise<void> {
  const { home, root, remote } = await readSettings(['home', 'root', 'remote'], flags);
  const reports: Report[] = [];
  for (const file of files) reports.push(await readReport(file));
  const platform = remote
    ? await (await import('../remote/deployment.ts')).connectRemoteDeployment(remote, flags)
    : undefined;
  const local = await startLocalDeployment({ home, watch: 'off' });
  try {
    const session = { folder: root, actor: localActor() };
    const { observations, changed, unmapped, ...origin } = await inCheckout(local, session, (context) =>
      reduce(context, reports, flags),
    );
    const input = { ...origin, run: randomUUID(), repo: flags.repo };
    const answers = [];
    for (const some of callsOf(observations, CALL_BYTES)) {
      const answer = await (platform ?? local).call(saveTestEvidence.name, { ...input, observations: some }, session);
      answers.push(saveTestEvidence.output.parse(answer));
    }
    const results = observations.flatMap(({ kind, tests }) => (kind === 'survey' ? [] : tests));
    const summary = {
      repository: answers[0]!.repository,
      tests: observations.flatMap(({ kind, tests }) => (kind === 'tests' ? tests : [])).length,
      has_suite: observations.some(({ kind }) => kind === 'suite'),
      without_outcome: results.filter(({ outcome }) => outcome === 'unknown').length,
      functions: distinct(observations.flatMap(functionsRunIn)).length,
      changed,
      unmapped,
      other_versions: distinct(answers.flatMap((answer) => answer.other_versions)).filter(
        (path) => !changed.includes(path),
      ),
    };
    const lines = [
      headerLine(summary.repository),
      `Stored ${[summary.tests > 0 && counted(summary.tests, 'test'), summary.has_suite && 'a suite'].filter(Boolean).join(' and ')}, which ran ${counted(summary.functions, 'function')}.`,
      summary.has_suite && 'A report does not say which test ran what, so its evidence is weaker.',
      summary.without_outcome > 0 &&
        `${counted(summary.without_outcome, 'result')} without an outcome: JUnit XML gives those.`,
      changed.length > 0 &&
        `Not credited: ${counted(changed.length, 'file')} changed since the report, such as ${changed[0]}.`,
      unmapped.length > 0 &&
        `Left out: ${counted(unmapped.length, 'path')} not in this repository, such as ${unmapped[0]}.`,
      otherVersionsLine(summary.other_versions),
    ];
    await print(flags.json ? JSON.stringify(summary) : renderLines(lines));
  } finally {
    await local.close();
  }
}

async function reduce(context: Context, reports: readonly Report[], flags: UploadFlags): Promise<Reduced> {
  const testFile = flags.testFile && (await requireTarget(context, flags.testFile, ['file'])).path;
  const { unmapped, ...measurement } = measurementOf(context, reports, testFile);
  const measured = distinct(
    [measurement.loading, ...measurement.tests.map(({ hits }) => hits)].flatMap((hits) => [...hits.keys()]),
  );
  const { revision, edited } = flags.revision
    ? await changedSince(context, flags.revision)
    : newerThan(context, reports);
  // A line past the end shows that the report is of other code, whatever the times say.
  for (const hits of [measurement.loading, ...measurement.tests.map((test) => test.hits)]) {
    for (const [path, { lines = [], functions = [] }] of hits) {
      const last = Math.max(context.tree.file(path)!.lineCount, 1) + 1;
      if (lines.some((line) => line > last) || functions.some(({ line }) => line > last)) edited.add(path);
    }
  }
  const runner = flags.name ?? (measured.some(isPython) ? 'python' : 'javascript');
  const survey = flags.complete ? { measuredBefore: [], files: [] } : undefined;
  const observations = await observe(context, measurement, { name: runner, edited, survey });
  const changed = distinct([...measured, ...measurement.tests.flatMap(({ path }) => path ?? [])]).filter((path) =>
    edited.has(path),
  );
  if (observations.length === 0 || measured.every((path) => edited.has(path))) {
    const advice = flags.revision
      ? ''
      : ' If the checkout is only newer than the report, name the tested commit with --revision.';
    throw new CodeatlasError(
      'invalid_input',
      `Nothing was stored: the tested code, such as ${changed[0]}, has changed since.${advice}`,
    );
  }
  return { runner, revision, observations, changed, unmapped };
}

function functionsRunIn({ kind, files, tests }: Observation): string[] {
  const ids = files.flatMap(({ path, parts }) => parts.map(([name]) => symbolId(path, name)));
  return kind === 'survey' ? [] : tests.flatMap(({ ran }) => ran.map((place) => ids[place]!));
}
