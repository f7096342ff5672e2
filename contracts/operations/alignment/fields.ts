import * as z from 'zod';
import { GOAL_SOURCES } from '../../alignment.ts';
import { repoField } from '../answer.ts';

export const MAX_GOAL = 2000;

/** A tool's schema leaves such a field out, since no model needs to fill it in. */
export function forPrograms<Field extends z.ZodType>(field: Field, description: string): Field {
  return field.meta({ description, listedOver: [] });
}

/** A model fills it in only over HTTP, where no process beside its checkout can. */
function forRemoteAgents<Field extends z.ZodType>(field: Field, description: string): Field {
  return field.meta({ description, listedOver: ['http'] });
}

const name = z.string().trim().min(1).max(200).optional();

/** What a client tells of its checkout, which a platform cannot see. `--remote` fills them in. */
export const checkoutFields = {
  worktree: forRemoteAgents(name, 'Your worktree or branch'),
  branch: forPrograms(name, 'The branch that the work is on'),
  diff: forRemoteAgents(z.string().max(8_000_000).optional(), 'The work as a unified diff'),
};

export const workRepoField = forRemoteAgents(repoField, repoField.description!);

export const baseField = z.string().trim().min(1).max(200).optional();

export const goalSchema = z.object({ text: z.string(), source: z.enum(GOAL_SOURCES) });

export function shortGoal(text: string): string {
  const [first] = text.split('\n', 1) as [string];
  return JSON.stringify(first.length > 160 || first !== text ? `${first.slice(0, 160)}…` : first);
}

export function shortRevision(revision: string): string {
  return /^[\da-f]{40,}$/.test(revision) ? revision.slice(0, 10) : revision;
}
