import * as z from 'zod';
import { EVERY_REPOSITORY } from '../../access.ts';
import { defineOperation } from '../../operation.ts';
import { counted, pageLine, pageSchema, renderLines } from '../answer.ts';
import { listed, pagingFields, repoPatternField, SETS_ACCESS, teamsField } from './fields.ts';

const denySchema = z.object({
  repo: z.string(),
  glob: z.string(),
  teams: z.array(z.string()),
  except: z.array(z.string()),
});

const denyFields = {
  glob: z
    .string()
    .trim()
    .min(1)
    .max(300)
    // Each of these would hide nothing, or show what another glob hides.
    .regex(
      /^(?![!#]|\.{1,2}\/)[^\\{}\p{Cc}]+$/u,
      'expected a .gitignore line without {} or \\, and no !, # or ./ first',
    )
    .describe('As in .gitignore, whatever the case: keys/ and *.pem match at any depth, and /src/keys at the root.'),
  repo: repoPatternField.default(EVERY_REPOSITORY),
};

export const saveDeny = defineOperation({
  ...SETS_ACCESS,
  name: 'save_deny',
  description: 'Hides the paths that match a glob, whatever the grants say.',
  input: z.strictObject({
    ...denyFields,
    teams: teamsField("Hide them only from these teams' members. By default, from everyone."),
    except: teamsField("Never hide them from these teams' members."),
  }),
  output: z.object({
    deny: denySchema,
    files: z.number().describe('How many of the files that the caller saw match it.'),
  }),
  cli: { command: 'deny save', positionals: ['glob'] },
  render: ({ deny, files }) =>
    renderLines([
      denyLine(deny),
      `It matches ${counted(files, 'indexed file')} that you saw.` +
        (files === 0 ? ' A glob with a / before its end starts at the root, unless it starts with **/.' : ''),
    ]),
});

export const listDenies = defineOperation({
  ...SETS_ACCESS,
  name: 'list_denies',
  description: 'The deny globs.',
  input: z.strictObject(pagingFields),
  output: z.object({ denies: z.array(denySchema), page: pageSchema }),
  cli: { command: 'deny list', positionals: [] },
  render: ({ denies, page }) =>
    renderLines([counted(page.total, 'deny glob'), ...denies.map(denyLine), pageLine(page)]),
});

export const removeDeny = defineOperation({
  ...SETS_ACCESS,
  name: 'remove_deny',
  description: 'Removes a deny glob.',
  input: z.strictObject(denyFields),
  output: z.object({ repo: z.string(), glob: z.string() }),
  cli: { command: 'deny remove', positionals: ['glob'] },
  render: ({ repo, glob }) => renderLines([`Removed the deny glob ${glob} in ${repo}.`]),
});

function denyLine({ repo, glob, teams, except }: z.output<typeof denySchema>): string {
  return `${glob} in ${repo} is hidden from ${listed(teams, 'everyone')}${except.length > 0 ? `, except ${listed(except)}` : ''}`;
}
