import * as z from 'zod';
import { SOURCES } from '../../features.ts';
import { defineOperation } from '../../operation.ts';
import {
  blindSpotLines,
  blindSpotsSchema,
  headerLine,
  headerSchema,
  nodeLabel,
  nodeSchema,
  renderLines,
  repoField,
  section,
  shortName,
  textField,
} from '../answer.ts';
import { proofLine, proofSchema } from '../structure/shapes.ts';
import { modelUseLine, modelUseSchema, unknownWordsLine, writtenLines, writtenSchema } from './shapes.ts';

export const ROLES = ['entry', 'core', 'support'] as const;

const foundBySchema = z.enum(['graph', 'model']);

/** `words` are those of the description that it has, and `match` is their share of it, from 0 to 1. */
const candidateSchema = nodeSchema.extend({ match: z.number(), words: z.array(z.string()) });

const memberSchema = candidateSchema.extend({
  role: z.enum(ROLES),
  source: foundBySchema,
  /** Some of its words are only in a model's summary of it. */
  by_summary: z.literal(true).optional(),
});

const connectionSchema = z.discriminatedUnion('source', [
  z.object({
    source: z.literal('graph'),
    from: z.string(),
    to: z.string(),
    /** Its ends may lie inside the members, or be a base of one. */
    edge: proofSchema,
  }),
  // No edge shows it.
  z.object({ source: z.literal('model'), from: z.string(), to: z.string(), text: z.string() }),
]);

const overlapSchema = z.object({
  id: z.string(),
  name: z.string(),
  source: z.enum(SOURCES),
  /** The core members that it holds. */
  members: z.array(z.string()),
  /** `surrounds`: a derived feature that is about something else or more, and does not count for the verdict. */
  relation: z.enum(['covers', 'overlaps', 'surrounds']),
});

const discoverySchema = z.object({
  repository: headerSchema,
  verdict: z.enum(['already_covered', 'partial_overlap', 'new', 'not_found']),
  /** What `confirm_feature` takes. */
  proposal: z.string().optional(),
  name: z.object({ text: z.string(), source: z.enum(['derived', 'model']) }).optional(),
  features: z.array(overlapSchema),
  members: z.array(memberSchema),
  /** Those of the graph come first, in the order in which control reaches them. */
  connections: z.array(connectionSchema),
  how_it_works: writtenSchema.optional(),
  /** For `not_found`: what came closest. */
  nearest: z.array(candidateSchema),
  unknown_words: z.array(z.string()),
  model: modelUseSchema,
  notes: z.array(z.string()),
  blind_spots: blindSpotsSchema.optional(),
});

export type Candidate = z.output<typeof candidateSchema>;
export type Member = z.output<typeof memberSchema>;
export type Connection = z.output<typeof connectionSchema>;
export type Overlap = z.output<typeof overlapSchema>;
export type Discovery = z.output<typeof discoverySchema>;

const VERDICTS: Record<Discovery['verdict'], string> = {
  already_covered: 'a feature holds the code that has these words',
  partial_overlap: 'the code that has these words shares some ground with a feature',
  new: 'code has these words, and no feature stands for it',
  not_found: 'no definition has enough of these words in its names and text. It may still be there under other words',
};

export const discoverFeature = defineOperation({
  name: 'discover_feature',
  description:
    'Hunts the graph for a described behaviour: already_covered, partial_overlap, new or not_found, with its members and how they connect. It records nothing.',
  input: z.strictObject({ description: textField('What the code does, in a sentence'), repo: repoField }),
  output: discoverySchema,
  scope: 'read',
  toolset: 'features',
  service: 'summarizer',
  cli: { command: 'discover', positionals: ['description'] },
  render: (found) => {
    const { verdict, name, proposal, members, model } = found;
    return renderLines([
      headerLine(found.repository),
      `${verdict}: ${VERDICTS[verdict]}.`,
      unknownWordsLine(found.unknown_words),
      ...found.notes,
      verdict !== 'not_found' && modelUseLine(model),
      ...section(
        'Features',
        found.features.map(
          (each) =>
            `${each.id} ${each.name} [${each.source}] ${each.relation}: ${each.members.map(shortName).join(', ')}`,
        ),
      ),
      ...section('Members', members.map(memberLine)),
      ...section('Connections, from the way in', found.connections.map(connectionLine)),
      ...writtenLines('How it works', found.how_it_works, model),
      ...section('Nearest', found.nearest.map(candidateLine)),
      ...blindSpotLines(found.blind_spots),
      proposal &&
        `\nNothing is recorded. A person can keep it with \`codeatlas confirm-feature ${proposal} NAME\`.` +
          ` ${name!.source === 'model' ? 'A model suggests' : 'Suggested:'} ${JSON.stringify(name!.text)}.`,
    ]);
  },
});

export const confirmFeature = defineOperation({
  name: 'confirm_feature',
  description:
    'Saves what discover_feature proposed, as a feature. It is refused if a member has changed since, or moved to another feature.',
  input: z.strictObject({
    proposal: textField('From discover_feature'),
    name: z
      .string()
      .trim()
      .min(1)
      .max(80)
      .regex(/^\P{Cc}*$/u, 'must be one line')
      .describe('What to call it'),
    without: z.array(textField('An id')).max(50).optional().describe('Ids of members to leave out'),
    repo: repoField,
  }),
  output: z.object({
    repository: headerSchema,
    id: z.string(),
    name: z.string(),
    members: z.array(z.string()),
    revision: z.string(),
  }),
  scope: 'write',
  toolset: 'features',
  service: 'summarizer',
  isForPeople: true,
  cli: { command: 'confirm-feature', positionals: ['proposal', 'name'] },
  render: ({ repository, id, name, members, revision }) =>
    renderLines([
      headerLine(repository),
      `Saved ${id} ${name}. The revision is now ${revision}.`,
      ...section('Members', members),
    ]),
});

function memberLine(member: Member): string {
  const mark = member.source === 'model' ? ' [by a model]' : member.by_summary ? " [by a model's summary]" : '';
  return `${member.role}${mark} ${candidateLine(member)}`;
}

function candidateLine(candidate: Candidate): string {
  const { words, summary } = candidate;
  return `${nodeLabel(candidate)}${words.length > 0 ? ` (has ${words.join(', ')})` : ''}${summary ? ` -- ${summary}` : ''}`;
}

function connectionLine(each: Connection): string {
  return each.source === 'graph'
    ? `[graph] ${proofLine(each.edge)}`
    : `[model] ${shortName(each.from)} -> ${shortName(each.to)}: ${each.text}`;
}
