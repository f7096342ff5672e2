import * as z from 'zod';
import { EDGE_TYPES, type EdgeType, EVIDENCE, packageNameOfId } from '../graph.ts';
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

export const EDGE_VERBS: Record<EdgeType, string> = {
  CONTAINS: 'contains',
  IMPORTS: 'imports',
  CALLS: 'calls',
  REFERENCES: 'references',
  EXTENDS: 'extends',
  IMPLEMENTS: 'implements',
  OVERRIDES: 'overrides',
  PROVIDES: 'provides',
  CONSUMES: 'consumes',
};

const linkSchema = z.object({
  type: z.enum(EDGE_TYPES),
  from: z.string(),
  to: z.string(),
  /** Where the link is written. */
  path: z.string(),
  line: z.number(),
  /** Where `to` is defined. A package has no such place. */
  defined_at: z.string().optional(),
  evidence: z.enum(EVIDENCE),
});

const neighboursSchema = answerSchema.extend({
  target: nodeSchema,
  totals: z.object({ outgoing: z.number(), incoming: z.number(), members: z.number(), unresolved: z.number() }),
  /** Set when a level was too wide to follow whole. */
  truncated: z.boolean().optional(),
  outgoing: z.array(linkSchema.extend({ distance: z.number() })),
  members: z.array(nodeSchema),
  incoming: z.array(linkSchema),
  /** Calls by the target whose callee could not be told. */
  unresolved: z.array(z.object({ name: z.string(), line: z.number() })),
  blind_spots: blindSpotsSchema.optional(),
});

const connectionSchema = answerSchema.extend({
  target: nodeSchema,
  to: nodeSchema,
  /** `forward`: the target depends on `to`. `backward`: the reverse. `mixed`: they only share neighbours. */
  connection: z.enum(['forward', 'backward', 'mixed', 'none', 'gave_up']),
  steps: z.array(linkSchema),
});

export type Link = z.output<typeof linkSchema>;
export type Neighbours = z.output<typeof neighboursSchema>;
export type Connection = z.output<typeof connectionSchema>;

export const getRelated = defineOperation({
  name: 'get_related',
  description:
    'Callees, bases, members and other neighbours of a symbol or file. With `to`, the shortest path between two.',
  input: z.strictObject({
    target: textField('name, Class.method, id, path:line or file'),
    to: textField('The other end of a path').optional(),
    depth: z.int().min(1).max(5).optional().describe('Levels of callees and bases, default 1'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'graph',
  service: 'query',
  cli: { command: 'related', positionals: ['target', 'to'] },
  ...answerOrMiss(z.union([neighboursSchema, connectionSchema]), (answer) =>
    'steps' in answer ? connectionLines(answer) : neighbourLines(answer),
  ),
});

function neighbourLines({
  target,
  totals,
  truncated,
  outgoing,
  members,
  incoming,
  unresolved,
  blind_spots,
}: Neighbours): (string | false | undefined)[] {
  const counts = [
    `${totals.outgoing} outgoing`,
    `${totals.incoming} incoming`,
    totals.members > 0 && counted(totals.members, 'member'),
    totals.unresolved > 0 && counted(totals.unresolved, 'unresolved callee'),
  ];
  const distances = [...new Set(outgoing.map((link) => link.distance))];
  return [
    `${nodeLabel(target)}: ${counts.filter(Boolean).join(', ')}`,
    truncated && 'A level was too wide to follow whole, so there is more at greater distances.',
    ...distances.flatMap((distance) =>
      section(
        distance === 1 ? 'Outgoing' : `Outgoing, distance ${distance}`,
        outgoing.filter((link) => link.distance === distance).map((link) => linkLine(link, target.id)),
      ),
    ),
    ...section(
      'Callees that could not be told',
      unresolved.map(({ name, line }) => `${target.path}:${line} ${name}`),
    ),
    ...section('Members', members.map(nodeLabel)),
    ...section(
      'Incoming',
      incoming.map((link) => linkLine(link, target.id)),
    ),
    ...blindSpotLines(blind_spots),
  ];
}

function connectionLines({ target, to, connection, steps }: Connection): string[] {
  const [first, second] = [shortName(target.id), shortName(to.id)];
  const verdict = {
    forward: `${first} reaches ${second}:`,
    backward: `No path found from ${first} to ${second}, but ${second} reaches ${first}:`,
    mixed: 'No path found from either to the other. They are linked like this:',
    none: 'No path found along resolved edges. Unresolved calls were not followed.',
    gave_up: 'Could not tell: the search reached its limit without finding a path.',
  }[connection];
  return [
    `From ${nodeLabel(target)}`,
    `To ${nodeLabel(to)}`,
    target.id === to.id ? 'They are the same node.' : verdict,
    ...steps.map((link) => linkLine(link)),
  ];
}

/** The node that the answer is about is not repeated. */
function linkLine({ type, from, to, path, line, defined_at, evidence }: Link, subject?: string): string {
  const source = from !== subject && from !== path && shortName(from);
  const destination = to === subject && from !== subject ? 'it' : (packageNameOfId(to) ?? shortName(to));
  const definition = to !== subject && defined_at && `(${defined_at})`;
  return [`${path}:${line}`, source, EDGE_VERBS[type], destination, definition, `[${evidence}]`]
    .filter(Boolean)
    .join(' ');
}
