import * as z from 'zod';
import { CHECK_NAMES, FINDING_STATUSES, SEVERITIES } from '../../findings.ts';
import { ACTOR_KINDS } from '../../operation.ts';
import { counted } from '../answer.ts';

export const findingSchema = z.object({
  /** `BUG-000001`. A caller from whom paths are hidden gets the reference instead. */
  id: z.string(),
  /** A second id, which every caller may use. */
  reference: z.string(),
  check: z.enum(CHECK_NAMES),
  severity: z.enum(SEVERITIES),
  status: z.enum(FINDING_STATUSES),
  message: z.string(),
  /** Where it was last seen. */
  path: z.string().optional(),
  line: z.number().optional(),
  symbol: z.string().optional(),
  fingerprint: z.string(),
  first_seen_at: z.string(),
  /** What happened to it with the code that was scanned last. */
  change: z.enum(['new', 'reopened', 'resolved']).optional(),
  /** Who set the status, unless a scan did. */
  set: z
    .object({ by: z.string(), kind: z.enum(ACTOR_KINDS), at: z.string(), reason: z.string().optional() })
    .optional(),
  in_baseline: z.boolean(),
  /** It fails the gate. */
  blocks: z.boolean(),
});

export const checksSchema = z.array(
  z.object({
    check: z.enum(CHECK_NAMES),
    state: z.enum(['ran', 'not_checked', 'crashed']),
    note: z.string().optional(),
    /** What it could not vouch for, though it ran. */
    gap: z.string().optional(),
  }),
);

export const failOnSchema = z.enum([...SEVERITIES, 'none']);

export const summarySchema = z.object({
  scanned_at: z.string(),
  inventory: z.object({ files: z.number(), routes: z.number(), commands: z.number(), features: z.number() }),
  checks: checksSchema,
  /** Skipped, or only partly parsed. */
  unread_files: z.number(),
  active: z.record(z.enum(SEVERITIES), z.number()),
  changes: z.object({ new: z.number(), reopened: z.number(), resolved: z.number() }),
  gate: z.object({
    passed: z.boolean(),
    fail_on: failOnSchema,
    blocking: z.number(),
    in_baseline: z.number(),
    /** The index is behind, or the settings or the baseline cannot be read. That fails it. */
    problem: z.string().optional(),
  }),
});

export type FindingView = z.output<typeof findingSchema>;
export type Summary = z.output<typeof summarySchema>;

export function summaryLines({ gate, active, changes, inventory, checks, unread_files }: Summary): string[] {
  const level = gate.fail_on === 'critical' ? 'critical' : `${gate.fail_on} or graver`;
  const verdict =
    gate.fail_on === 'none' ? 'no severity fails it' : `${counted(gate.blocking, `active ${level} finding`)}`;
  const baseline = gate.in_baseline > 0 ? `, apart from ${gate.in_baseline} of any severity in the baseline` : '';
  const { files, routes, commands, features } = inventory;
  const ran = checks
    .filter(({ state }) => state === 'ran')
    .map(({ check, note }) => (note ? `${check} (${note})` : check));
  return [
    `Gate ${gate.passed ? 'passed' : 'FAILED'}: ${gate.problem ?? verdict + baseline}.`,
    `Active: ${SEVERITIES.map((severity) => `${active[severity]} ${severity}`).join(', ')}. ` +
      `With this code: ${changes.new} new, ${changes.reopened} reopened, ${changes.resolved} resolved.`,
    `Scanned ${counted(files, 'file')}, ${counted(routes, 'route')}, ${counted(commands, 'command')} and ${counted(features, 'feature')} for: ${ran.join(', ')}.`,
    ...uncheckedLines(checks),
    ...(unread_files > 0
      ? [`Not checked in full: ${counted(unread_files, 'skipped or partly parsed file')}; see get_status.`]
      : []),
  ];
}

export function uncheckedLines(checks: Summary['checks']): string[] {
  const unchecked = checks.filter(({ state }) => state !== 'ran');
  const partly = checks.filter(({ gap }) => gap);
  return [...reasonLine('Not checked', unchecked, 'note'), ...reasonLine('Not checked in full', partly, 'gap')];
}

/** Neighbours with the same reason share it. */
function reasonLine(title: string, checks: Summary['checks'], field: 'note' | 'gap'): string[] {
  const named = checks.map((each, index) =>
    each[field] === checks[index + 1]?.[field] ? each.check : `${each.check} (${each[field]})`,
  );
  return named.length > 0 ? [`${title}: ${named.join(', ')}.`] : [];
}

export function findingLines(finding: FindingView): string[] {
  const { id, severity, check, status, change, in_baseline, message, set } = finding;
  const tags = [status !== 'open' && status, change !== 'resolved' && change, in_baseline && 'in the baseline'].filter(
    Boolean,
  );
  return [
    `${id} ${severity} ${check} ${placeLabel(finding)}`.trimEnd() + (tags.length > 0 ? ` [${tags.join(', ')}]` : ''),
    `  ${message}`,
    ...(set ? [`  Set by ${set.by} (${set.kind})${set.reason ? `: ${set.reason.replace(/\s+/g, ' ')}` : ''}`] : []),
  ];
}

export function placeLabel({ path = '', line }: FindingView): string {
  return line === undefined ? path : `${path}:${line}`;
}
