import * as z from 'zod';
import { LONGEST_PATH } from '../../limits.ts';
import { SYMBOL_TYPES } from '../../graph.ts';
import { defineOperation } from '../../operation.ts';
import { answerFields, counted, nodeLabel, nodeSchema, section, textField } from '../answer.ts';
import { organisationId, projectField, renderSpanAnswer, spanAnswerSchema } from './span.ts';

/** `spelling` differs only in case and underscores. `near` is offered when there is neither of the others. */
const MATCHES = ['exact', 'spelling', 'near'] as const;

const definitionSchema = nodeSchema.extend({ repository: z.string(), language: z.string(), match: z.enum(MATCHES) });

export type Definition = z.output<typeof definitionSchema>;

const TITLES: Record<Definition['match'], string> = {
  exact: 'Definitions',
  spelling: 'The same words in another spelling',
  near: 'Near matches',
};

export const searchSymbols = defineOperation({
  name: 'search_symbols',
  description:
    'Where a name is defined, across repositories and languages. `get_user` also finds `getUser`, listed apart.',
  input: z.strictObject({
    name: textField('name, Class.method or package.name'),
    kind: z.enum(SYMBOL_TYPES).optional().describe('Only this kind'),
    language: z.string().max(LONGEST_PATH).optional().describe('Only this language'),
    project: projectField,
    ...answerFields,
    repo: answerFields.repo.describe('Only this repository'),
  }),
  output: spanAnswerSchema.extend({
    name: z.string(),
    /** Of all pages. */
    totals: z.record(z.enum(MATCHES), z.number()),
    definitions: z.array(definitionSchema),
    notes: z.array(z.string()),
  }),
  scope: 'read',
  toolset: 'org',
  service: 'query',
  cli: { command: 'symbols', positionals: ['name'] },
  render: (answer) => {
    const { name, totals, definitions, notes } = answer;
    const found = totals.exact > 0 ? counted(totals.exact, 'definition') : 'no definition found';
    return renderSpanAnswer(answer, [
      `${JSON.stringify(name)}: ${found}${totals.spelling > 0 ? `, ${totals.spelling} in another spelling` : ''}`,
      ...notes,
      ...MATCHES.flatMap((match) =>
        section(TITLES[match], definitions.filter((each) => each.match === match).map(definitionLine)),
      ),
    ]);
  },
  missed: ({ totals }) => totals.exact + totals.spelling === 0,
});

function definitionLine(definition: Definition): string {
  const { repository, signature } = definition;
  return organisationId(repository, nodeLabel(definition)) + (signature ? ` | ${signature}` : '');
}
