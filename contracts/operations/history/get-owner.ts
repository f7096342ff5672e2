import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import {
  answerFields,
  answerOrMiss,
  answerSchema,
  counted,
  nodeLabel,
  nodeSchema,
  section,
  textField,
} from '../answer.ts';
import { authorLine, authorSchema, gapLines, gapSchema, HOST_NAMES, HOSTS, ruleLine, ruleSchema } from './views.ts';

export const getOwner = defineOperation({
  name: 'get_owner',
  description:
    'Who owns a file, folder or symbol: the CODEOWNERS rule as GitHub or GitLab reads it, with its line, then recent authors.',
  input: z.strictObject({
    target: textField('File, folder or symbol'),
    host: z.enum(HOSTS).optional().describe('Whose rules apply; by default told from the repository'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'org',
  service: 'query',
  cli: { command: 'owner', positionals: ['target'] },
  ...answerOrMiss(
    answerSchema.extend({
      target: nodeSchema,
      /** Absent when no file could be read; `notes` then says why. */
      codeowners: z.object({ path: z.string(), host: z.enum(HOSTS), basis: z.string() }).optional(),
      /** The target's files, by the rules that decide for them. Files that no rule matches have none. */
      groups: z.array(
        z.object({ owners: z.array(z.string()), rules: z.array(ruleSchema), files: z.number(), example: z.string() }),
      ),
      /** Faults in the file. Only the first few are named. */
      problems: z.object({ total: z.number(), lines: z.array(z.object({ line: z.number(), text: z.string() })) }),
      notes: z.array(z.string()),
      authors: z.array(authorSchema),
      author_count: z.number(),
      gaps: z.array(gapSchema),
    }),
    ({ target, codeowners, groups, problems, notes, authors, author_count, gaps }) => [
      nodeLabel(target),
      codeowners && `${codeowners.path}, read as ${HOST_NAMES[codeowners.host]} does (${codeowners.basis})`,
      ...notes,
      ...groups.flatMap(({ owners, rules, files, example }) => [
        `\n${owners.length > 0 ? `Owned by ${owners.join(' ')}` : 'No owner'}` +
          (target.type === 'Directory' ? `: ${counted(files, 'file')}, such as ${example}` : ''),
        ...(rules.length > 0 ? rules.map((rule) => `  ${ruleLine(rule)}`) : ['  No rule matches.']),
      ]),
      ...section(
        `${counted(problems.total, 'problem')} in the file`,
        problems.lines.map(({ line, text }) => `${codeowners?.path}:${line} ${text}`),
      ),
      ...section(
        `Recent authors${authors.length < author_count ? ` (${authors.length} of ${author_count}; get_history has all)` : ''}`,
        authors.map(authorLine),
      ),
      author_count === 0 && gaps.length === 0 && '\nRecent authors: none found.',
      ...gapLines(gaps),
    ],
  ),
});
