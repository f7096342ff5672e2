import * as z from 'zod';
import { LONGEST_PATH } from '../../limits.ts';
import { defineOperation } from '../../operation.ts';
import { ADR_STATUSES, PRIORITIES } from '../../rules.ts';
import { answerFields, answerOrMiss, answerSchema, blindSpotsSchema, counted, section } from '../answer.ts';

const placeFields = { path: z.string(), line: z.number() };

const ruleSchema = z.object({
  id: z.string(),
  ...placeFields,
  text: z.string(),
  fix: z.string().optional(),
  priority: z.enum(PRIORITIES),
  paths: z.array(z.string()),
  except: z.array(z.string()),
  /** What code checks of it, in words. */
  predicates: z.array(z.string()),
  /** `kept` means that no violation was found outside `blind_spots`. `advice` has no predicate. */
  state: z.enum(['kept', 'broken', 'not_checked', 'advice', 'inactive']),
  /** Why it is `not_checked`. */
  reason: z.string().optional(),
  violation_count: z.number(),
  blind_spots: blindSpotsSchema.optional(),
  /** Its globs that match no indexed file. */
  unmatched: z.array(z.object({ key: z.string(), glob: z.string() })),
});

const violationSchema = z.object({
  rule: z.string(),
  priority: z.enum(PRIORITIES),
  ...placeFields,
  message: z.string(),
  /** It stays the same when lines move. */
  fingerprint: z.string(),
});

const successionSchema = z.object({
  path: z.string(),
  is_partial: z.boolean(),
  /** False while only a newer ADR that is not accepted says so. */
  has_effect: z.boolean(),
  evidence: z.object(placeFields),
});

const adrSchema = z.object({
  /** The line is that of its status. */
  ...placeFields,
  title: z.string(),
  status: z.enum(ADR_STATUSES),
  /** The status in its author's words. */
  stated: z.string().optional(),
  date: z.string().optional(),
  decision: z.string().optional(),
  supersedes: z.array(successionSchema),
  superseded_by: z.array(successionSchema),
  /** Where it speaks of superseding, and names no ADR that could be told. */
  unresolved: z.array(z.object({ text: z.string(), line: z.number() })),
});

const foundSchema = answerSchema.extend({
  totals: z.object({ rules: z.number(), violations: z.number(), adrs: z.number() }),
  /** Inactive rules, and ADRs that are superseded, deprecated or rejected. */
  left_out: z.object({ rules: z.number(), adrs: z.number() }),
  /** Why there may be rules that are not listed. */
  unreadable: z.string().optional(),
  notes: z.array(z.string()),
  rules: z.array(ruleSchema),
  violations: z.array(violationSchema),
  adrs: z.array(adrSchema),
});

export type RuleView = z.output<typeof ruleSchema>;
export type AdrView = z.output<typeof adrSchema>;

export const getRules = defineOperation({
  name: 'get_rules',
  description:
    'The rules of codeatlas.yaml, each checked now with its violations, and the architecture decision records with their status. Give a path to see what governs it.',
  input: z.strictObject({
    path: z
      .string()
      .max(LONGEST_PATH)
      .optional()
      .describe('Only what bears on this file, folder or glob. A file need not exist yet'),
    include_inactive: z.boolean().optional().describe('Also inactive rules, and ADRs that are no longer in force'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'knowledge',
  service: 'sentinel',
  cli: { command: 'rules', positionals: ['path'] },
  ...answerOrMiss(foundSchema, ({ totals, left_out, unreadable, notes, rules, violations, adrs }) => [
    `${unreadable ? `Could not read the rules: ${unreadable}.` : `${counted(totals.rules, 'rule')}, ${counted(totals.violations, 'violation')} found.`} ${counted(totals.adrs, 'ADR')}.`,
    left_out.rules + left_out.adrs > 0 &&
      `Left out, unless include_inactive is set: ${counted(left_out.rules, 'inactive rule')}, ${counted(left_out.adrs, 'ADR')} no longer in force.`,
    ...notes,
    ...section('Rules', rules.flatMap(ruleLines)),
    ...section(
      'Violations',
      violations.map(({ path, line, message, rule }) => `${path}:${line} ${message} [${rule}]`),
    ),
    ...section('ADRs', adrs.flatMap(adrLines)),
  ]),
});

function ruleLines(rule: RuleView): string[] {
  const { id, priority, path, line, text, paths, except, predicates, blind_spots, unmatched } = rule;
  const state = {
    kept: 'no violation found',
    broken: `BROKEN: ${counted(rule.violation_count, 'violation')}`,
    not_checked: `NOT CHECKED: ${rule.reason}`,
    advice: 'not checked: it has no predicate',
    inactive: 'inactive',
  }[rule.state];
  const checks = predicates.join('; ');
  const isSaid = text.slice(1, -1) === checks.slice(1);
  const [doubt] = blind_spots?.files ?? [];
  return withDetails(`${id} [${priority}] ${path}:${line}, ${state}`, [
    text,
    `In ${paths.join(', ')}${except.length > 0 ? `, except ${except.join(', ')}` : ''}${checks && !isSaid ? `: ${checks}` : ''}`,
    rule.state === 'broken' && rule.fix && `Fix: ${rule.fix}`,
    unmatched.length > 0 &&
      `Matches no indexed file: ${unmatched.map(({ key, glob }) => `${glob} (${key})`).join(', ')}`,
    doubt && `Could not tell for ${counted(blind_spots!.total, 'file')}, such as ${doubt.path} (${doubt.reason})`,
  ]);
}

function adrLines({ path, line, title, status, stated, date, decision, ...links }: AdrView): string[] {
  const said = stated && !stated.toLowerCase().startsWith(status) ? `; it says "${stated}"` : '';
  const listed = (others: AdrView['supersedes'], done: string, planned: string): string[] =>
    others.map((other) => `${other.has_effect ? done : planned} ${other.path}${other.is_partial ? ', in part' : ''}`);
  return withDetails(
    `${path}:${line} [${status === 'unknown' ? 'status unknown' : status}${said}] ${title}${date ? ` (${date})` : ''}`,
    [
      decision,
      ...listed(links.supersedes, 'Supersedes', 'If accepted, supersedes'),
      ...listed(links.superseded_by, 'Superseded by', 'Would be superseded by'),
      ...links.unresolved.map((each) => `Could not tell which ADR line ${each.line} means: ${each.text}`),
    ],
  );
}

function withDetails(first: string, details: (string | false | undefined)[]): string[] {
  return [first, ...details.filter(Boolean).map((detail) => `  ${detail}`)];
}
