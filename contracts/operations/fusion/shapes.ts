import * as z from 'zod';
import { LONGEST_PATH } from '../../limits.ts';
import { organisationId, projectField } from '../organisation/span.ts';

const MOST_NAMED = 100;

/** Without either, every repository that the caller sees. */
export const selectionFields = {
  repos: z
    .array(z.string().trim().min(1).max(LONGEST_PATH))
    .max(MOST_NAMED)
    .optional()
    .describe('Only these repositories, by name or folder'),
  project: projectField,
};

export const spotSchema = z.object({ repository: z.string(), id: z.string(), path: z.string(), line: z.number() });
export type Spot = z.output<typeof spotSchema>;

export function spotLabel({ repository, path, line }: Spot): string {
  return organisationId(repository, `${path}:${line}`);
}
