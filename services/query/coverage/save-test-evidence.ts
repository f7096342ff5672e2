import { hash } from 'node:crypto';
import type * as z from 'zod';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { needsCode } from '../../../contracts/imported.ts';
import type { saveTestEvidence } from '../../../contracts/operations/coverage/save-test-evidence.ts';
import type { Observation } from '../../../contracts/test-evidence.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { InputOf } from '../../../graph/answers/context.ts';
import type { Sight } from '../../../graph/answers/sight.ts';
import { distinct } from '../../../graph/collections.ts';
import { saveEvidence } from '../../../graph/evidence/save.ts';

export async function answerSaveEvidence(
  call: Call,
  { repo, run, runner, revision, observations }: InputOf<typeof saveTestEvidence>,
): Promise<z.output<typeof saveTestEvidence.output>> {
  observations.forEach(refuseMalformed);
  const located = await call.locate(repo);
  const { header, tree, sight } = await call.read(located, async (context) => context);
  if (sight.level !== 'code') throw needsCode('Saving evidence', located.repository);
  const { identity, id: checkout } = located.repository;
  const author = call.session.actor?.name ?? 'agent';
  // Nobody can add to another's run.
  const id = hash('sha256', JSON.stringify([author, checkout, run]), 'base64url').slice(0, 22);
  const origin = { id, at: new Date().toISOString(), source: 'uploaded' as const, runner, revision, author, checkout };
  const seen = observations.flatMap((observation) => withinSight(observation, sight) ?? []);
  await saveEvidence(call.store.records, identity, { ...origin, ending: 'completed' }, seen);
  const differing = observations
    .flatMap(({ files }) => files)
    .filter((file) => !tree.file(file.path)?.hash.startsWith(file.hash));
  return {
    repository: header,
    results: observations.flatMap(({ kind, tests }) => (kind === 'survey' ? [] : tests)).length,
    other_versions: distinct(differing.map(({ path }) => path)),
  };
}

function refuseMalformed({ kind, name, files, loaded, tests }: Observation): void {
  const paths = files.flatMap(({ path, parts }) => parts.map(() => path));
  const refuse = (problem: string): never => {
    throw new CodeatlasError('invalid_input', `The observation ${JSON.stringify(name)} ${problem}.`);
  };
  if ([loaded, ...tests.flatMap(({ own, ran }) => [own, ran])].flat().some((place) => place >= paths.length)) {
    refuse(`names a place beyond the ${paths.length} parts of its files`);
  }
  if (tests.length === 0) refuse('has no tests');
  if (kind === 'tests' && tests.some(({ own }) => own.length === 0 || own.some((place) => paths[place] !== name))) {
    refuse('has a test whose own code is not in that file');
  }
}

/** A caller cannot speak for code that it may not see. */
function withinSight(observation: Observation, sight: Sight): Observation | undefined {
  if (observation.kind === 'tests' && !sight.sees(observation.name)) return undefined;
  const isSeen = observation.files.flatMap(({ path, parts }) => parts.map(() => sight.sees(path)));
  const tests = observation.tests.map((test) => ({ ...test, ran: test.ran.filter((place) => isSeen[place]) }));
  return { ...observation, tests };
}
