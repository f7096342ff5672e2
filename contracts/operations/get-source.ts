import * as z from 'zod';
import { LONGEST_PATH } from '../limits.ts';
import { defineOperation } from '../operation.ts';
import {
  answerFields,
  answerOrMiss,
  answerSchema,
  missSchema,
  missVerdict,
  nodeLabel,
  nodeSchema,
  textField,
} from './answer.ts';

const lineField = z.int().min(1).max(1e9).optional();

export const getSource = defineOperation({
  name: 'get_source',
  description: 'Numbered source of a file, a range, or several symbols at once.',
  input: z.strictObject({
    path: textField('File, or one symbol').optional(),
    start_line: lineField.describe('First line'),
    end_line: lineField.describe('Last line, included'),
    ids: z.array(z.string().trim().min(1).max(LONGEST_PATH)).max(50).optional().describe('Symbols, as path::Name'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'core',
  service: 'query',
  cli: { command: 'source', positionals: ['path', 'start_line', 'end_line'] },
  ...answerOrMiss(
    answerSchema.extend({
      /** `lines` starts at line `start` of the node's file. */
      excerpts: z.array(z.object({ node: nodeSchema, start: z.number(), lines: z.array(z.string()) })),
      /** The ids that gave no source while others did, each with its first few candidates. */
      misses: z.array(missSchema.shape.miss.extend({ candidate_count: z.number() })),
    }),
    ({ excerpts, misses }) => [
      ...misses.flatMap((miss) => [
        missVerdict(miss, miss.candidate_count),
        ...miss.candidates.map(({ id }) => `  ${miss.reason === 'unknown' ? 'Near match: ' : ''}${id}`),
      ]),
      ...excerpts.flatMap(({ node, start, lines }) => [
        `\n${nodeLabel(node)}`,
        ...lines.map((line, index) => `${start + index}\t${line}`),
      ]),
    ],
  ),
});
