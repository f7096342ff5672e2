import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import {
  answerFields,
  answerOrMiss,
  answerSchema,
  blindSpotLines,
  blindSpotsSchema,
  rangeLabel,
  section,
  shortName,
  textField,
} from '../answer.ts';
import { patternField } from './search-structure.ts';

/** From the nearest outwards. Each goes without what the nearer ones hold. */
export const REACHES = ['file', 'module', 'feature', 'repository'] as const;

export type Reach = (typeof REACHES)[number];

const exampleSchema = z.object({
  reach: z.enum(REACHES),
  path: z.string(),
  start: z.number(),
  end: z.number(),
  /** The symbol that it is, or lies in. */
  symbol: z.string().optional(),
  /** Its first lines. */
  code: z.array(z.string()),
  /** The rules that these lines break, so that they are not to be copied. */
  breaks: z.array(z.string()),
});

const foundSchema = answerSchema.extend({
  /** How the examples were found. Only `words` is a judgement of likeness. */
  found_by: z.enum(['pattern', 'uses', 'words']),
  /** The id of the symbol whose uses they are. */
  subject: z.string().optional(),
  /** `name` is the file, the folder or the features. A reach that the place lacks is not listed. */
  reaches: z.array(z.object({ reach: z.enum(REACHES), name: z.string().optional(), total: z.number() })),
  left_out: z.object({ deprecated: z.number(), tests: z.number() }),
  notes: z.array(z.string()),
  examples: z.array(exampleSchema),
  blind_spots: blindSpotsSchema.optional(),
});

export type Example = z.output<typeof exampleSchema>;

export const getPatternEvidence = defineOperation({
  name: 'get_pattern_evidence',
  description:
    'How the same thing is already done, nearest first: in the same file, its folder, its feature, then the repository. Ask before writing new code. Examples that break a rule are marked.',
  input: z.strictObject({
    near: textField('The file, folder or symbol that you work on. A file need not exist yet'),
    query: textField('What you want to do in a few words, or the name of a symbol to see its uses').optional(),
    pattern: patternField.optional(),
    per_reach: z.int().min(1).max(50).optional().describe('Most examples at each distance, default 3'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'knowledge',
  service: 'sentinel',
  cli: { command: 'examples', positionals: ['near', 'query'] },
  ...answerOrMiss(foundSchema, ({ found_by, subject, reaches, left_out, notes, examples, blind_spots }) => [
    {
      pattern: 'Matches of the pattern.',
      uses: `Uses of ${subject}.`,
      words: 'Code that has most of the words, which may do something else.',
    }[found_by],
    reaches.map(({ reach, total }) => `${LABELS[reach]}: ${total}.`).join(' '),
    left_out.deprecated + left_out.tests > 0 &&
      `Left out: ${left_out.deprecated} in deprecated code, ${left_out.tests} in tests.`,
    ...notes,
    ...reaches.flatMap(({ reach, name }) =>
      section(
        `${LABELS[reach]}${name ? ` (${name})` : ''}`,
        examples.filter((each) => each.reach === reach).flatMap(exampleLines),
      ),
    ),
    ...blindSpotLines(blind_spots),
  ]),
});

const LABELS: Record<Reach, string> = {
  file: 'Same file',
  module: 'Same folder',
  feature: 'Same feature',
  repository: 'Elsewhere',
};

function exampleLines(example: Example): string[] {
  const { path, symbol, breaks, code } = example;
  const warning = breaks.length > 0 ? ` [do not copy: breaks ${breaks.join(', ')}]` : '';
  return [
    `${path}:${rangeLabel(example)}${symbol ? ` ${shortName(symbol)}` : ''}${warning}`,
    ...code.map((line) => `  ${line}`),
  ];
}
