import * as z from 'zod';
import { entrySchema, partSchema, relationSchema } from '../structure/shapes.ts';

const RISK_KINDS = [
  'hot_spot',
  'import_cycle',
  'complex_function',
  'hidden_coupling',
  'no_direct_test',
  'one_author',
  'duplicate',
] as const;

const placeSchema = z.object({ path: z.string(), line: z.number() });

/** One measured fact, and where to see it. */
const evidenceSchema = placeSchema.extend({ text: z.string() });

/** The first of its list has 1. Scores of different lists or runs cannot be compared. */
const score = z.number();
const description = partSchema.shape.description;
/** Of its own page in the set, if it has one. */
const page = z.string().optional();

const rankedFileSchema = z.object({
  path: z.string(),
  score,
  lines: z.number(),
  /** The id of its feature. */
  feature: z.string().optional(),
  reasons: z.array(z.string()),
  description,
  page,
});

const logicSchema = placeSchema.extend({
  id: z.string(),
  end: z.number(),
  score,
  description,
  evidence: z.array(evidenceSchema).min(1),
});

const riskSchema = placeSchema.extend({
  kind: z.enum(RISK_KINDS),
  /** The id of a file or symbol. */
  id: z.string(),
  score,
  evidence: z.array(evidenceSchema).min(1),
});

/** A model's words on one page, or why a model that was asked gave none. */
const narrationSchema = z.discriminatedUnion('state', [
  z.object({ page: z.string(), state: z.literal('written'), model: z.string(), text: z.string() }),
  z.object({ page: z.string(), state: z.enum(['pending', 'failed']), reason: z.string() }),
]);

/** What `context.json` holds. Every list is ranked. */
export const contextResultSchema = z.object({
  format: z.literal(1),
  revision: z.string().optional(),
  subject: partSchema,
  /** `matches` counts the files that the focus and the issue lead to. With none, the ranking is the general one. */
  steering: z.object({ focus: z.string().optional(), issue: z.string().optional(), matches: z.number() }).optional(),
  /** Components, or the features of a repository that has only one. */
  parts: z.array(partSchema.extend({ score, page })),
  relations: z.array(relationSchema),
  entry_points: z.array(entrySchema),
  files: z.array(rankedFileSchema),
  business_logic: z.array(logicSchema),
  risks: z.array(riskSchema),
  /** How many there are of each, of which the lists hold the first. */
  totals: z.object({
    parts: z.number(),
    entry_points: z.number(),
    files: z.number(),
    business_logic: z.number(),
    risks: z.number(),
  }),
  /** What could not be told. */
  gaps: z.array(z.string()),
  narration: z.array(narrationSchema),
});

export type ContextResult = z.output<typeof contextResultSchema>;
export type RankedFile = z.output<typeof rankedFileSchema>;
export type Logic = z.output<typeof logicSchema>;
export type Risk = z.output<typeof riskSchema>;
export type Evidence = z.output<typeof evidenceSchema>;
export type Narration = z.output<typeof narrationSchema>;
