import * as z from 'zod';
import { LEVELS } from '../../../contracts/access.ts';
import { denyIdOf } from '../../../contracts/accounts.ts';
import { ASPECTS, GOAL_SOURCES, PROBLEM_TITLES, VERDICTS } from '../../../contracts/alignment.ts';
import { ANNOTATION_STATUSES, ANNOTATION_TYPES } from '../../../contracts/annotations.ts';
import { TASK_STATUSES } from '../../../contracts/change-tasks.ts';
import { DECISION_STATUSES } from '../../../contracts/decisions.ts';
import { GROUP_LEVELS } from '../../../contracts/features.ts';
import { CHECK_NAMES, FINDING_STATUSES, SEVERITIES } from '../../../contracts/findings.ts';
import { FUSION_SECTIONS } from '../../../contracts/fusion.ts';
import { EDGE_TYPES, EVIDENCE } from '../../../contracts/graph.ts';
import { IDEA_KINDS, IDEA_STATUSES } from '../../../contracts/ideas.ts';
import { ASSET_KINDS, ASSET_USES, DRAFT_ORIGINS } from '../../../contracts/library.ts';
import { ACTOR_KINDS, SCOPES } from '../../../contracts/operation.ts';
import { reviewSchema } from '../../../contracts/operations/pulls/review.ts';
import { PIN_TYPES } from '../../../contracts/pins.ts';
import { projectIdOf } from '../../../contracts/projects.ts';
import { REVIEW_CHECK_NAMES } from '../../../contracts/pulls.ts';
import type { RecordKind, RecordKinds } from '../../../contracts/records.ts';
import { observationSchema, RUN_ENDINGS, RUN_SOURCES, TEST_OUTCOMES } from '../../../contracts/test-evidence.ts';
import type { PassingKind } from './kinds.ts';

// No length is bounded, unlike in a bundle: whatever the product has stored must fit. Unknown fields pass, and are kept.

const text = z.string();
const texts = z.array(text);
const number = z.number();
const numbers = z.array(number);
const count = z.int().min(0);
const flag = z.boolean().optional();
const mark = z.literal(true).optional();
const time = text.refine((value) => !Number.isNaN(Date.parse(value)), 'is no time');
const pairs = z.array(z.tuple([text, text]));
const list = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodArray<z.ZodObject<Shape>> => z.array(z.object(shape));

const actor = z.object({ kind: z.enum(ACTOR_KINDS), name: text });
const provenance = actor.extend({ at: time, revision: text.optional() });
const signed = { model: text, at: time };
const repositoryMark = z.object({ id: text, identity: text, name: text });
const origin = z.object({
  repositories: z.array(repositoryMark.extend({ paths: texts, sights: texts.optional() })),
  sender: text.optional(),
  sentPlans: texts.optional(),
});
const citations = list({ repository: repositoryMark, id: text, line: number.optional() });
const modelReading = { withheld: number, unseen: number, digest: text, origin, ...signed };
const lines = list({ text, line: number });

const pin = z.object({
  id: text,
  type: z.enum(PIN_TYPES),
  name: text,
  paths: texts,
  body: z
    .object({ hash: text, nameless: text, sketch: numbers, lineCount: number, probe: text.optional(), twins: texts })
    .optional(),
});
const range = z.object({
  start: number,
  end: number,
  hashes: numbers,
  before: numbers,
  after: numbers,
  copies: number,
  quote: text,
});
const annotationStatus = z.enum(ANNOTATION_STATUSES);
const annotations = list({
  id: text,
  type: z.enum(ANNOTATION_TYPES),
  text,
  target: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('node'), pin }),
    z.object({ kind: z.literal('range'), pin, range }),
    z.object({ kind: z.literal('edge'), pin, to: pin, edgeType: z.enum(EDGE_TYPES).optional() }),
  ]),
  author: provenance,
  status: annotationStatus,
  events: list({
    by: provenance,
    status: annotationStatus.optional(),
    reason: text.optional(),
    formerText: text.optional(),
  }),
});

const mention = z.object({ name: text, pin: pin.optional() });
const clauses = list({
  text,
  check: z
    .discriminatedUnion('kind', [
      z.object({ kind: z.enum(['symbol_exists', 'symbol_absent']), symbol: mention }),
      z.object({ kind: z.enum(['required_dependency', 'forbidden_dependency']), from: mention, to: mention }),
    ])
    .optional(),
});
const decisions = list({
  id: text,
  feature: pin.optional(),
  versions: list({
    title: text,
    behaviour: text,
    rationale: text.optional(),
    governs: z.array(pin),
    steps: list({ text, symbol: mention.optional() }),
    constraints: clauses,
    prohibitions: clauses,
    replaces: text.optional(),
    author: provenance,
  }).min(1),
  status: z.enum(DECISION_STATUSES),
  events: list({ status: z.enum(DECISION_STATUSES), by: provenance, reason: text.optional() }),
});

const side = z.object({ pin, members: texts, apart: texts, ends: z.array(pin) });
const changeTask = z.object({
  id: text,
  goal: text.optional(),
  dependency: z.object({
    from: side,
    to: side,
    edges: list({
      type: z.enum(EDGE_TYPES),
      from: text,
      to: text,
      lines: numbers,
      evidence: z.enum(EVIDENCE),
      detail: text.optional(),
    }),
    files: list({ path: text, hash: text }),
    otherUsers: numbers,
    unresolved: numbers,
  }),
  author: provenance,
  status: z.enum(TASK_STATUSES),
  claim: z.object({ by: provenance, keyHash: text }).optional(),
  reports: list({
    by: provenance,
    summary: text.optional(),
    checks: list({ name: text, passed: z.boolean() }),
    objections: list({ text, paths: texts }),
  }),
  cancellation: z.object({ by: provenance, reason: text.optional() }).optional(),
});

const groups = list({
  id: text,
  level: z.enum(GROUP_LEVELS),
  name: text,
  description: text.optional(),
  members: texts,
  entryPoints: texts,
  connects: texts,
  paths: texts,
  source: z.enum(['person', 'agent', 'model']),
  author: text,
  savedAt: time,
});

const severity = z.enum(SEVERITIES);
const loggedChecks = list({
  checkedAt: time,
  checkedBy: actor.optional(),
  repositoryId: text,
  sight: text,
  worktree: text,
  goal: z.object({ text, source: z.enum(GOAL_SOURCES) }).optional(),
  base: text.optional(),
  verdict: z.enum(VERDICTS),
  files: number,
  problems: z.record(text, number),
  details: z.object({
    reasons: texts,
    aspects: list({
      name: z.enum(ASPECTS),
      status: z.enum(['clean', 'found', 'not_checked']),
      reason: text.optional(),
    }),
    notes: texts,
    problems: list({
      kind: z.enum(Object.keys(PROBLEM_TITLES) as (keyof typeof PROBLEM_TITLES)[]),
      repository: text.optional(),
      severity: severity.optional(),
      id: text.optional(),
      path: text,
      line: number.optional(),
      reason: text,
    }),
    tests: list({ path: text, reason: text }),
    testCount: number,
  }),
});

const statusNote = z.object({ status: z.enum(FINDING_STATUSES), by: actor, at: time, reason: text.optional() });
const scan = z.object({
  repositoryId: text,
  generation: z.object({ number, indexedAt: time }),
  intent: text.optional(),
  scannedAt: time,
  checks: list({
    check: z.enum(CHECK_NAMES),
    state: z.enum(['ran', 'not_checked', 'crashed']),
    note: text.optional(),
    gap: text.optional(),
  }),
  inventory: z.object({ files: number, routes: number, commands: number, features: number }),
  sightings: list({
    check: z.enum(CHECK_NAMES),
    severity,
    message: text,
    path: text.optional(),
    line: number.optional(),
    symbol: text.optional(),
    key: text,
    fingerprint: text,
    likeness: text,
    reference: text,
    firstSeenAt: time,
    change: z.object({ kind: z.enum(['new', 'reopened', 'resolved']), at: time, generation: text }),
    claim: statusNote.optional(),
  }),
});

const run = z.object({
  id: text,
  at: time,
  source: z.enum(RUN_SOURCES),
  runner: text,
  revision: text.optional(),
  author: text.optional(),
  checkout: text,
});

const draft = z.object({
  kind: z.enum(ASSET_KINDS),
  description: text,
  requires: texts,
  conflicts: texts,
  members: texts,
  hash: text,
  bytes: number,
  origin: z.enum(DRAFT_ORIGINS),
  author: provenance.optional(),
  file: z.object({ path: text, hash: text }).optional(),
  paths: texts,
});

const reply = z
  .object({
    text,
    name: text,
    inputs: texts,
    outputs: texts,
    checks: texts,
    discovered: list({ name: text, text, paths: texts }),
  })
  .partial();

type KeptKind = Exclude<RecordKind, PassingKind>;

/** A restore takes only these of a remote: the rest is its state. */
type RemoteChoices = Pick<RecordKinds['remote'], 'repository' | 'branch' | 'paused'>;
type Checked = Omit<RecordKinds, 'remote'> & { remote: RemoteChoices };

const SHAPES = {
  lineage: z.object({
    identity: text,
    name: text,
    commits: texts,
    clones: texts,
    origins: texts,
    folders: texts,
    awaited: z.object({ names: texts, origins: texts }).optional(),
  }),
  removal: z.object({ id: text, at: time }),
  remote: z.object({
    repository: repositoryMark.extend({ root: text, isRemote: mark }),
    branch: text.optional(),
    paused: flag,
  }),
  person: z.object({ name: text, teams: texts }),
  team: z.object({
    name: text,
    grants: list({ repo: text, level: z.enum(LEVELS) }),
    groups: texts,
    groupScope: z.enum(SCOPES),
  }),
  deny: z.object({ repo: text, glob: text, teams: texts, except: texts }),
  token: z.object({
    id: text,
    hash: text,
    person: text,
    kind: z.enum(ACTOR_KINDS),
    scope: z.enum(SCOPES),
    note: text.optional(),
    limits: z.object({ callsPerMinute: number, maxBytes: number }),
    issuedBy: text,
    isFromTerminal: mark,
    issuedAt: time,
    expiresAt: time,
    revokedAt: time.optional(),
  }),
  audit_page: z.object({
    number: count,
    entries: z.array(
      actor.extend({ at: time, credential: text, operation: text, repositories: texts, outcome: text, calls: count }),
    ),
  }),
  audit_head: z.object({ number: count }),
  project: z.object({
    name: text,
    description: text.optional(),
    members: z.array(repositoryMark),
    savedAt: time,
    savedBy: actor.optional(),
  }),
  review_policy: z.object({
    isAutomatic: flag,
    without: z.array(z.enum(REVIEW_CHECK_NAMES)).optional(),
    failOn: z.enum([...SEVERITIES, 'none']).optional(),
    withModel: flag,
    withDrafts: flag,
    readersSee: texts.optional(),
    baseUrl: text.optional(),
    setAt: time,
    setBy: actor.optional(),
  }),
  pull_review: z.object({
    result: z
      .object({
        reviewedAt: time,
        title: text,
        target: text,
        base: text,
        head: text,
        review: reviewSchema,
        others: texts.optional(),
        alone: reviewSchema.optional(),
      })
      .optional(),
    comment: z.object({ id: number, author: number.optional() }).optional(),
    skipped: text.optional(),
    failure: text.optional(),
  }),

  annotation: z.object({ entries: annotations.min(1) }),
  annotation_stamp: z.object({ stamp: text }),
  decisions: z.object({ decisions }),
  change_task: changeTask,
  grouping: z.object({ groups, steps: list({ before: groups, after: groups }).optional() }),
  intent: z.object({
    goal: text,
    start: z.object({ revision: text.optional(), branch: text.optional() }),
    earlier: pairs,
    declaredAt: time,
    declaredBy: actor.optional(),
    assets: texts.optional(),
    verdict: z.enum(VERDICTS).optional(),
  }),
  alignment_log: z.object({ checks: loggedChecks }),

  finding_register: z.object({
    entries: list({ reference: text, number: count.optional(), fingerprints: texts, judgement: statusNote.optional() }),
  }),
  finding_scan: scan,
  test_runs: z.object({
    version: text,
    runs: z.array(
      run.extend({
        ending: z.enum(RUN_ENDINGS),
        tallies: list({ paths: texts, outcomes: z.partialRecord(z.enum(TEST_OUTCOMES), number) }),
      }),
    ),
  }),
  test_evidence: z.object({ observations: z.array(observationSchema.extend({ run })) }),

  asset: z.object({
    id: text,
    versions: z.array(draft.extend({ version: count, publisher: provenance.optional() })),
    drafts: z.array(draft),
  }),
  asset_content: z.object({ text, companions: list({ path: text, text }) }),
  asset_switches: z.object({ switches: list({ id: text, use: z.enum(ASSET_USES), by: provenance }) }),

  file_summary: z.object({ text, symbols: pairs, ...signed }),
  group_summaries: z.object({
    groups: z.array(reply.extend({ id: text, stamp: text, text, model: text, paths: texts.readonly() })),
  }),
  summary_revision: z.object({ revision: count }),
  group_reply: z.object({ reply, ...signed }),
  file_vectors: z.object({
    vectors: z.record(text, text),
    versions: list({ hash: text, passages: pairs }),
    since: text,
  }),
  embedding_head: z.object({ revision: count, models: z.record(text, z.object({ since: text })) }),
  model_review: z.object({
    opinions: list({
      feature: text,
      digest: text,
      withheld: number,
      shown: number,
      objections: list({ verdict: z.enum(['partial', 'drift']), statement: text, text, cites: texts, hashes: texts }),
      ...signed,
    }),
  }),
  model_spending: z.object({ calls: number, tokens: number, cost: number, questionTokens: number }),
  fusion: z.object({
    readings: list({
      instructions: texts,
      insights: list({ section: z.enum(FUSION_SECTIONS), text, facts: texts, citations }),
      ...modelReading,
    }),
  }),
  idea_round: z.object({
    id: text,
    source: z.enum(['scout', 'brainstorm']),
    scope: text,
    ideas: list({
      id: text,
      kind: z.enum(IDEA_KINDS),
      title: text,
      text,
      citations,
      plans: list({ repository: repositoryMark.optional(), path: text, title: text, hash: text }),
      repeats: text.optional(),
      rating: z.object({ status: z.enum(IDEA_STATUSES), reason: text.optional(), by: actor, at: time }).optional(),
    }),
    isUnscreened: mark,
    ...modelReading,
  }),
  goal: z.object({ id: text, text, isGeneral: mark, origin, by: actor, at: time }),
  plan_folder: z.object({ name: text, paths: texts, skipped: list({ path: text, reason: text }), at: time }),
  sent_plan: z.object({
    path: text,
    hash: text,
    outline: z.object({
      title: text,
      opening: text.optional(),
      headings: lines,
      checklist: z.object({ done: number, total: number, next: lines }).optional(),
      is_cut: mark,
    }),
    text,
    checkouts: texts,
    optsOut: mark,
  }),
  plan_summary: z.object({ text: text.optional(), ...signed }),
} satisfies { [Kind in KeptKind]: z.ZodType<Checked[Kind]> };

type Fitting = { [Kind in KeptKind]: Checked[Kind] extends z.output<(typeof SHAPES)[Kind]> ? z.ZodType : never };

/** Above, a shape that takes more than its kind's type does not compile, and here one that takes less. */
const SHAPE_OF: Partial<Record<string, z.ZodType>> = SHAPES satisfies Fitting;

/** What the id of a record ends in. Under another id it would be listed, and could be neither changed nor removed. */
const OWN_IDS: { [Kind in KeptKind]?: (value: Checked[Kind]) => string } = {
  lineage: ({ identity }) => identity,
  removal: ({ id }) => id,
  remote: ({ repository }) => repository.id,
  person: ({ name }) => name,
  team: ({ name }) => name,
  deny: denyIdOf,
  token: ({ id }) => id,
  project: ({ name }) => projectIdOf(name),
  annotation: ({ entries }) => `/${entries[0]!.id}`,
  change_task: ({ id }) => `/${id}`,
  asset: ({ id }) => `/${id}`,
  idea_round: ({ id }) => id,
  goal: ({ id }) => id,
};

const intentId = text
  .transform((id): unknown => {
    try {
      return JSON.parse(id);
    } catch {
      return undefined;
    }
  })
  .pipe(z.tuple([text], z.unknown()));

/** Where and how a record departs from its kind, if it does. Any fits a kind that a later release added. */
export function misfitOf(kind: string, id: string, value: unknown): string | undefined {
  if (!Object.hasOwn(SHAPE_OF, kind)) return undefined;
  const issue = SHAPE_OF[kind]!.safeParse(value).error?.issues[0];
  if (issue) return `${issue.path.join('.') || 'value'}: ${issue.message}`;
  if (kind === 'intent' && !intentId.safeParse(id).success) return 'its id is no list that starts with a repository';
  const own = OWN_IDS[kind as KeptKind]?.(value as never) ?? id;
  return own === id || (own.startsWith('/') && id.endsWith(own)) ? undefined : `its value has the id ${own}`;
}
