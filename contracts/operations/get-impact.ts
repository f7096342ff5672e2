import * as z from 'zod';
import { LONGEST_PATH } from '../limits.ts';
import { EDGE_TYPES, keyOfId } from '../graph.ts';
import { defineOperation } from '../operation.ts';
import {
  answerFields,
  answerOrMiss,
  answerSchema,
  blindSpotLines,
  blindSpotsSchema,
  counted,
  nodeLabel,
  nodeSchema,
  section,
  shortName,
  textField,
} from './answer.ts';
import { EDGE_VERBS } from './get-related.ts';
import {
  chainLine,
  chainSchema,
  crossingLine,
  crossingSchema,
  keyLabel,
  placeLabel,
  PROFILES,
  touchedLine,
  touchedSchema,
} from './impact-keys.ts';
import { projectField, spanLines, spanSchema } from './organisation/span.ts';
import { owningTeamsLines, owningTeamsSchema } from './owning-teams.ts';
import { evidenceSchema, viaLabel, viaSchema } from './uses.ts';

const affectedSchema = z.object({
  id: z.string(),
  path: z.string(),
  line: z.number(),
  distance: z.number(),
  /** The weakest on the route. */
  evidence: evidenceSchema,
  /** The steps from here to what changed. */
  route: z.array(
    z.object({ type: z.enum(EDGE_TYPES), to: z.string(), via: viaSchema.optional(), alias: z.boolean().optional() }),
  ),
});

export const downstreamSchema = affectedSchema.extend({ repository: z.string() });

const impactSchema = answerSchema.extend({
  /** What was taken to change, in words. */
  subject: z.string(),
  depth: z.number(),
  sort: z.enum(['distance', 'path', 'tests']),
  profile: z.enum(PROFILES),
  /** The repositories that were searched for consumers, when there are others than this one. */
  span: spanSchema.optional(),
  /** Of the code in other repositories that certain crossings lead to. */
  owners: owningTeamsSchema,
  /** Of all pages. */
  totals: z.object({
    changed: z.number(),
    by_distance: z.array(z.number()),
    files: z.number(),
    test_files: z.number(),
    heuristic: z.number(),
    keys: z.number(),
    crossings: z.number(),
    heuristic_crossings: z.number(),
    /** The names of those that certain crossings lead into. */
    repositories: z.array(z.string()),
    downstream: z.number(),
    chains: z.number(),
    heuristic_chains: z.number(),
  }),
  /** What could not be followed, and why. */
  notes: z.array(z.string()),
  /** The starting points that a diff or a topic led to. */
  changed: z.array(nodeSchema.extend({ removed: z.boolean().optional() })),
  /** One for each test file: its nearest use, and how many of its symbols are affected. */
  tests: z.array(affectedSchema.extend({ count: z.number() })),
  affected: z.array(affectedSchema),
  keys: z.array(touchedSchema),
  crossings: z.array(crossingSchema),
  /** What depends on the far ends of certain crossings, which are at distance 1. Each route ends at a key. */
  downstream: z.array(downstreamSchema),
  chains: z.array(chainSchema),
  /** Unresolved sites that share a name with something changed. They are not followed. */
  heuristic: z.array(z.object({ id: z.string(), path: z.string(), line: z.number(), name: z.string() })),
  blind_spots: blindSpotsSchema.optional(),
});

export type Impact = z.output<typeof impactSchema>;
export type Downstream = z.output<typeof downstreamSchema>;
export type Affected = z.output<typeof affectedSchema>;

export const getImpact = defineOperation({
  name: 'get_impact',
  description: 'What a change may break, in other repositories too, and tests to run. Default: uncommitted changes.',
  input: z.strictObject({
    target: textField('Symbol, path, words, GET /route, or table:, topic:, config:NAME').optional(),
    depth: z.int().min(1).max(10).optional().describe('Default 3'),
    diff: z.string().max(5e6).optional().describe('Unified diff'),
    base: z.string().min(1).max(LONGEST_PATH).optional().describe('Changes since this revision'),
    sort: impactSchema.shape.sort.optional().describe('What comes first'),
    profile: impactSchema.shape.profile.optional().describe('What to follow'),
    project: projectField,
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'core',
  service: 'query',
  cli: { command: 'impact', positionals: ['target'] },
  ...answerOrMiss(impactSchema, impactLines),
});

function impactLines(impact: Impact): (string | false | undefined)[] {
  const { totals, changed, tests, affected, heuristic } = impact;
  const groups =
    impact.sort === 'path'
      ? section('Affected, by path', affected.map(affectedLine))
      : totals.by_distance.flatMap((total, index) => {
          const lines = affected.filter((entry) => entry.distance === index + 1).map(affectedLine);
          return section(`Distance ${index + 1} (${part(lines.length, total)})`, lines);
        });
  const moreTests = tests.length < totals.test_files && impact.sort !== 'tests' ? '; sort "tests" puts all first' : '';
  const crossings = (certain: boolean): string[] =>
    impact.crossings.filter((each) => each.certain === certain).map(crossingLine);
  const chains = (certain: boolean): string[] =>
    impact.chains.filter((each) => each.certain === certain).map((chain) => chainLine(chain, impact.repository.name));
  return [
    `Impact of ${impact.subject}`,
    verdict(impact),
    ...(impact.span
      ? [crossingVerdict(impact), ...owningTeamsLines(impact.owners), ...spanLines(impact.span)]
      : totals.crossings + totals.heuristic_crossings > 0
        ? [crossingVerdict(impact)]
        : []),
    ...impact.notes,
    ...counting(
      'Starting from',
      totals.changed,
      changed.map((node) => nodeLabel(node) + (node.removed ? ' (removed)' : '')),
    ),
    ...section(
      `Test files to run (${part(tests.length, totals.test_files)}${moreTests})`,
      tests.map((test) => affectedLine(test) + (test.count > 1 ? ` (+${test.count - 1} more here)` : '')),
    ),
    ...counting('From config to SQL', totals.chains, chains(true)),
    ...counting('Keys', totals.keys, impact.keys.map(touchedLine)),
    ...counting('Through keys', totals.crossings, crossings(true)),
    ...groups,
    ...counting(
      'Behind those keys',
      totals.downstream,
      impact.downstream.map((each) => `${each.repository} ${affectedLine(each)}`),
    ),
    ...counting('Heuristic chains, which only share a caller', totals.heuristic_chains, chains(false)),
    ...counting('Heuristic through keys, not followed', totals.heuristic_crossings, crossings(false)),
    ...section(
      `Heuristic (${part(heuristic.length, totals.heuristic)}; unresolved, the name matches, not followed)`,
      heuristic.map(({ id, path, line, name }) => `${placeLabel({ id, path, line })} uses ${name}`),
    ),
    ...blindSpotLines(impact.blind_spots),
  ];
}

function part(shown: number, total: number): string {
  return shown < total ? `${shown} of ${total}` : `${total}`;
}

function counting(title: string, total: number, lines: string[]): string[] {
  return section(`${title} (${part(lines.length, total)})`, lines);
}

export function crossingVerdict({ totals }: Impact): string {
  const { crossings, repositories, downstream, heuristic_crossings } = totals;
  const names =
    repositories.slice(0, 10).join(', ') + (repositories.length > 10 ? ` and ${repositories.length - 10} more` : '');
  const parts = [
    crossings === 0 ? 'no further consumers found' : `${counted(crossings, 'consumer')} in ${names}`,
    downstream > 0 && `${counted(downstream, 'dependent')} behind them`,
    heuristic_crossings > 0 && `${counted(heuristic_crossings, 'possible consumer')} (heuristic)`,
  ];
  return `Through keys: ${parts.filter(Boolean).join('; ')}.`;
}

export function verdict({ totals, depth, profile }: Impact): string {
  const narrow = {
    config_only: `${counted(totals.keys, 'use')} of config keys`,
    sql_only: `${counted(totals.keys, 'use')} of tables`,
    config_to_sql: `${counted(totals.chains, 'chain')} from a config key to a table, and ${totals.heuristic_chains} heuristic`,
  };
  if (profile !== 'all' && profile !== 'code_only') return `Within depth ${depth}: ${narrow[profile]}.`;
  const total = totals.by_distance.reduce((sum, count) => sum + count, 0);
  const distances = totals.by_distance.flatMap((count, index) =>
    count > 0 ? `${count} at distance ${index + 1}` : [],
  );
  const parts = [
    total === 0
      ? 'no dependents found outside tests'
      : `${counted(total, 'dependent')} in ${counted(totals.files, 'file')} (${distances.join(', ')})`,
    totals.test_files === 0 ? 'no tests found' : counted(totals.test_files, 'test file'),
    totals.heuristic > 0 && `${counted(totals.heuristic, 'unresolved site')} of the same name (heuristic)`,
  ];
  return `Within depth ${depth}: ${parts.filter(Boolean).join('; ')}.`;
}

export function affectedLine({ id, path, line, evidence, route }: Affected): string {
  if (route.length === 0) return `${placeLabel({ id, path, line })} (changed itself)`;
  const steps = route.map(({ type, to, via }, index) => {
    const key = keyOfId(to);
    if (key) return keyLabel(key);
    // A wrapper often has the name of what it wraps, and only the file tells them apart.
    const name = shortName(to) === shortName(route[index - 1]?.to ?? id) ? to : shortName(to);
    // Calling a class is the usual way to call its own constructor.
    const usual = type === 'CALLS' && via?.as === 'class' && to.startsWith(`${via.id}.`);
    return via && !usual ? `${name} (${viaLabel(via)})` : name;
  });
  const verb = route[0]!.alias ? 'is an alias of' : EDGE_VERBS[route[0]!.type];
  return `${placeLabel({ id, path, line })} ${verb} ${steps.join(' -> ')} [${evidence}]`;
}
