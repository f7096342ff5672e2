import { randomUUID } from 'node:crypto';
import type { BulkyPart } from '../../../contracts/backups.ts';
import { joinedLineage } from '../../../contracts/lineage.ts';
import type { Origin, RepositoryMark } from '../../../contracts/origins.ts';
import type { RecordKind, RecordKinds } from '../../../contracts/records.ts';
import type { RunOrigin } from '../../../contracts/test-evidence.ts';
import { compareText } from '../../../graph/collections.ts';
import {
  about,
  keepHeld,
  keepHeldAndTell,
  later,
  longerHistory,
  type Merge,
  mergeDecisions,
  mergeRegisters,
  mergeScans,
  mergeTokens,
  type Merging,
  united,
} from './merges.ts';
import type { Moves } from './moves.ts';

export type Watched = 'annotation_stamp' | 'summary_revision' | 'embedding_head' | 'test_runs';

/** What a restore does with one kind of record. */
export interface Rule<Value> {
  /** Its id here. Without this, ids are the same everywhere. */
  id?(id: string, moves: Moves, value: Value): string;
  /** The same with the repositories in it replaced. */
  move?(value: Value, moves: Moves): Value;
  /** Makes the backup's value fit to be stored. */
  prepare?(value: Value, merging: Merging): Value;
  merge: Merge<Value>;
  /** The backup's value without the items that were removed here since, or nothing if that was all of it. */
  withoutRemoved?(value: Value, isRemoved: (kind: RecordKind, item: string) => boolean): Value | undefined;
  /** It belongs to another record, and a report names only that one as removed. */
  isPart?: true;
  /**
   * Programs write it, and its kind grows without bound. So it is read and restored in batches, after the others, which
   * must not depend on it.
   */
  isStreamed?: true;
  /** Readers cache it, and watch the record of this kind that has its repository's identity as its id. */
  watchedBy?: Watched;
  /** It is restored only on this wish. */
  needs?: 'access' | 'remotes';
  /** It serves other records, so reports do not count it. */
  isBookkeeping?: true;
}

/** How each record that readers watch is made to differ. */
export const TOUCHES: { [Kind in Watched]: (held: RecordKinds[Kind] | undefined) => RecordKinds[Kind] } = {
  annotation_stamp: () => ({ stamp: randomUUID() }),
  summary_revision: (held) => ({ revision: (held?.revision ?? 0) + 1 }),
  embedding_head: (held) => ({ models: {}, ...held, revision: (held?.revision ?? 0) + 1 }),
  test_runs: (held) => ({ version: randomUUID(), runs: held?.runs ?? [] }),
};

/** For ids that are an identity, or start with one. */
const byIdentity = (id: string, moves: Moves): string => id.replace(/^[^/:]+/, (first) => moves.identity(first));
const callsIn = ({ entries }: RecordKinds['audit_page']): number => entries.reduce((sum, { calls }) => sum + calls, 0);
const idOf = ({ id }: { id: string }): string => id;

/** Work under way, which a backup leaves out. */
export const PASSING_KINDS = [
  'job',
  'model_work',
  'model_outcome',
  'pull_work',
  'bundle_upload',
  'bundle_piece',
  'bundle_import',
] as const satisfies RecordKind[];
export type PassingKind = (typeof PASSING_KINDS)[number];

/** Every other kind is here, so a new one does not compile until it has a rule. Records are restored in this order. */
const RULES: { [Kind in Exclude<RecordKind, PassingKind>]: Rule<RecordKinds[Kind]> } = {
  lineage: {
    id: byIdentity,
    move: (lineage, moves) => ({ ...lineage, identity: moves.identity(lineage.identity) }),
    merge: joinedLineage,
    isBookkeeping: true,
  },
  removal: {
    id: byIdentity,
    move: (removal, moves) => ({ ...removal, id: byIdentity(removal.id, moves) }),
    merge: later,
    isBookkeeping: true,
  },
  remote: { merge: keepHeld, needs: 'remotes' },
  person: { merge: keepHeldAndTell, needs: 'access' },
  team: { merge: keepHeldAndTell, needs: 'access' },
  deny: { merge: keepHeldAndTell, needs: 'access' },
  token: { merge: mergeTokens, needs: 'access' },
  audit_page: {
    merge: (held, offered) => (offered.number === held.number && callsIn(offered) > callsIn(held) ? offered : held),
    isStreamed: true,
  },
  // The pages get their numbers here.
  audit_head: { merge: keepHeld, isBookkeeping: true },
  project: {
    move: (project, moves) => ({
      ...project,
      members: [...new Map(project.members.map((each) => moves.mark(each)).map((each) => [each.id, each])).values()],
    }),
    merge: longerHistory,
  },
  review_policy: { id: byIdentity, merge: longerHistory },
  pull_review: { id: byIdentity, merge: later, isStreamed: true },

  annotation: { id: byIdentity, merge: longerHistory, watchedBy: 'annotation_stamp' },
  annotation_stamp: { id: byIdentity, merge: keepHeld, isBookkeeping: true },
  decisions: {
    id: byIdentity,
    merge: (held, offered, merging) => ({ decisions: mergeDecisions(held.decisions, offered.decisions, merging) }),
  },
  change_task: { id: byIdentity, merge: longerHistory },
  grouping: {
    id: byIdentity,
    withoutRemoved(grouping, isRemoved) {
      const groups = grouping.groups.filter(({ id }) => !isRemoved('grouping', id));
      // Its steps would undo into what is gone.
      return groups.length === grouping.groups.length ? grouping : groups.length > 0 ? { groups } : undefined;
    },
    merge: (held, offered, merging) => ({
      ...held,
      groups: united(held.groups, offered.groups, idOf, (own, other) =>
        other.savedAt > own.savedAt ? keepHeldAndTell(own, other, about(merging, own.name)) : own,
      ),
    }),
  },
  intent: {
    id(id, moves) {
      const [repository, ...rest] = JSON.parse(id) as string[];
      return JSON.stringify([moves.id(repository!), ...rest]);
    },
    merge: later,
  },
  alignment_log: {
    isStreamed: true,
    id: (id, moves) => moves.key(id),
    move: ({ checks }, moves) => ({
      checks: checks.map((check) => ({ ...check, repositoryId: moves.id(check.repositoryId) })),
    }),
    merge: (held, offered) => ({
      checks: united(held.checks, offered.checks, ({ checkedAt }) => checkedAt).sort((a, b) =>
        compareText(b.checkedAt, a.checkedAt),
      ),
    }),
  },

  finding_register: { id: byIdentity, merge: mergeRegisters },
  finding_scan: {
    isStreamed: true,
    id(id, moves) {
      const [identity, sight, repository, ...branch] = id.split(':');
      return [moves.identity(identity!), sight, moves.id(repository!), ...branch].join(':');
    },
    move: (scan, moves) => ({ ...scan, repositoryId: moves.id(scan.repositoryId) }),
    prepare: (scan, { references }) => ({
      ...scan,
      // A scan yields to one of a later generation, and the numbers of another graph say nothing here.
      generation: { ...scan.generation, number: 0 },
      sightings: scan.sightings.map((each) => ({
        ...each,
        reference: references.get(each.reference) ?? each.reference,
      })),
    }),
    merge: mergeScans,
  },
  test_runs: {
    id: byIdentity,
    move: (head, moves) => ({ ...head, runs: head.runs.map((run) => movedRun(run, moves)) }),
    merge: (held, offered) => ({
      ...held,
      runs: united(held.runs, offered.runs, idOf).sort((a, b) => compareText(b.at, a.at)),
    }),
    watchedBy: 'test_runs',
  },
  test_evidence: {
    isStreamed: true,
    id: byIdentity,
    move: ({ observations }, moves) => ({
      observations: observations.map((each) => ({ ...each, run: movedRun(each.run, moves) })),
    }),
    // A checkout's later run has replaced its earlier one.
    merge({ observations: held }, { observations: offered }) {
      const isNews = ({ run }: (typeof held)[number]): boolean =>
        !held.some((own) => own.run.id === run.id || (own.run.checkout === run.checkout && own.run.at > run.at));
      return { observations: [...held, ...offered.filter(isNews)].sort((a, b) => compareText(b.run.at, a.run.at)) };
    },
    watchedBy: 'test_runs',
  },

  asset: {
    id: byIdentity,
    withoutRemoved(asset, isRemoved) {
      const drafts = asset.drafts.filter(({ hash }) => !isRemoved('asset_content', `${hash}/draft`));
      return drafts.length + asset.versions.length > 0 ? { ...asset, drafts } : undefined;
    },
    merge: longerHistory,
  },
  asset_content: { id: byIdentity, merge: keepHeld, isPart: true },
  asset_switches: {
    id: byIdentity,
    merge: (held, offered) => ({ switches: united(held.switches, offered.switches, idOf, later) }),
  },

  file_summary: { id: byIdentity, merge: keepHeld, watchedBy: 'summary_revision', isStreamed: true },
  group_summaries: {
    isStreamed: true,
    id: byIdentity,
    merge: (held, offered) => ({ groups: united(held.groups, offered.groups, ({ id, stamp }) => stamp + id) }),
    watchedBy: 'summary_revision',
  },
  summary_revision: { id: byIdentity, merge: keepHeld, isBookkeeping: true },
  group_reply: { id: byIdentity, merge: keepHeld, isStreamed: true },
  file_vectors: { id: byIdentity, merge: keepHeld, watchedBy: 'embedding_head', isStreamed: true },
  embedding_head: {
    id: byIdentity,
    merge: (held, offered) => ({ ...held, models: { ...offered.models, ...held.models } }),
    isBookkeeping: true,
  },
  model_review: {
    isStreamed: true,
    id: (id, moves) => id.replace(/^[^/]+/, (first) => moves.id(first)),
    merge: (held, offered) => ({ opinions: united(held.opinions, offered.opinions, ({ feature }) => feature, later) }),
  },
  model_spending: { merge: keepHeld },
  fusion: {
    id: (id, moves, { readings }) => (readings[0] ? moves.scope(id, readings[0].origin) : id),
    move: ({ readings }, moves) => ({
      readings: readings.map((reading) => ({
        ...reading,
        origin: movedOrigin(reading.origin, moves),
        insights: reading.insights.map((each) => ({ ...each, citations: movedCitations(each.citations, moves) })),
      })),
    }),
    merge: longerHistory,
  },
  idea_round: {
    move: (round, moves) => ({
      ...round,
      scope: moves.scope(round.scope, round.origin),
      origin: movedOrigin(round.origin, moves),
      ideas: round.ideas.map((idea) => ({
        ...idea,
        citations: movedCitations(idea.citations, moves),
        plans: movedCitations(idea.plans, moves),
      })),
    }),
    merge: longerHistory,
  },
  goal: { move: (goal, moves) => ({ ...goal, origin: movedOrigin(goal.origin, moves) }), merge: keepHeld },
  plan_folder: { merge: keepHeldAndTell },
  sent_plan: { merge: keepHeldAndTell, isPart: true },
  plan_summary: { id: byIdentity, merge: keepHeld, isStreamed: true },
};

export const KEPT_KINDS = Object.keys(RULES) as RecordKind[];
export const STREAMED_KINDS = KEPT_KINDS.filter(isStreamed);

export const BULKY_KINDS: Record<BulkyPart, RecordKind[]> = {
  embeddings: ['file_vectors', 'embedding_head'],
  summaries: ['file_summary', 'group_summaries', 'group_reply', 'summary_revision'],
  'audit-log': ['audit_page', 'audit_head'],
};

/** A kind that a later release added is kept as it is. */
export function ruleOf(kind: string): Rule<unknown> {
  return Object.hasOwn(RULES, kind) ? (RULES[kind as keyof typeof RULES] as Rule<unknown>) : { merge: keepHeldAndTell };
}

export function isBookkeeping(kind: string): boolean {
  return Boolean(ruleOf(kind).isBookkeeping);
}

export function isStreamed(kind: string): boolean {
  return Boolean(ruleOf(kind).isStreamed);
}

function movedRun<Run extends RunOrigin>(run: Run, moves: Moves): Run {
  return { ...run, checkout: moves.id(run.checkout) };
}

function movedOrigin(origin: Origin, moves: Moves): Origin {
  return { ...origin, repositories: origin.repositories.map((each) => moves.mark(each)) };
}

function movedCitations<Cited extends { repository?: RepositoryMark }>(all: Cited[], moves: Moves): Cited[] {
  return all.map((cited) => (cited.repository ? { ...cited, repository: moves.mark(cited.repository) } : cited));
}
