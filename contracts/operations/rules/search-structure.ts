import * as z from 'zod';
import { LONGEST_PATH } from '../../limits.ts';
import { defineOperation } from '../../operation.ts';
import { STRUCTURE_LANGUAGES } from '../../structure.ts';
import {
  answerFields,
  answerOrMiss,
  answerSchema,
  blindSpotLines,
  blindSpotsSchema,
  counted,
  rangeLabel,
  shortName,
  textField,
} from '../answer.ts';

export const patternField = textField('Code, with $NAME for any one node and $$$ for any number: fetch($URL, $$$)');

const foundSchema = answerSchema.extend({
  file_count: z.number(),
  searched_files: z.number(),
  /** The languages that were not searched, because the pattern is not valid in them. */
  invalid_in: z.array(z.enum(STRUCTURE_LANGUAGES)),
  /** Source files in languages that cannot be searched by syntax. */
  other_files: z.number(),
  matches: z.array(
    z.object({ path: z.string(), start: z.number(), end: z.number(), symbol: z.string().optional(), text: z.string() }),
  ),
  blind_spots: blindSpotsSchema.optional(),
});

export const searchStructure = defineOperation({
  name: 'search_structure',
  description:
    'Find code by its syntax with an ast-grep pattern, in TypeScript, JavaScript and Python. Layout does not matter, and comments and strings never match code.',
  input: z.strictObject({
    pattern: patternField,
    language: z.enum(STRUCTURE_LANGUAGES).optional().describe('Only this language'),
    path: z.string().max(LONGEST_PATH).optional().describe('File, folder or glob'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'graph',
  service: 'sentinel',
  cli: { command: 'syntax', positionals: ['pattern'] },
  ...answerOrMiss(
    foundSchema,
    ({ page, file_count, searched_files, invalid_in, other_files, matches, blind_spots }) => [
      invalid_in.length > 0 && `Not searched: ${invalid_in.join(', ')}, in which the pattern is not valid.`,
      other_files > 0 && `Not searched: ${counted(other_files, 'source file')} in other languages.`,
      page.total === 0
        ? `No matches in ${counted(searched_files, 'file')}. Quotes, modifiers and types must be as in the code.`
        : `${counted(page.total, 'match', 'matches')} in ${file_count} of ${counted(searched_files, 'file')}:`,
      ...matches.map(
        (match) =>
          `${match.path}:${rangeLabel(match)}${match.symbol ? ` ${shortName(match.symbol)}` : ''} | ${match.text}`,
      ),
      ...blindSpotLines(blind_spots),
    ],
  ),
});
