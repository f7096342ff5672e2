import * as z from 'zod';
import { EVIDENCE, KEY_EDGE_TYPES } from '../../graph.ts';
import { defineOperation } from '../../operation.ts';
import { PIN_TYPES } from '../../pins.ts';
import { answerFields, answerOrMiss, answerSchema, rangeLabel, shortName, textField } from '../answer.ts';
import { EDGE_VERBS } from '../get-related.ts';
import { marksFields, marksLabel } from '../marks/view.ts';

const detailsSchema = z.object({
  id: z.string(),
  type: z.enum(PIN_TYPES),
  name: z.string(),
  /** Empty for a package or a key. */
  path: z.string(),
  /** What has no lines has 0 for both. */
  start: z.number(),
  end: z.number(),
  /** The symbol or file around a symbol. */
  parent: z.string().optional(),
  language: z.string().optional(),
  signature: z.string().optional(),
  doc: z.string().optional(),
  model_summary: z.object({ text: z.string(), model: z.string() }).optional(),
  ...marksFields,
});

/** Code of this repository that provides or consumes a key. */
const contactSchema = z.object({
  type: z.enum(KEY_EDGE_TYPES),
  from: z.string(),
  path: z.string(),
  line: z.number(),
  evidence: z.enum(EVIDENCE),
});

export type NodeDetails = z.output<typeof detailsSchema>;

export const getNode = defineOperation({
  name: 'get_node',
  description: 'What an id names, with its signature, doc comment and anchors. It takes every kind of node and group.',
  input: z.strictObject({ id: textField('An id, or else a name'), ...answerFields }),
  scope: 'read',
  toolset: 'graph',
  service: 'query',
  isForPrograms: true,
  cli: { command: 'node', positionals: ['id'] },
  ...answerOrMiss(
    answerSchema.extend({ node: detailsSchema, contacts: z.array(contactSchema) }),
    ({ node, contacts }) => [
      `${node.id} ${node.type}${node.start > 0 ? `, ${node.path}:${rangeLabel(node)}` : ''}`,
      node.signature,
      marksLabel(node),
      node.doc,
      node.model_summary && `[model ${node.model_summary.model}] ${node.model_summary.text}`,
      ...contacts.map(
        ({ type, from, path, line, evidence }) =>
          `${path}:${line} ${shortName(from)} ${EDGE_VERBS[type]} it [${evidence}]`,
      ),
    ],
  ),
});
