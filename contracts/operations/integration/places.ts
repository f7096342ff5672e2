import * as z from 'zod';
import { missVerdict, section, shortName } from '../answer.ts';
import { organisationId, spanAnswerSchema } from '../organisation/span.ts';

export const serviceField = (description: string): z.ZodString =>
  z.string().trim().min(1).max(500).describe(`${description}: a repository, a service's name, or repo//folder`);

export const placeSchema = z.object({
  repository: z.string(),
  /** The symbol or file that holds the line. */
  id: z.string(),
  path: z.string(),
  line: z.number(),
  code: z.string().optional(),
});

export const serviceMissSchema = spanAnswerSchema.extend({
  miss: z.object({
    target: z.string(),
    reason: z.enum(['ambiguous', 'unknown']),
    candidates: z.array(z.string()),
  }),
});

export type Place = z.output<typeof placeSchema>;
export type ServiceMiss = z.output<typeof serviceMissSchema>;

export function placeLine({ repository, id, path, line }: Place): string {
  return organisationId(repository, `${path}:${line}`) + (id === path ? '' : ` ${shortName(id)}`);
}

export function serviceMissLines({ miss, page }: ServiceMiss): string[] {
  const { target, reason, candidates } = miss;
  return reason === 'ambiguous'
    ? [missVerdict(miss, page.total), ...candidates]
    : [`No indexed repository or service is named ${JSON.stringify(target)}.`, ...section('There are', candidates)];
}
