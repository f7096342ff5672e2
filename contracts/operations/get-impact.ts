import * as z from 'zod';
import { EDGE_TYPES } from '../graph.ts';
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

const impactSchema = answerSchema.extend({
  /** What was taken to change, in words. */
  subject: z.string(),
  depth: z.number(),
  sort: z.enum(['distance', 'path', 'tests']),
  /** Of all pages. */
  totals: z.object({
    changed: z.number(),
    by_distance: z.array(z.number()),
    files: z.number(),
    test_files: z.number(),
    heuristic: z.number(),
  }),
  /** What could not be followed, and why. */
  notes: z.array(z.string()),
  /** The starting points that a diff or a topic led to. */
  changed: z.array(nodeSchema.extend({ removed: z.boolean().optional() })),
  /** One for each test file: its nearest use, and how many of its symbols are affected. */
  tests: z.array(affectedSchema.extend({ count: z.number() })),
  affected: z.array(affectedSchema),
  /** Unresolved sites that share a name with something changed. They are not followed. */
  heuristic: z.array(z.object({ id: z.string(), path: z.string(), line: z.number(), name: z.string() })),
  blind_spots: blindSpotsSchema.optional(),
});

export type Impact = z.output<typeof impactSchema>;
export type Affected = z.output<typeof affectedSchema>;

export const getImpact = defineOperation({
  name: 'get_impact',
  description:
    'What a change may break, nearest first, and the tests to run. Without target or diff: uncommitted changes.',
  input: z.strictObject({
    target: textField('Symbol, file, folder or topic in words').optional(),
    depth: z.int().min(1).max(10).optional().describe('Steps to follow, default 3'),
    diff: z.string().max(5e6).optional().describe('Unified diff'),
    base: z.string().min(1).optional().describe('Changes since this revision'),
    sort: impactSchema.shape.sort.optional().describe('What comes first'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'core',
  service: 'query',
  cli: { command: 'impact', positionals: ['target'] },
  ...answerOrMiss(impactSchema, impactLines),
});

function impactLines(impact: Impact): string[] {
  const { totals, changed, tests, affected, heuristic } = impact;
  const part = (shown: number, total: number): string => (shown < total ? `${shown} of ${total}` : `${total}`);
  const groups =
    impact.sort === 'path'
      ? section('Affected, by path', affected.map(affectedLine))
      : totals.by_distance.flatMap((total, index) => {
          const lines = affected.filter((entry) => entry.distance === index + 1).map(affectedLine);
          return section(`Distance ${index + 1} (${part(lines.length, total)})`, lines);
        });
  const moreTests = tests.length < totals.test_files && impact.sort !== 'tests' ? '; sort "tests" puts all first' : '';
  return [
    `Impact of ${impact.subject}`,
    verdict(impact),
    ...impact.notes,
    ...section(
      `Starting from (${part(changed.length, totals.changed)})`,
      changed.map((node) => nodeLabel(node) + (node.removed ? ' (removed)' : '')),
    ),
    ...section(
      `Test files to run (${part(tests.length, totals.test_files)}${moreTests})`,
      tests.map((test) => affectedLine(test) + (test.count > 1 ? ` (+${test.count - 1} more here)` : '')),
    ),
    ...groups,
    ...section(
      `Heuristic (${part(heuristic.length, totals.heuristic)}; unresolved, the name matches, not followed)`,
      heuristic.map(({ id, path, line, name }) => `${place(id, path, line)} uses ${name}`),
    ),
    ...blindSpotLines(impact.blind_spots),
  ];
}

function verdict({ totals, depth }: Impact): string {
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

function affectedLine({ id, path, line, evidence, route }: Affected): string {
  if (route.length === 0) return `${place(id, path, line)} (changed itself)`;
  const steps = route.map(({ type, to, via }, index) => {
    // A wrapper often has the name of what it wraps, and only the file tells them apart.
    const name = shortName(to) === shortName(route[index - 1]?.to ?? id) ? to : shortName(to);
    // Calling a class is the usual way to call its own constructor.
    const usual = type === 'CALLS' && via?.as === 'class' && to.startsWith(`${via.id}.`);
    return via && !usual ? `${name} (${viaLabel(via)})` : name;
  });
  const verb = route[0]!.alias ? 'is an alias of' : EDGE_VERBS[route[0]!.type];
  return `${place(id, path, line)} ${verb} ${steps.join(' -> ')} [${evidence}]`;
}

function place(id: string, path: string, line: number): string {
  return `${path}:${line}${id === path ? '' : ` ${shortName(id)}`}`;
}
