import * as z from 'zod';
import { CODE_EDGE_TYPES } from '../../graph.ts';
import { defineOperation } from '../../operation.ts';
import { answerFields, answerOrMiss, answerSchema, counted, textField } from '../answer.ts';
import { EDGE_VERBS } from '../get-related.ts';

const linkSchema = z.object({
  line: z.number(),
  /** In UTF-16 units. The first column is 1. */
  column: z.number(),
  length: z.number(),
  type: z.enum([...CODE_EDGE_TYPES, 'DEFINES']),
  to: z.string(),
});

export type SourceLink = z.output<typeof linkSchema>;

export const getSourceLinks = defineOperation({
  name: 'get_source_links',
  description: "Each name in a file's text that defines a symbol or leads to a definition, with its line and column.",
  input: z.strictObject({ path: textField('File'), ...answerFields }),
  scope: 'read',
  toolset: 'graph',
  service: 'query',
  isForPrograms: true,
  cli: { command: 'source-links', positionals: ['path'] },
  ...answerOrMiss(
    answerSchema.extend({
      path: z.string(),
      /** In the order of the text. None overlaps another. */
      links: z.array(linkSchema),
      /** Resolved uses whose place on their line could not be told, as when they go by another name. */
      unplaced: z.number(),
    }),
    ({ path, links, unplaced, page }) => [
      `${path}: ${counted(page.total, 'link')}${unplaced > 0 ? `, and ${counted(unplaced, 'use')} that could not be placed` : ''}`,
      ...links.map(
        ({ line, column, type, to }) => `${line}:${column} ${type === 'DEFINES' ? 'defines' : EDGE_VERBS[type]} ${to}`,
      ),
    ],
  ),
});
