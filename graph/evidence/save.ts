import { randomUUID } from 'node:crypto';
import type { Records } from '../../contracts/records.ts';
import { type Observation, type RunOrigin, type StoredRun, testId } from '../../contracts/test-evidence.ts';
import { distinct } from '../collections.ts';

const KEPT_RUNS = 20;
const KEPT_CHECKOUTS = 4;

/** Each test's result replaces its checkout's earlier one. Saving more under the same run's id adds to that run. */
export async function saveEvidence(
  records: Records,
  identity: string,
  { ending, ...run }: Omit<StoredRun, 'tallies'>,
  observations: readonly Observation[],
): Promise<void> {
  for (const observation of observations) {
    await records.update('test_evidence', `${identity}/${observation.kind}/${observation.name}`, (record) => {
      const earlier = (record?.observations ?? []).flatMap((old) => remainsOf(old, observation, run) ?? []);
      const all = [{ ...observation, run }, ...earlier];
      const checkouts = distinct(all.map((each) => each.run.checkout)).slice(0, KEPT_CHECKOUTS);
      return { observations: all.filter((each) => checkouts.includes(each.run.checkout)) };
    });
  }
  const version = randomUUID();
  const tallies = observations.flatMap((observation) => tallyOf(observation) ?? []);
  await records.update('test_runs', identity, (head) => {
    const runs = head?.runs ?? [];
    if (run.source === 'local' && ending === 'completed' && tallies.length === 0) return { version, runs };
    const begun = runs.find(({ id }) => id === run.id);
    const stored = { ...run, ending, tallies: [...(begun?.tallies ?? []), ...tallies] };
    return { version, runs: [stored, ...runs.filter((each) => each !== begun)].slice(0, KEPT_RUNS) };
  });
}

/** For tests that their runner no longer finds. */
export async function forgetTests(
  records: Records,
  identity: string,
  path: string,
  ids: ReadonlySet<string>,
  checkout: string,
): Promise<void> {
  await records.update('test_evidence', `${identity}/tests/${path}`, (record) => {
    const observations = (record?.observations ?? [])
      .map((old) =>
        old.run.checkout === checkout
          ? { ...old, tests: old.tests.filter(({ name }) => !ids.has(testId(path, name))) }
          : old,
      )
      .filter(({ tests }) => tests.length > 0);
    return observations.length > 0 ? { observations } : undefined;
  });
}

function remainsOf<Old extends Observation & { run: RunOrigin }>(
  old: Old,
  next: Observation,
  run: RunOrigin,
): Old | undefined {
  if (old.run.id === run.id || old.run.checkout !== run.checkout) return old;
  const names = new Set(next.tests.map(({ name }) => name));
  // A result for the file as a whole, such as a failure to load it, and those of its tests replace each other.
  const tests = names.has('') ? [] : old.tests.filter(({ name }) => name !== '' && !names.has(name));
  return tests.length > 0 ? { ...old, tests } : undefined;
}

function tallyOf({ kind, files, tests }: Observation): StoredRun['tallies'][number] | undefined {
  // Of a test that comes in pieces, only the first has its own code.
  const counted = tests.filter(({ own }) => own.length > 0);
  if (kind === 'survey' || counted.length === 0) return undefined;
  const paths = files.flatMap(({ path, parts }) => parts.map(() => path));
  const outcomes: StoredRun['tallies'][number]['outcomes'] = {};
  for (const { outcome } of counted) outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  return { paths: distinct(counted.flatMap(({ own }) => own.map((place) => paths[place]!))), outcomes };
}
