import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathOfId } from '../../contracts/graph.ts';
import type { Session } from '../../contracts/operation.ts';
import type { StoredRun, TestOutcome } from '../../contracts/test-evidence.ts';
import type { Context } from '../../graph/answers/context.ts';
import { distinct } from '../../graph/collections.ts';
import { testEvidenceOf } from '../../graph/evidence/evidence.ts';
import { observe } from '../../graph/evidence/mapping/observe.ts';
import type { TestResult } from '../../graph/evidence/model.ts';
import { forgetTests, saveEvidence } from '../../graph/evidence/save.ts';
import type { LocalDeployment } from '../local-deployment.ts';
import { inCheckout } from './checkout.ts';
import { nameOf } from '../../graph/evidence/projects.ts';
import { runPytest } from './pytest.ts';
import type { RunRequest } from './runner.ts';
import { runScripts } from './script-runners.ts';

export interface ProjectRun {
  project: string;
  /** What the counts are of. */
  unit: 'test' | 'test file';
  ending: StoredRun['ending'];
  ran: Partial<Record<TestOutcome, number>>;
  /** Not run again, because their evidence is current. */
  current: number;
  edited: string[];
  /** The end of the output of a runner that crashed. */
  output?: string;
}

/** Runs what is due of one project's tests, and stores what they ran. */
export async function verifyProject(
  deployment: LocalDeployment,
  session: Session,
  request: Omit<RunRequest, 'current'> & { refresh: boolean },
): Promise<ProjectRun> {
  const { project, only, refresh, signal } = request;
  const name = nameOf(project);
  const isOwn = new Set(project.files);
  const { before, earlier } = await inCheckout(deployment, session, async (context) => ({
    before: statesOf(context),
    earlier: (await testEvidenceOf(context)).tests.filter(({ path }) => path && isOwn.has(path)),
  }));
  const current = refresh ? [] : earlier.filter(isSettled).map(({ id }) => id);
  const result = await (project.runner === 'pytest' ? runPytest : runScripts)({ ...request, current });
  const { found, crash, tests } = result;
  const ending = crash === undefined ? 'completed' : signal.reason?.name === 'TimeoutError' ? 'timed_out' : 'crashed';

  const { observations, edited, repository, revision } = await inCheckout(deployment, session, async (context) => {
    const changed = [...statesOf(context)].filter(([path, state]) => before.get(path) !== state).map(([path]) => path);
    const surveys = (await testEvidenceOf(context)).surveys.filter((survey) => survey.name === name);
    const measuredBefore = surveys.flatMap(({ measured }) => [...measured]);
    const survey =
      !only && ending === 'completed' && found?.length ? { measuredBefore, files: project.files } : undefined;
    return {
      observations: await observe(context, result, { name, edited: new Set(changed), survey }),
      edited: changed,
      repository: context.repository,
      revision: context.header.revision,
    };
  });

  const { records } = deployment.store;
  const { identity, id: checkout } = repository;
  const present = new Set(found);
  const gone = new Set(
    earlier.filter(({ id, path }) => found && !present.has(id) && !present.has(path!)).map(({ id }) => id),
  );
  for (const path of distinct([...gone].map(pathOfId))) await forgetTests(records, identity, path, gone, checkout);
  const origin = { id: randomUUID(), at: new Date().toISOString(), source: 'local' as const, runner: project.runner };
  await saveEvidence(
    records,
    identity,
    { ...origin, revision, author: session.actor?.name, checkout, ending },
    observations,
  );

  const ran: ProjectRun['ran'] = {};
  for (const { outcome } of tests) ran[outcome] = (ran[outcome] ?? 0) + 1;
  const isAsked = (id: string): boolean => !only || only.includes(id) || only.includes(pathOfId(id));
  return {
    project: name,
    unit: project.runner === 'pytest' ? 'test' : 'test file',
    ending,
    ran,
    current: current.filter((id) => present.has(id) && isAsked(id)).length,
    edited,
    ...(ending === 'crashed' && { output: crash }),
  };
}

/** An error is mostly the environment's, so it is always tried again. */
function isSettled({ isCurrent, outcome, run, grain, ran }: TestResult): boolean {
  // An uploaded report of a test file includes its imports, and one without outcomes says less than a run would.
  const isWeaker = run.source === 'uploaded' && (grain !== 'test' || ran.length === 0);
  return isCurrent && outcome !== 'error' && outcome !== 'unknown' && !isWeaker;
}

/** The time shows an edit that was undone again before the run ended. */
function statesOf({ tree, repository }: Context): Map<string, string> {
  const timeOf = (path: string): number | undefined =>
    statSync(join(repository.root, path), { throwIfNoEntry: false })?.mtimeMs;
  return new Map(tree.files.filter(({ hash }) => hash).map(({ path, hash }) => [path, `${hash} ${timeOf(path)}`]));
}
