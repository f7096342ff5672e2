import * as z from 'zod';
import { ANNOTATION_STATUSES, ANNOTATION_TYPES } from '../../annotations.ts';
import { CODE_EDGE_TYPES, EDGE_TYPES } from '../../graph.ts';
import { defineOperation } from '../../operation.ts';
import { answerFields, answerOrMiss, answerSchema, counted, repoField, textField } from '../answer.ts';
import { codeSchema, idField, lineField, proseField, provenanceLabel, provenanceSchema, quoted } from './shapes.ts';

const MAX_TEXT = 4000;

const annotationSchema = z.object({
  id: z.string(),
  type: z.enum(ANNOTATION_TYPES),
  status: z.enum(ANNOTATION_STATUSES),
  text: z.string(),
  author: provenanceSchema,
  kind: z.enum(['node', 'range', 'edge']),
  /** The node, the symbol or file around a range, or the start of an edge. `state` is of the range or edge itself. */
  target: codeSchema,
  to: codeSchema.optional(),
  edge_type: z.enum(EDGE_TYPES).optional(),
  /** Of a range, or the first line that shows an edge. */
  lines: z.object({ path: z.string(), start: z.number(), end: z.number() }).optional(),
  /** How a range's text began. */
  quote: z.string().optional(),
  /** All of that in words. */
  place: z.string(),
  replaces: z.string().optional(),
  replaced_by: z.string().optional(),
  /** Oldest first. An edit has no status. */
  events: z.array(
    z.object({
      by: provenanceSchema,
      status: z.enum(ANNOTATION_STATUSES).optional(),
      reason: z.string().optional(),
      former_text: z.string().optional(),
    }),
  ),
});

export type AnnotationView = z.output<typeof annotationSchema>;

const oneAnnotation = answerOrMiss(answerSchema.extend({ annotation: annotationSchema }), ({ annotation }) =>
  annotationLines(annotation),
);

export const addAnnotation = defineOperation({
  name: 'add_annotation',
  description:
    'Pins a typed note to code, an edge or some lines. While it is active, answers about its target show it.',
  input: z.strictObject({
    target: textField('A symbol, file, folder, feature or package, or lines as path:10-20'),
    text: proseField('What to say', MAX_TEXT),
    type: z.enum(ANNOTATION_TYPES).optional().describe('Default note'),
    to: textField('For an edge: what the target depends on').optional(),
    edge_type: z.enum(CODE_EDGE_TYPES).optional().describe('For an edge: only this type'),
    replaces: idField("The annotation that this one replaces. An agent cannot replace a person's").optional(),
    repo: repoField,
  }),
  scope: 'write',
  toolset: 'knowledge',
  service: 'query',
  cli: { command: 'annotation add', positionals: ['target', 'text'] },
  ...oneAnnotation,
});

export const updateAnnotation = defineOperation({
  name: 'update_annotation',
  description:
    "Resolves, dismisses or reopens an annotation. An agent cannot change a person's, and its own text can only be replaced.",
  input: z.strictObject({
    id: idField('Of the annotation'),
    status: z.enum(['active', 'resolved', 'dismissed']).optional().describe('Its new status'),
    reason: lineField('Why', 500).optional(),
    text: proseField('New text, from the person who wrote it', MAX_TEXT).optional(),
    repo: repoField,
  }),
  scope: 'write',
  toolset: 'knowledge',
  service: 'query',
  cli: { command: 'annotation update', positionals: ['id', 'status'] },
  ...oneAnnotation,
});

export const listAnnotations = defineOperation({
  name: 'list_annotations',
  description: 'Annotations, newest first, with their authors and where their targets are now.',
  input: z.strictObject({
    target: textField('Only those on or in this symbol, file, folder or feature').optional(),
    id: idField('Only this one, whatever its status').optional(),
    type: z.enum(ANNOTATION_TYPES).optional().describe('Only this type'),
    status: z
      .enum([...ANNOTATION_STATUSES, 'all'])
      .optional()
      .describe('Default active'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'knowledge',
  service: 'query',
  cli: { command: 'annotation list', positionals: ['target'] },
  ...answerOrMiss(answerSchema.extend({ annotations: z.array(annotationSchema) }), ({ annotations, page }) => [
    counted(page.total, 'annotation'),
    ...annotations.flatMap((annotation) => ['', ...annotationLines(annotation)]),
  ]),
});

function annotationLines(annotation: AnnotationView): string[] {
  const { id, type, status, place, author, text, replaces, replaced_by, events } = annotation;
  return [
    `${id} ${type}, ${status}: ${place}`,
    `  By ${provenanceLabel(author)}${replaces ? `, in place of ${replaces}` : ''}`,
    quoted(text),
    ...events.map((event) => {
      const verb = event.status === 'active' ? 'reopened' : (event.status ?? 'edited');
      const heir = event.status === 'replaced' && replaced_by ? ` with ${replaced_by}` : '';
      return `  Then ${verb}${heir} by ${provenanceLabel(event.by)}${event.reason ? `: ${event.reason}` : ''}`;
    }),
  ];
}
