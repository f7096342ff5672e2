import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { answerFields, answerOrMiss, answerSchema, counted, nodeLabel, nodeSchema, textField } from '../answer.ts';
import {
  countsLabel,
  countsSchema,
  cycleLine,
  cycleSchema,
  entryLine,
  entrySchema,
  partNameSchema,
  proofLine,
  proofSchema,
} from './shapes.ts';

const TITLES = {
  pagerank: 'files by PageRank',
  entry_rank: 'files by PageRank from the entry points',
  betweenness: 'files by the share of shortest paths through them',
  clusters: 'clusters of closely linked files',
  entry_points: 'entry points',
  cycles: 'import cycles',
  triples: 'triples of mutually linked files',
  coupling: 'edges between the two',
  duplicates: 'sets of functions with the same body',
  unused: 'symbols that no resolved code uses',
};

export type Analysis = keyof typeof TITLES;
const analysisSchema = z.enum(Object.keys(TITLES) as [Analysis, ...Analysis[]]);

/** The list that goes with the analysis is there, and no other. */
const findingsSchema = answerSchema.extend({
  analysis: analysisSchema,
  within: partNameSchema.optional(),
  notes: z.array(z.string()),
  ranked: z.array(z.object({ path: z.string(), score: z.number(), users: z.number() })).optional(),
  /** The files of each are the most central first. */
  clusters: z.array(z.object({ folder: z.string(), files: z.array(z.string()) })).optional(),
  entry_points: z.array(entrySchema).optional(),
  cycles: z.array(cycleSchema).optional(),
  /** `weakest` counts the edges of the least linked pair. */
  triples: z.array(z.object({ files: z.array(z.string()), weakest: z.number(), circular: z.boolean() })).optional(),
  coupling: z
    .object({ to: partNameSchema, forward: countsSchema, backward: countsSchema, edges: z.array(proofSchema) })
    .optional(),
  /** Only the first few `copies` of `count` are named. */
  duplicates: z.array(z.object({ lines: z.number(), count: z.number(), copies: z.array(nodeSchema) })).optional(),
  /** `doubt` says why it may be used all the same. Those without any come first. */
  unused: z.array(nodeSchema.extend({ doubt: z.string().optional() })).optional(),
});

export type Findings = z.output<typeof findingsSchema>;

const NAMED_IN_A_CLUSTER = 8;

export const analyzeGraph = defineOperation({
  name: 'analyze_graph',
  description:
    'Central files, clusters, entry points, import cycles, coupling, duplicated or unused code. Tests, examples and generated code are left out.',
  input: z.strictObject({
    analysis: analysisSchema.describe('What to work out'),
    target: textField('A system, component, feature, folder or file to keep to; one end for coupling').optional(),
    to: textField('The other end for coupling').optional(),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'graph',
  service: 'query',
  cli: { command: 'analyze', positionals: ['analysis', 'target', 'to'] },
  ...answerOrMiss(findingsSchema, findingLines),
});

function findingLines(findings: Findings): string[] {
  const { analysis, within, notes, page, coupling } = findings;
  const { ranked = [], clusters = [], entry_points = [], cycles = [], triples = [], duplicates = [] } = findings;
  return [
    ...(coupling
      ? [
          `${within!.id} -> ${coupling.to.id}: ${countsLabel(coupling.forward)}`,
          `${coupling.to.id} -> ${within!.id}: ${countsLabel(coupling.backward)}`,
        ]
      : [
          `${TITLES[analysis][0]!.toUpperCase()}${TITLES[analysis].slice(1)}${within ? ` in ${within.id}` : ''}: ${page.total}`,
        ]),
    ...notes,
    ...ranked.map(({ path, score, users }) => `${score.toFixed(4)} ${path} (${counted(users, 'user')})`),
    ...clusters.map(({ folder, files }) => {
      const more = files.length > NAMED_IN_A_CLUSTER ? ', …' : '';
      return `${counted(files.length, 'file')}, most in ${folder}/: ${files.slice(0, NAMED_IN_A_CLUSTER).join(', ')}${more}`;
    }),
    ...entry_points.map(entryLine),
    ...cycles.map(cycleLine),
    ...triples.map(
      ({ files, weakest, circular }) =>
        `${files.join(', ')} (at least ${counted(weakest, 'edge')} a pair${circular ? ', circular' : ''})`,
    ),
    ...(coupling?.edges.map(proofLine) ?? []),
    ...duplicates.map(
      ({ lines, count, copies }) =>
        `${count} copies of ${counted(lines, 'line')}:\n  ${copies.map(nodeLabel).join('\n  ')}`,
    ),
    ...(findings.unused ?? []).map((node) => `${nodeLabel(node)}${node.doubt ? ` (doubtful: ${node.doubt})` : ''}`),
  ];
}
