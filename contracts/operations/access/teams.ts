import * as z from 'zod';
import { LEVELS } from '../../access.ts';
import { defineOperation, SCOPES } from '../../operation.ts';
import { counted, pageLine, pageSchema, renderLines } from '../answer.ts';
import { grantSchema, listed, nameField, pagingFields, repoPatternField, SETS_ACCESS, teamsField } from './fields.ts';

const personSchema = z.object({ name: z.string(), teams: z.array(z.string()) });

const teamSchema = z.object({
  name: z.string(),
  grants: z.array(grantSchema),
  groups: z.array(z.string()),
  group_scope: z.enum(SCOPES),
});
export type TeamView = z.output<typeof teamSchema>;

const oneTeam = {
  output: z.object({ team: teamSchema, note: z.string().optional() }),
  render: ({ team, note }: { team: TeamView; note?: string }) => renderLines([teamLine(team), note]),
};

export const savePerson = defineOperation({
  ...SETS_ACCESS,
  name: 'save_person',
  description: 'Adds a person, or changes their teams. A build job that needs a token counts as a person too.',
  input: z.strictObject({
    name: nameField('What to call them.'),
    join: teamsField('Teams to put them in.'),
    leave: teamsField('Teams to take them out of.'),
  }),
  output: z.object({ person: personSchema }),
  cli: { command: 'person save', positionals: ['name'] },
  render: ({ person }) => personLine(person),
});

export const listPeople = defineOperation({
  ...SETS_ACCESS,
  name: 'list_people',
  description: 'The people, with their teams.',
  input: z.strictObject({ team: nameField("Only this team's members.").optional(), ...pagingFields }),
  output: z.object({ people: z.array(personSchema), page: pageSchema }),
  cli: { command: 'person list', positionals: [] },
  render: ({ people, page }) =>
    renderLines([counted(page.total, 'person', 'people'), ...people.map(personLine), pageLine(page)]),
});

export const removePerson = defineOperation({
  ...SETS_ACCESS,
  name: 'remove_person',
  description: 'Removes a person, and revokes their tokens.',
  input: z.strictObject({ name: nameField('The person.') }),
  output: z.object({ name: z.string(), revoked: z.number() }),
  cli: { command: 'person remove', positionals: ['name'] },
  render: ({ name, revoked }) => `Removed ${name}, and revoked ${counted(revoked, 'token')}.`,
});

export const saveTeam = defineOperation({
  ...SETS_ACCESS,
  ...oneTeam,
  name: 'save_team',
  description: 'Adds a team, or changes which groups of the OIDC provider belong to it. A new team sees nothing.',
  input: z.strictObject({
    name: nameField('What to call it.'),
    groups: z
      .array(z.string().trim().max(500))
      .max(200)
      .optional()
      .describe('All its groups, as the provider writes them. An empty text leaves none.'),
    group_scope: z.enum(SCOPES).optional().describe("The highest scope of these groups' JWTs. At first, read."),
  }),
  cli: { command: 'team save', positionals: ['name'] },
});

export const listTeams = defineOperation({
  ...SETS_ACCESS,
  name: 'list_teams',
  description: 'The teams, with their grants and groups.',
  input: z.strictObject(pagingFields),
  output: z.object({ teams: z.array(teamSchema), page: pageSchema }),
  cli: { command: 'team list', positionals: [] },
  render: ({ teams, page }) => renderLines([counted(page.total, 'team'), ...teams.map(teamLine), pageLine(page)]),
});

export const removeTeam = defineOperation({
  ...SETS_ACCESS,
  name: 'remove_team',
  description: 'Removes a team with its grants, and takes everyone out of it.',
  input: z.strictObject({ name: nameField('The team.') }),
  output: z.object({ name: z.string() }),
  cli: { command: 'team remove', positionals: ['name'] },
  render: ({ name }) => `Removed the team ${name}.`,
});

const grantFields = { team: nameField('The team.'), repo: repoPatternField };

export const saveGrant = defineOperation({
  ...SETS_ACCESS,
  ...oneTeam,
  name: 'save_grant',
  description:
    'Sets how much a team sees of repositories. Within a team the most specific grant counts, and among teams the highest.',
  input: z.strictObject({
    ...grantFields,
    level: z.enum(LEVELS).describe('Nothing, names and places, or everything.'),
  }),
  cli: { command: 'grant save', positionals: ['team', 'repo', 'level'] },
});

export const removeGrant = defineOperation({
  ...SETS_ACCESS,
  ...oneTeam,
  name: 'remove_grant',
  description: "Removes one of a team's grants.",
  input: z.strictObject(grantFields),
  cli: { command: 'grant remove', positionals: ['team', 'repo'] },
});

function personLine({ name, teams }: z.output<typeof personSchema>): string {
  return `${name}: ${listed(teams, 'in no team')}`;
}

function teamLine({ name, grants, groups, group_scope }: TeamView): string {
  const sees = grants.map(({ repo, level }) => `${repo} ${level}`);
  return `${name}: ${listed(sees, 'no grants')}${groups.length > 0 ? `; groups ${listed(groups)}, up to ${group_scope}` : ''}`;
}
