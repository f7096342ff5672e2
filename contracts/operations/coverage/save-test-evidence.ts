import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { observationSchema } from '../../test-evidence.ts';
import { counted, headerLine, headerSchema, renderLines, repoField } from '../answer.ts';

export const saveTestEvidence = defineOperation({
  name: 'save_test_evidence',
  description:
    'Stores coverage reports as `codeatlas upload` reduces them. The evidence is marked as uploaded, with its sender, and counts only for code that is the same as where the tests ran.',
  input: z.strictObject({
    run: z
      .string()
      .regex(/^[\w-]{1,64}$/)
      .describe('Names the run. Calls that share it add to one run'),
    runner: z.string().trim().min(1).max(100).describe('What ran the tests'),
    observations: z.array(observationSchema).min(1).max(5000).describe('What each test file or suite ran'),
    revision: z
      .string()
      .regex(/^[\da-f]{7,64}$/)
      .optional()
      .describe('The commit that was tested'),
    repo: repoField,
  }),
  output: z.object({
    repository: headerSchema,
    results: z.number(),
    /** Named files that the index lacks, or has in another version. */
    other_versions: z.array(z.string()),
  }),
  render: ({ repository, results, other_versions }) =>
    renderLines([headerLine(repository), `Stored ${counted(results, 'result')}.`, otherVersionsLine(other_versions)]),
  scope: 'write',
  // It is for build jobs. An agent that checks its own work should not be offered a way to vouch for it.
  toolset: 'admin',
  service: 'query',
  cli: { command: 'save-evidence', positionals: [] },
});

export function otherVersionsLine(paths: readonly string[]): string | false {
  return (
    paths.length > 0 &&
    `The index lacks ${counted(paths.length, 'file')} as tested, such as ${paths[0]}. Code that differs is not credited.`
  );
}
