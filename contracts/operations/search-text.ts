import * as z from 'zod';
import { defineOperation } from '../operation.ts';
import {
  answerFields,
  answerOrMiss,
  answerSchema,
  blindSpotLines,
  blindSpotsSchema,
  counted,
  shortName,
} from './answer.ts';

export const searchText = defineOperation({
  name: 'search_text',
  description: 'Lines that hold exact text or match a regular expression, each with its enclosing symbol.',
  input: z.strictObject({
    pattern: z.string().min(1).max(1000).describe('Exact text, unless `regex` is set'),
    regex: z.boolean().optional().describe('The pattern is an RE2 regular expression'),
    ignore_case: z.boolean().optional().describe('Match either case'),
    path: z.string().optional().describe('File, folder or glob'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'graph',
  service: 'query',
  cli: { command: 'grep', positionals: ['pattern'] },
  ...answerOrMiss(
    answerSchema.extend({
      file_count: z.number(),
      matches: z.array(
        z.object({ path: z.string(), line: z.number(), symbol: z.string().optional(), text: z.string() }),
      ),
      blind_spots: blindSpotsSchema.optional(),
    }),
    ({ matches, file_count, page, blind_spots }) => [
      page.total === 0
        ? 'No matches in indexed files.'
        : `${counted(page.total, 'matching line')} in ${counted(file_count, 'file')}:`,
      ...matches.map(
        ({ path, line, symbol, text }) => `${path}:${line}${symbol ? ` ${shortName(symbol)}` : ''} | ${text}`,
      ),
      ...blindSpotLines(blind_spots),
    ],
  ),
});
