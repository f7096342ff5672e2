import * as z from 'zod';
import { GROUP_LEVELS, LEVELS } from '../../features.ts';
import { EVIDENCE } from '../../graph.ts';
import { TIE_KINDS } from '../../map.ts';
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
import { projectField, renderSpanAnswer, spanAnswerSchema } from '../organisation/span.ts';
import { nameField } from './features.ts';
import {
  breadcrumbLine,
  declarationLabel,
  declarationSchema,
  partNameSchema,
  partSchema,
  sizeLabel,
} from './shapes.ts';

const MAX_IDS = 2000;

const ids = (description: string): z.ZodArray<z.ZodString> =>
  z.array(z.string().trim().min(1).max(2000)).max(MAX_IDS).describe(description);

/** They decide what is on a map, so the questions about one map repeat them. */
const viewFields = {
  level: z.enum(LEVELS).optional().describe('Default: the first that has a few parts'),
  within: textField(
    'A group, folder, file or symbol. One that is no coarser than the level shows among its siblings',
  ).optional(),
  packages: z.boolean().optional().describe('Add the outside packages that are imported'),
  unfolded: z.boolean().optional().describe('Every node up to 150, and not only the main ones'),
  repo: repoField,
};

const levelSchema = z.enum([...LEVELS, 'folder', 'repository', 'package', 'more']);

const nodeSchema = partSchema.extend({
  level: levelSchema,
  /** `outside` ones are neighbours of the scope. */
  place: z.enum(['inside', 'outside']),
  /** Of a symbol. */
  type: z.string().optional(),
  /** The first level at which it falls into several parts. */
  opens: z.enum(LEVELS).optional(),
  /** The names of its largest parts, and last how many more there are. */
  holds: z.array(z.string()).optional(),
  /** What a node of the level `more` stands for. The list may stop before `total`. */
  folded: z
    .object({
      total: z.number(),
      parts: z.array(partNameSchema.extend({ level: levelSchema, path: z.string(), lines: z.number() })),
    })
    .optional(),
  /** In `heat`, a change to a file counts half as much for every 180 days of its age. */
  churn: z.object({ changes: z.number(), heat: z.number() }).optional(),
  /** The fewest steps from it to the change, and how many of its symbols and files are reached. */
  impact: z.object({ distance: z.number(), reached: z.number() }).optional(),
});

const edgeSchema = z.object({
  from: z.string(),
  to: z.string(),
  total: z.number(),
  counts: z.array(z.object({ kind: z.enum(TIE_KINDS), count: z.number() })),
  declared: declarationSchema.optional(),
  /** Nothing but guesses shows it. */
  is_heuristic: z.boolean().optional(),
});

const drawingFields = {
  nodes: z.array(nodeSchema),
  /** The strongest first. */
  edges: z.array(edgeSchema),
  notes: z.array(z.string()),
};

const mapSchema = answerSchema.extend({
  revision: z.string(),
  level: z.enum(LEVELS),
  /** What the inside nodes are the parts of. Without it, the repository. */
  scope: partNameSchema.optional(),
  /** From the system down to what `within` names, or to the scope if that lies deeper. */
  trail: z.array(partNameSchema),
  ...drawingFields,
  co_changes: z
    .array(
      z.object({
        from: z.string(),
        to: z.string(),
        total: z.number(),
        /** The strongest pairs of files, each with the commits that changed both. */
        pairs: z.array(z.object({ a: z.string(), b: z.string(), together: z.number() })),
      }),
    )
    .optional(),
  /** `elsewhere` counts what no node stands for. */
  impact: z.object({ depth: z.number(), reached: z.number(), elsewhere: z.number() }).optional(),
  /** At the level `source`. It may stop before the node's end. */
  code: z.object({ path: z.string(), language: z.string(), start: z.number(), text: z.string() }).optional(),
  /** The ids of the groups that have saved changes. */
  edited: z.array(z.string()),
  can_undo: z.boolean(),
});

const placeSchema = z.object({ repository: z.string().optional(), id: z.string(), path: z.string(), line: z.number() });

const proofSchema = placeSchema.extend({
  /** Such as `calls`, or `requests`. */
  verb: z.string(),
  /** An id, or the name of a key. */
  target: z.string(),
  /** Where another repository provides it. */
  provider: placeSchema.optional(),
  /** The text of `line`. */
  code: z.string().optional(),
  evidence: z.enum([...EVIDENCE, 'heuristic']),
  reason: z.string().optional(),
});

const editSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('rename'), id: textField('A group'), name: nameField }),
  z.strictObject({ kind: z.literal('move'), members: ids('Of the level below').min(1), to: textField('A group') }),
  z.strictObject({
    kind: z.literal('create'),
    level: z.enum(GROUP_LEVELS),
    name: nameField,
    members: ids('Of the level below').min(1),
  }),
  z.strictObject({ kind: z.literal('merge'), groups: ids('Of one level').min(1), into: textField('A group') }),
  z.strictObject({ kind: z.literal('reset'), groups: ids('Whose saved changes to forget').min(1) }),
  z.strictObject({ kind: z.literal('undo') }),
]);

export type MapNode = z.output<typeof nodeSchema>;
export type MapEdge = z.output<typeof edgeSchema>;
export type MapAnswer = z.output<typeof mapSchema>;
export type MapProof = z.output<typeof proofSchema>;
export type MapView = z.output<z.ZodObject<typeof viewFields>>;
export type GroupingEdit = z.output<typeof editSchema>;

const forViewer = { service: 'query', isForPrograms: true } as const;

export const getMap = defineOperation({
  name: 'get_map',
  description:
    'One level of a repository as the viewer draws it: the main parts, their neighbours, and a count of the rest.',
  input: z.strictObject({
    ...viewFields,
    churn: z.boolean().optional().describe('Add how much each part changes, and which change together'),
    impact_of: textField('Mark what depends on this').optional(),
  }),
  ...forViewer,
  scope: 'read',
  toolset: 'features',
  cli: { command: 'draw map', positionals: ['level', 'within'] },
  ...answerOrMiss(mapSchema, (map) => [
    `Level ${map.level}${map.scope ? ` of ${map.scope.id}` : ''}. Revision ${map.revision}.`,
    breadcrumbLine(map.trail),
    ...drawingLines(map),
    ...section(
      'Change together',
      map.co_changes?.map(({ from, to, total }) => `${from} and ${to}: ${counted(total, 'pair')} of files`) ?? [],
    ),
    map.code && `\n${map.code.path}:${map.code.start}\n${map.code.text}`,
  ]),
});

export const getMapEdge = defineOperation({
  name: 'get_map_edge',
  description: 'The files and lines that prove one edge of get_map.',
  input: z.strictObject({
    from: textField('A node of the map'),
    to: textField('What it depends on'),
    ...viewFields,
    ...answerFields,
  }),
  ...forViewer,
  scope: 'read',
  toolset: 'features',
  cli: { command: 'draw edge', positionals: ['from', 'to'] },
  ...answerOrMiss(answerSchema.extend({ proofs: z.array(proofSchema) }), ({ proofs }) => proofLines(proofs)),
});

export const locateOnMap = defineOperation({
  name: 'locate_on_map',
  description: 'The nodes of get_map that stand for some groups, folders, files or symbols.',
  input: z.strictObject({ ids: ids('What to look for'), ...viewFields }),
  ...forViewer,
  scope: 'read',
  toolset: 'features',
  cli: { command: 'draw places', positionals: ['ids'] },
  ...answerOrMiss(
    answerSchema.extend({ places: z.array(z.object({ id: z.string(), on: z.array(z.string()) })) }),
    ({ places }) => places.map(({ id, on }) => `${id}: ${on.join(', ') || 'not on this map'}`),
  ),
});

export const getOrganisationMap = defineOperation({
  name: 'get_organisation_map',
  description: 'The repositories, and the packages, endpoints, topics and tables by which they depend on each other.',
  input: z.strictObject({
    project: projectField,
    unfolded: viewFields.unfolded,
    within: textField('The name of a repository that must not be folded').optional(),
  }),
  output: spanAnswerSchema.extend(drawingFields),
  ...forViewer,
  scope: 'read',
  toolset: 'org',
  cli: { command: 'draw organisation', positionals: [] },
  render: (map) => renderSpanAnswer(map, drawingLines(map)),
});

export const getOrganisationEdge = defineOperation({
  name: 'get_organisation_edge',
  description: 'The files and lines that prove one edge of get_organisation_map.',
  input: z.strictObject({
    from: textField('A node of the map'),
    to: textField('What it depends on'),
    budget: answerFields.budget,
    offset: answerFields.offset,
    ...getOrganisationMap.input.shape,
  }),
  output: spanAnswerSchema.extend({ proofs: z.array(proofSchema) }),
  ...forViewer,
  scope: 'read',
  toolset: 'org',
  cli: { command: 'draw link', positionals: ['from', 'to'] },
  render: (answer) => renderSpanAnswer(answer, proofLines(answer.proofs)),
});

export const editGrouping = defineOperation({
  name: 'edit_grouping',
  description:
    'Renames, moves, creates, merges or resets groups, or undoes the last save. What moves leaves the group that it was in.',
  input: z.strictObject({
    revision: textField('From get_map or list_features. An outdated one is refused'),
    edit: editSchema.describe('Its kind is rename, move, create, merge, reset or undo'),
    repo: repoField,
  }),
  output: answerSchema.extend({ revision: z.string() }),
  ...forViewer,
  scope: 'write',
  toolset: 'features',
  cli: { command: 'edit-grouping', positionals: ['revision'] },
  render: (answer) => renderAnswer(answer, [`The revision is now ${answer.revision}.`]),
});

function drawingLines({ nodes, edges, notes }: Pick<MapAnswer, 'nodes' | 'edges' | 'notes'>): string[] {
  const nodeLine = (node: MapNode): string =>
    [
      `${node.id} ${node.name} (${sizeLabel(node)})`,
      node.place === 'outside' && 'outside',
      node.churn && counted(node.churn.changes, 'change'),
      node.impact && `${node.impact.reached} reached, from distance ${node.impact.distance}`,
    ]
      .filter(Boolean)
      .join(', ');
  const edgeLine = ({ from, to, counts, declared, is_heuristic }: MapEdge): string =>
    `${from} -> ${to}: ${[
      declared && declarationLabel(declared),
      ...counts.map(({ kind, count }) => counted(count, kind)),
      is_heuristic && 'heuristic',
    ]
      .filter(Boolean)
      .join(', ')}`;
  return [...notes, ...section('Nodes', nodes.map(nodeLine)), ...section('Edges', edges.map(edgeLine))];
}

function proofLines(proofs: readonly MapProof[]): string[] {
  if (proofs.length === 0) return ['No code shows this edge.'];
  return proofs.map(
    ({ repository, path, line, verb, target, evidence, code }) =>
      `${repository ? `${repository}//` : ''}${path}:${line} ${verb} ${target} [${evidence}]${code ? ` ${code}` : ''}`,
  );
}
