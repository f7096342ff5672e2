import * as z from 'zod';
import { LONGEST_PATH } from '../limits.ts';
import { SYMBOL_TYPES } from '../graph.ts';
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
  type Page,
  shortName,
} from './answer.ts';
import { marksFields, marksLabel } from './marks/view.ts';
import { reportField } from './report-field.ts';
import { briefRuleFields, briefRuleLines } from './rules/brief.ts';
import { orAcross, organisationId, projectField, spanAnswerSchema } from './organisation/span.ts';

const hitSchema = nodeSchema.extend({
  ...marksFields,
  ...briefRuleFields,
  /** Why it is to be trusted, or is no longer in force: `accepted ADR`, `source of truth`, `superseded ADR`. */
  standing: z.string().optional(),
  /** What a model wrote, which may be wrong. `summary` is always the code's own. */
  model_summary: z.object({ text: z.string(), model: z.string() }).optional(),
  /** Its file has none of the query's words: a model's summary or vector found it. */
  model_only: z.literal(true).optional(),
  score: z.number(),
  /** Those that name it directly. `who_calls` also follows base methods, aliases and constructors. */
  caller_count: z.number(),
  /** The main few. */
  callers: z.array(z.object({ id: z.string(), path: z.string(), line: z.number() })),
  reasons: z.array(z.string()).optional(),
});

const semanticSchema = z.object({
  model: z.string().optional(),
  /** Those of a kind that is embedded. */
  files: z.number(),
  embedded_files: z.number(),
  /** Why the ranking is by words alone. */
  failure: z.string().optional(),
});

export type SemanticState = z.output<typeof semanticSchema>;

const remarkFields = {
  semantic: semanticSchema.optional(),
  /** What is no longer in force, and would have ranked on this page or before it. */
  left_out: z
    .object({
      total: z.number(),
      best: z.array(
        z.object({
          repository: z.string().optional(),
          id: z.string(),
          path: z.string(),
          line: z.number(),
          reason: z.string(),
        }),
      ),
    })
    .optional(),
  /** What a setting asked for, and this ranking lacks. */
  notes: z.array(z.string()).optional(),
  blind_spots: blindSpotsSchema.optional(),
};

export const queryCodebase = defineOperation({
  name: 'query_codebase',
  description: 'Find code by plain language or by name. Gives ranked symbols and files, with summary and main callers.',
  input: z.strictObject({
    query: reportField('Words, a name or a bug report'),
    top_k: z.int().min(1).max(500).optional().describe('Most hits, default 10'),
    path: z.string().max(LONGEST_PATH).optional().describe('Only this folder or glob'),
    kind: z
      .enum(['File', ...SYMBOL_TYPES])
      .optional()
      .describe('Only this kind'),
    language: z.string().max(LONGEST_PATH).optional().describe('Only this language'),
    include_deprecated: z.boolean().optional().describe('And superseded'),
    explain: z.boolean().optional().describe('Show why each hit ranks'),
    project: projectField.describe('A project'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'core',
  service: 'query',
  cli: { command: 'query', positionals: ['query'] },
  ...orAcross(
    answerOrMiss(answerSchema.extend({ hits: z.array(hitSchema), ...remarkFields }), rankingLines),
    spanAnswerSchema.extend({ hits: z.array(hitSchema.extend({ repository: z.string() })), ...remarkFields }),
    rankingLines,
  ),
});

type Hit = z.output<typeof hitSchema> & { repository?: string };
type Ranking = z.output<z.ZodObject<typeof remarkFields>> & { hits: Hit[]; page: Page };

function rankingLines({ hits, semantic, left_out, notes = [], page, blind_spots }: Ranking): string[] {
  return [
    ...(semantic ? [semanticLine(semantic)] : []),
    ...notes,
    ...(page.total === 0 && !left_out ? ['No matches. Try other words, or search_text for exact text.'] : []),
    ...hits.flatMap((hit, index) => hitLines(hit, page.offset + index + 1)),
    ...briefRuleLines(hits, page.offset),
    ...(left_out ? [leftOutLine(left_out)] : []),
    ...blindSpotLines(blind_spots),
  ];
}

function leftOutLine({ total, best }: NonNullable<Ranking['left_out']>): string {
  const named = best.map(({ repository, id, path, line, reason }) => {
    const place = `${repository ? organisationId(repository, path) : path}:${line}`;
    return `${place}${id === path ? '' : ` ${shortName(id)}`} (${reason})`;
  });
  const more = total > best.length ? ` and ${total - best.length} more` : '';
  return `\nLeft out ${counted(total, 'hit')} no longer in force, which include_deprecated shows: ${named.join(', ')}${more}`;
}

function semanticLine({ model, files, embedded_files, failure }: SemanticState): string {
  if (failure) return `Ranked by words alone, because semantic search failed: ${failure}`;
  const rest = embedded_files < files ? ' `codeatlas embed` adds the rest.' : '';
  return `Ranked by words, and in ${embedded_files} of ${counted(files, 'file')} by meaning too (${model}).${rest}`;
}

function hitLines(hit: Hit, rank: number): string[] {
  const callers = hit.callers.map(
    ({ id, path, line }) => (id === path ? '' : `${shortName(id)} `) + `(${path}:${line})`,
  );
  const more = hit.caller_count - callers.length;
  const details = [
    hit.signature,
    hit.summary,
    hit.model_summary && `[model] ${hit.model_summary.text}`,
    hit.standing && `[${hit.standing}]`,
    marksLabel(hit),
    callers.length > 0 && `called by ${callers.join(', ')}${more > 0 ? ` and ${more} more` : ''}`,
    hit.reasons && `score ${hit.score}: ${hit.reasons.join('; ')}`,
  ];
  const label = hit.repository ? organisationId(hit.repository, nodeLabel(hit)) : nodeLabel(hit);
  return [
    `${rank}. ${label}${hit.model_only ? ' [no word matches; a model suggests it]' : ''}`,
    ...details.filter(Boolean).map((detail) => `   ${detail}`),
  ];
}
