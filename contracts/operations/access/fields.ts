import * as z from 'zod';
import { LEVELS } from '../../access.ts';
import { answerFields } from '../answer.ts';

/** What the operations that show or hand out rights share. */
export const SETS_ACCESS = {
  scope: 'admin',
  toolset: 'admin',
  service: 'query',
  isForPeople: true,
  isAboutAccess: true,
} as const;

export const pagingFields = { budget: answerFields.budget, offset: answerFields.offset };

export const grantSchema = z.object({ repo: z.string(), level: z.enum(LEVELS) });

export function nameField(description: string): z.ZodString {
  return z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[\p{L}\p{N}][\p{L}\p{N}_.@+-]{0,99}$/u, 'expected up to 100 letters, digits and _.@+-')
    .describe(description);
}

export function teamsField(description: string): z.ZodOptional<z.ZodArray<z.ZodString>> {
  return z.array(nameField('A team.')).max(200).optional().describe(description);
}

export const repoPatternField = z
  .string()
  .trim()
  .toLowerCase()
  .min(1)
  .max(300)
  .regex(/^[^*\p{Cc}]*\*?$/u, 'expected a name, with * only at its end')
  .describe('A repository by name, those whose names start alike (pay-*), or all (*).');

export function listed(items: readonly string[], otherwise = 'none'): string {
  return items.join(', ') || otherwise;
}
