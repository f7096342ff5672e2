import * as z from 'zod';

/** For each repository, whom CODEOWNERS names for the files that an answer is about, on all its pages. */
export const owningTeamsSchema = z.array(z.object({ repository: z.string(), owners: z.array(z.string()) }));

export type OwningTeams = z.output<typeof owningTeamsSchema>;

export function owningTeamsLines(teams: OwningTeams): string[] {
  if (teams.every(({ owners }) => owners.length === 0)) return [];
  const each = teams.map(({ repository, owners }) => `${repository} ${owners.join(' ') || '(not known)'}`);
  return [`Owners: ${each.join('; ')}`];
}
