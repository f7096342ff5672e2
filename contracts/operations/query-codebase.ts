import * as z from 'zod';
import { SYMBOL_TYPES } from '../graph.ts';
import { defineOperation } from '../operation.ts';
import {
  answerFields,
  answerOrMiss,
  answerSchema,
  blindSpotLines,
  type BlindSpots,
  blindSpotsSchema,
  nodeLabel,
  nodeSchema,
  type Page,
  shortName,
  textField,
} from './answer.ts';
import { orAcross, organisationId, projectField, spanAnswerSchema } from './organisation/span.ts';

const hitSchema = nodeSchema.extend({
  score: z.number(),
  /** Those that name it directly. `who_calls` also follows base methods, aliases and constructors. */
  caller_count: z.number(),
  /** The main few. */
  callers: z.array(z.object({ id: z.string(), path: z.string(), line: z.number() })),
  reasons: z.array(z.string()).optional(),
});

export const queryCodebase = defineOperation({
  name: 'query_codebase',
  description: 'Find code by plain language or by name. Gives ranked symbols and files, with summary and main callers.',
  input: z.strictObject({
    query: textField('Words or a name'),
    top_k: z.int().min(1).max(500).optional().describe('Most hits, default 10'),
    path: z.string().optional().describe('Only this folder or glob'),
    kind: z
      .enum(['File', ...SYMBOL_TYPES])
      .optional()
      .describe('Only this kind'),
    language: z.string().optional().describe('Only this language'),
    explain: z.boolean().optional().describe('Show why each hit ranks'),
    project: projectField.describe('A project'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'core',
  service: 'query',
  cli: { command: 'query', positionals: ['query'] },
  ...orAcross(
    answerOrMiss(
      answerSchema.extend({ hits: z.array(hitSchema), blind_spots: blindSpotsSchema.optional() }),
      rankingLines,
    ),
    spanAnswerSchema.extend({
      hits: z.array(hitSchema.extend({ repository: z.string() })),
      blind_spots: blindSpotsSchema.optional(),
    }),
    rankingLines,
  ),
});

type Hit = z.output<typeof hitSchema> & { repository?: string };

function rankingLines({ hits, page, blind_spots }: { hits: Hit[]; page: Page; blind_spots?: BlindSpots }): string[] {
  return [
    ...(page.total === 0 ? ['No matches. Try other words, or search_text for exact text.'] : []),
    ...hits.flatMap((hit, index) => hitLines(hit, page.offset + index + 1)),
    ...blindSpotLines(blind_spots),
  ];
}

function hitLines(hit: Hit, rank: number): string[] {
  const callers = hit.callers.map(
    ({ id, path, line }) => (id === path ? '' : `${shortName(id)} `) + `(${path}:${line})`,
  );
  const more = hit.caller_count - callers.length;
  const details = [
    hit.signature,
    hit.summary,
    callers.length > 0 && `called by ${callers.join(', ')}${more > 0 ? ` and ${more} more` : ''}`,
    hit.reasons && `score ${hit.score}: ${hit.reasons.join('; ')}`,
  ];
  const label = hit.repository ? organisationId(hit.repository, nodeLabel(hit)) : nodeLabel(hit);
  return [`${rank}. ${label}`, ...details.filter(Boolean).map((detail) => `   ${detail}`)];
}
