import * as z from 'zod';
import { LONGEST_PATH } from '../limits.ts';
import { defineOperation } from '../operation.ts';
import {
  answerFields,
  answerOrMiss,
  answerSchema,
  blindSpotLines,
  type BlindSpots,
  blindSpotsSchema,
  counted,
  type Page,
  shortName,
} from './answer.ts';
import { orAcross, organisationId, projectField, spanAnswerSchema } from './organisation/span.ts';

const matchSchema = z.object({ path: z.string(), line: z.number(), symbol: z.string().optional(), text: z.string() });

export const searchText = defineOperation({
  name: 'search_text',
  description: 'Lines that hold exact text or match a regular expression, each with its enclosing symbol.',
  input: z.strictObject({
    pattern: z.string().min(1).max(1000).describe('Exact text, unless `regex` is set'),
    regex: z.boolean().optional().describe('The pattern is an RE2 regular expression'),
    ignore_case: z.boolean().optional().describe('Match either case'),
    path: z.string().max(LONGEST_PATH).optional().describe('File, folder or glob'),
    project: projectField.describe('Search this project'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'graph',
  service: 'query',
  cli: { command: 'grep', positionals: ['pattern'] },
  ...orAcross(
    answerOrMiss(answerSchema.extend(bodyOf(matchSchema)), matchLines),
    spanAnswerSchema.extend(bodyOf(matchSchema.extend({ repository: z.string() }))),
    matchLines,
  ),
});

function bodyOf<Match extends z.ZodType>(
  match: Match,
): { file_count: z.ZodNumber; matches: z.ZodArray<Match>; blind_spots: z.ZodOptional<typeof blindSpotsSchema> } {
  return { file_count: z.number(), matches: z.array(match), blind_spots: blindSpotsSchema.optional() };
}

function matchLines(answer: {
  matches: (z.output<typeof matchSchema> & { repository?: string })[];
  file_count: number;
  page: Page;
  blind_spots?: BlindSpots;
}): string[] {
  const { matches, file_count, page, blind_spots } = answer;
  return [
    page.total === 0
      ? 'No matches in indexed files.'
      : `${counted(page.total, 'matching line')} in ${counted(file_count, 'file')}:`,
    ...matches.map(({ repository, path, line, symbol, text }) => {
      const place = `${repository ? organisationId(repository, path) : path}:${line}`;
      return `${place}${symbol ? ` ${shortName(symbol)}` : ''} | ${text}`;
    }),
    ...blindSpotLines(blind_spots),
  ];
}
