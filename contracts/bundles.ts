// A bundle is gzipped JSON Lines: the rows below, in this order. It is somebody else's data, so every field is bounded.
import * as z from 'zod';
import { ANNOTATION_TYPES } from './annotations.ts';
import { DECISION_STATUSES } from './decisions.ts';
import { GROUP_LEVELS } from './features.ts';
import { CODE_EDGE_TYPES, EDGE_TYPES, EVIDENCE, KEY_EDGE_TYPES, SYMBOL_ROLES, SYMBOL_TYPES } from './graph.ts';
import { ANCHOR_KINDS } from './marks.ts';
import { PIN_TYPES } from './pins.ts';

export const BUNDLE_FORMAT = 'codeatlas-bundle';
/** Raise it when a row changes its shape or its meaning. */
export const BUNDLE_VERSION = 1;

export const BUNDLE_LIMITS = { megabytes: 128, unpackedMegabytes: 1024, rowMegabytes: 32, files: 300_000 };
/** As base64 it fits the 1 MB that a token may send by default. */
export const PIECE_BYTES = 600_000;

const word = z.string().max(500);
const id = z.string().max(10_000);
const prose = z.string().max(100_000);
const line = z.int().min(0).max(1e8);
const lines = z.array(line).min(1);
const path = z
  .string()
  .max(4096)
  .refine((text) => !/(?:^|\/)\.{0,2}(?:\/|$)|\0/.test(text), 'is no path in a repository');
const revision = z.string().regex(/^[\da-f]{40,64}$/);

const header = z.strictObject({
  kind: z.literal('header'),
  format: z.literal(BUNDLE_FORMAT),
  version: z.literal(BUNDLE_VERSION),
  name: word,
  /** The name of its root folder, which some packages go by. */
  folder: word.regex(/^[^/\\]*$/),
  /** Tells the copies of one repository from other repositories. It gives no right to anything. */
  origin: z.string().regex(/^[\da-f]{12}$/),
  revision: revision.optional(),
  branch: word.optional(),
  indexed_at: z.iso.datetime(),
  indexer: word,
  has_source: z.boolean(),
  has_records: z.boolean(),
  files: z.int().min(0),
});

const risk = z.intersection(
  z.object({ line, symbol: id.optional() }),
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('stub'), form: z.enum(['unfinished', 'unexplained']) }),
    z.object({ kind: z.literal('constant'), value: z.boolean() }),
    z.object({ kind: z.literal('swallowed'), attempt: z.string(), loses: z.string().optional() }),
    z.object({ kind: z.literal('secret'), form: z.enum(['private_key', 'issued', 'random', 'weak']) }),
  ]),
);
const anchor = z.object({ kind: z.enum(ANCHOR_KINDS), text: z.string(), line, notes: z.string().optional() });
const told = {
  doc: z.string().optional(),
  marks: z
    .object({ anchors: z.array(anchor).optional(), deprecated: z.string().optional(), risks: z.array(risk).optional() })
    .optional(),
};

const file = z.strictObject({
  kind: z.literal('file'),
  path,
  /** Of its stored text. That of its bytes would let a reader test guesses at a masked secret. */
  hash: z.string().regex(/^[\da-f]{32}$|^$/),
  language: word,
  lines: line,
  status: z.enum(['indexed', 'partial', 'skipped']),
  reason: prose.optional(),
  manifest: z.string().optional(),
  scopes: z.array(id).optional(),
  text: z.string().optional(),
  ...told,
  symbols: z.array(
    z.object({
      name: id,
      qualifiedName: id,
      parent: id.optional(),
      type: z.enum(SYMBOL_TYPES),
      start: line,
      end: line,
      signature: z.string().optional(),
      exported: z.boolean().optional(),
      role: z.enum(SYMBOL_ROLES).optional(),
      ...told,
    }),
  ),
  summary: z
    .object({ text: prose, symbols: z.array(z.tuple([id, prose])), model: word, at: z.iso.datetime() })
    .optional(),
});

/** Where a link starts is what follows the path in the id: `::Cart.total`, or nothing. */
const links = z.strictObject({
  kind: z.literal('links'),
  path,
  edges: z.array(
    z.object({
      type: z.enum([...CODE_EDGE_TYPES, ...KEY_EDGE_TYPES]),
      from: id,
      to: id,
      lines,
      evidence: z.enum(EVIDENCE),
      detail: z.string().optional(),
    }),
  ),
  unresolved: z.array(z.object({ kind: z.enum(['call', 'reference', 'import']), name: z.string(), from: id, lines })),
});

const groupSummary = z.object({
  kind: z.literal('group_summary'),
  id: id.regex(/^(?:feature|component|system):/),
  paths: z.array(path).min(1),
  text: prose,
  model: word,
  name: word.optional(),
  inputs: z.array(prose).optional(),
  outputs: z.array(prose).optional(),
  checks: z.array(prose).optional(),
  discovered: z.array(z.object({ name: word, text: prose, paths: z.array(path) })).optional(),
});

const hashes = z.array(z.number());
const pin = z.object({
  id,
  type: z.enum(PIN_TYPES),
  name: id,
  paths: z.array(id),
  body: z
    .object({
      hash: word,
      nameless: word,
      sketch: hashes,
      lineCount: line,
      probe: prose.optional(),
      twins: z.array(id),
    })
    .optional(),
});
const range = z.object({ start: line, end: line, hashes, before: hashes, after: hashes, copies: line, quote: prose });
const author = z.object({ name: word, at: z.iso.datetime(), revision: revision.optional() });
const recordId = z.string().regex(/^[A-Za-z]-[\da-f]{10}$/);

const note = z.strictObject({
  kind: z.literal('note'),
  id: recordId,
  type: z.enum(ANNOTATION_TYPES),
  text: prose,
  target: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('node'), pin }),
    z.object({ kind: z.literal('range'), pin, range }),
    z.object({ kind: z.literal('edge'), pin, to: pin, edgeType: z.enum(EDGE_TYPES).optional() }),
  ]),
  author,
});

const mention = z.object({ name: id, pin: pin.optional() });
const check = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['symbol_exists', 'symbol_absent']), symbol: mention }),
  z.object({ kind: z.enum(['required_dependency', 'forbidden_dependency']), from: mention, to: mention }),
]);
const clauses = z.array(z.object({ text: prose, check: check.optional() }));

const decision = z.strictObject({
  kind: z.literal('decision'),
  id: recordId,
  status: z.enum(DECISION_STATUSES),
  feature: pin.optional(),
  title: prose,
  behaviour: prose,
  rationale: prose.optional(),
  governs: z.array(pin),
  steps: z.array(z.object({ text: prose, symbol: mention.optional() })),
  constraints: clauses,
  prohibitions: clauses,
  author,
});

const savedGroup = z.strictObject({
  kind: z.literal('saved_group'),
  id,
  level: z.enum(GROUP_LEVELS),
  name: word,
  description: prose.optional(),
  members: z.array(id),
  entryPoints: z.array(id),
  connects: z.array(id),
  paths: z.array(id),
  author: word,
  savedAt: z.iso.datetime(),
});

export const bundleRowSchema = z.discriminatedUnion('kind', [
  header,
  file,
  links,
  groupSummary,
  note,
  decision,
  savedGroup,
]);

/** The last line. `sha256` is of all the unpacked bytes before it. */
export const bundleEndSchema = z.strictObject({ kind: z.literal('end'), sha256: z.string() });

export type BundleRow = z.output<typeof bundleRowSchema>;
export type RowOf<Kind extends BundleRow['kind']> = Extract<BundleRow, { kind: Kind }>;
export type RecordRow = RowOf<'note' | 'decision' | 'saved_group'>;

declare module './records.ts' {
  interface RecordKinds {
    /** By its id: an import whose pieces are still arriving. `at` is ISO 8601. */
    bundle_upload: { id: string; pieces: number; at: string };
    /** By `upload/number`. They go when their import ends. */
    bundle_piece: { base64: string };
  }
}
