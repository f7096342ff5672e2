import { accessInputs } from './inputs/access.mjs';
import { alignmentInputs } from './inputs/alignment.mjs';
import { browsingInputs } from './inputs/browsing.mjs';
import { coreInputs } from './inputs/core.mjs';
import { coverageInputs } from './inputs/coverage.mjs';
import { endpointInputs } from './inputs/endpoints.mjs';
import { evidenceInputs } from './inputs/evidence.mjs';
import { findingInputs } from './inputs/findings.mjs';
import { historyInputs } from './inputs/history.mjs';
import { ingestInputs } from './inputs/ingest.mjs';
import { integrationInputs } from './inputs/integration.mjs';
import { intentInputs } from './inputs/intent.mjs';
import { markInputs } from './inputs/marks.mjs';
import { organisationInputs } from './inputs/organisation.mjs';
import { pageInputs } from './inputs/pages.mjs';
import { reasoningInputs } from './inputs/reasoning.mjs';
import { ruleInputs } from './inputs/rules.mjs';
import { structureInputs } from './inputs/structure.mjs';
import { summarizerInputs } from './inputs/summarizer.mjs';
import { libraryInputs } from './inputs/library.mjs';
import { briefInputs } from './inputs/briefs.mjs';
import { backupInputs } from './inputs/backups.mjs';
import { bundleInputs } from './inputs/bundles.mjs';
import { migrationInputs } from './inputs/migrations.mjs';
import { pullInputs } from './inputs/pulls.mjs';
import { dependencyInputs } from './inputs/dependencies.mjs';
import { fusionInputs } from './inputs/fusion.mjs';
import { ideaInputs } from './inputs/ideas.mjs';

/** Those that leave records or repositories behind come last. */
const AREAS = [
  coreInputs,
  browsingInputs,
  endpointInputs,
  organisationInputs,
  historyInputs,
  structureInputs,
  pageInputs,
  summarizerInputs,
  markInputs,
  integrationInputs,
  reasoningInputs,
  ruleInputs,
  alignmentInputs,
  findingInputs,
  coverageInputs,
  evidenceInputs,
  libraryInputs,
  briefInputs,
  bundleInputs,
  backupInputs,
  migrationInputs,
  pullInputs,
  dependencyInputs,
  fusionInputs,
  ideaInputs,
  intentInputs,
  ingestInputs,
  accessInputs,
];

/**
 * The cases to time. An area gives them by label: an operation's name, and perhaps more words for a further use of it.
 * A case is an `input(n)`, which prepares the `n`th call untimed, or an object with that and some of these:
 *
 * - `says`, a pattern that each answer must match, where a miss has words of its own;
 * - `mayBeEmpty`, if a repository can have none of what is listed;
 * - `needs`: a `model`, a `dump` of advisories, or for a command a `terminal`; `token()` gives another bearer token;
 * - `cliInput`, further fields that only the command takes;
 * - `isOnce`, if a reading call takes so much preparing that a round has only one;
 * - `after()`, which undoes what would change later answers;
 * - `untimedThrough`, by interface or store: why it cannot be timed.
 */
export function casesIn(world, operations) {
  return AREAS.flatMap((area) => Object.entries(area(world))).map(([label, given]) => ({
    label,
    operation: operations.find(({ name }) => name === label.split(' ')[0]),
    ...(typeof given === 'function' ? { input: given } : given),
  }));
}
