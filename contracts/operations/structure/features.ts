import * as z from 'zod';
import { GROUP_LEVELS, LEVELS, SOURCES } from '../../features.ts';
import { defineOperation } from '../../operation.ts';
import {
  answerFields,
  answerOrMiss,
  answerSchema,
  counted,
  renderAnswer,
  repoField,
  section,
  textField,
} from '../answer.ts';
import {
  breadcrumbLine,
  countsLabel,
  countsSchema,
  declarationLabel,
  declarationSchema,
  partLine,
  partNameSchema,
  partSchema,
  proofLine,
  proofSchema,
  relationLine,
  relationSchema,
} from './shapes.ts';

const SELECTION = 'A system, component, feature, folder, file or symbol';
const MAX_GROUPS_SAVED_AT_ONCE = 200;
const MAX_MEMBERS = 2000;

const featureListSchema = answerSchema.extend({
  revision: z.string(),
  /** Those that somebody named come first, and then the largest. `missing` counts saved members that are gone. */
  features: z.array(partSchema.extend({ missing: z.number().optional() })),
  /** A model's suggestions, which come last. They are no features until somebody saves them. */
  discovered: z
    .object({
      total: z.number(),
      features: z.array(
        z.object({ name: z.string(), text: z.string(), paths: z.array(z.string()), model: z.string() }),
      ),
    })
    .optional(),
});

const projectGraphSchema = answerSchema.extend({
  revision: z.string(),
  level: z.enum(LEVELS),
  within: partNameSchema.optional(),
  /** What holds the selection, from the system down. */
  above: z.array(partNameSchema),
  totals: z.object({ nodes: z.number(), relations: z.number() }),
  /** At the level `source` each has its `code`, which may stop before its end to fit the budget. */
  nodes: z.array(partSchema.extend({ code: z.string().optional() })),
  /** The strongest first. Those marked `outside` have one end that is not among the nodes, and come last. */
  relations: z.array(relationSchema.extend({ outside: z.boolean().optional() })),
  notes: z.array(z.string()),
});

const relationProofSchema = answerSchema.extend({
  from: partNameSchema,
  to: partNameSchema,
  declared: declarationSchema.optional(),
  totals: countsSchema,
  edges: z.array(proofSchema),
});

const savedSchema = answerSchema.extend({
  revision: z.string(),
  saved: z.array(partSchema),
  removed: z.array(z.string()),
});

const names = (description: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string().trim().min(1).max(2000)).max(MAX_MEMBERS).optional().describe(description);

export const nameField = z
  .string()
  .trim()
  .min(1)
  .max(100)
  .regex(/^\P{Cc}*$/u, 'must be one line');

const changeSchema = z.strictObject({
  id: textField('The group to change. Without it, the name decides').optional(),
  level: z.enum(GROUP_LEVELS).optional().describe('Of a new group, default feature'),
  name: nameField.optional().describe('What to call it'),
  description: z.string().trim().max(1000).optional().describe('What it is for'),
  members: names('Folders, files and symbols of a feature; features of a component; components of a system'),
  entry_points: names("Files and symbols where a feature's chains start"),
  connects: names('Features that a feature is meant to use'),
});

export type FeatureList = z.output<typeof featureListSchema>;
export type ProjectGraph = z.output<typeof projectGraphSchema>;
export type RelationProof = z.output<typeof relationProofSchema>;
export type Saved = z.output<typeof savedSchema>;
export type GroupChange = z.output<typeof changeSchema>;

export const listFeatures = defineOperation({
  name: 'list_features',
  description: 'The features of a repository: declared by anchors, saved, or derived from its structure.',
  input: z.strictObject({
    within: textField(SELECTION).optional(),
    source: z.enum(SOURCES).optional().describe('Only those from this source'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'features',
  service: 'query',
  cli: { command: 'features', positionals: ['within'] },
  ...answerOrMiss(featureListSchema, ({ page, revision, features, discovered }) => [
    `${counted(page.total - (discovered?.total ?? 0), 'feature')}, derived from structure unless marked. Revision ${revision}.`,
    ...features.map((each) => partLine(each) + (each.missing ? ` [${counted(each.missing, 'member')} gone]` : '')),
    ...section(
      'Suggested by a model, and not features until save_features keeps them',
      discovered?.features.map(({ name, text, paths }) => `${name} (${paths.join(', ')}) -- ${text}`) ?? [],
    ),
  ]),
});

export const getProjectGraph = defineOperation({
  name: 'get_project_graph',
  description:
    'Nodes and relations at one of six levels, with the revision that save_features needs. A selection is mapped up or down to the level.',
  input: z.strictObject({
    level: z.enum(LEVELS).optional().describe('Default feature; a module is a file'),
    within: textField(SELECTION).optional(),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'features',
  service: 'query',
  cli: { command: 'map', positionals: ['level', 'within'] },
  ...answerOrMiss(projectGraphSchema, ({ revision, level, within, above, totals, nodes, relations, notes }) => [
    `Level ${level}${within ? ` for ${within.id}` : ''}: ${counted(totals.nodes, 'node')}, ${counted(totals.relations, 'relation')}. Revision ${revision}.`,
    breadcrumbLine(above),
    ...notes,
    ...section(
      'Nodes',
      nodes.map((node) => partLine(node) + (node.code === undefined ? '' : `\n${node.code}`)),
    ),
    ...section('Relations (get_relation lists all the edges of one)', relations.map(relationLine)),
  ]),
});

export const getRelation = defineOperation({
  name: 'get_relation',
  description: 'Every import, call and reference by which one part depends on another.',
  input: z.strictObject({ from: textField(SELECTION), to: textField('What it depends on'), ...answerFields }),
  scope: 'read',
  toolset: 'features',
  service: 'query',
  cli: { command: 'relation', positionals: ['from', 'to'] },
  ...answerOrMiss(relationProofSchema, ({ from, to, declared, totals, edges, page }) => [
    `${from.id} -> ${to.id}: ${declared ? `${declarationLabel(declared)}; ` : ''}${countsLabel(totals)}`,
    page.total === 0 && 'Unresolved calls and code that is loaded by name leave no edge.',
    ...edges.map(proofLine),
  ]),
});

export const saveFeatures = defineOperation({
  name: 'save_features',
  description:
    'Saves features, components or systems, or renames them. What is not mentioned stays. Code and its edges never change.',
  input: z.strictObject({
    revision: textField('From list_features or get_project_graph. An outdated one is refused'),
    groups: z.array(changeSchema).max(MAX_GROUPS_SAVED_AT_ONCE).optional().describe('Groups to add or change'),
    remove: names('Ids whose saved changes to forget'),
    repo: repoField,
  }),
  output: savedSchema,
  scope: 'write',
  toolset: 'features',
  service: 'query',
  cli: { command: 'save-features', positionals: ['revision'] },
  render: (answer) =>
    renderAnswer(answer, [
      `The revision is now ${answer.revision}.`,
      ...section('Saved', answer.saved.map(partLine)),
      ...section('Forgotten', answer.removed),
    ]),
});
