import * as z from 'zod';
import { EXPORT_USES } from '../../exports.ts';
import { NODE_TYPES } from '../../graph.ts';
import { defineOperation } from '../../operation.ts';
import {
  answerFields,
  blindSpotLines,
  blindSpotsSchema,
  counted,
  missVerdict,
  section,
  shortName,
  textField,
} from '../answer.ts';
import { owningTeamsLines, owningTeamsSchema } from '../owning-teams.ts';
import { evidenceSchema, viaLabel, viaSchema } from '../uses.ts';
import { organisationId, projectField, renderSpanAnswer, spanAnswerSchema } from './span.ts';

const CONSUMER_KINDS = [...EXPORT_USES, 'request', 'subscription', 'query', 'setting'] as const;
const LISTED_REPOSITORIES = 12;

/** A symbol, a package, or an endpoint, topic, table or config key. It has no place when nothing indexed provides it. */
export const subjectSchema = z.object({
  /** What to give as a `target` to mean it. */
  target: z.string(),
  type: z.enum(NODE_TYPES),
  name: z.string(),
  repository: z.string().optional(),
  path: z.string().optional(),
  line: z.number().optional(),
});

const consumerSchema = z.object({
  repository: z.string(),
  /** The symbol or file that holds the use. */
  from: z.string(),
  path: z.string(),
  line: z.number(),
  kind: z.enum(CONSUMER_KINDS),
  evidence: evidenceSchema,
  /** What speaks for the match, or against it. */
  reason: z.string().optional(),
  /** The other end: the very thing that this line uses. */
  uses: subjectSchema,
  via: viaSchema.optional(),
  /** The repositories whose packages pass it on. */
  through: z.array(z.string()).optional(),
  code: z.string().optional(),
});

const foundSchema = spanAnswerSchema.extend({
  /** One for each place that provides the target. Only the first few are listed. */
  subjects: z.array(subjectSchema),
  /** Of all pages. The repositories with the most uses come first, and heuristic uses do not count for them. */
  totals: z.object({
    subjects: z.number(),
    uses: z.number(),
    heuristic: z.number(),
    repositories: z.array(z.object({ name: z.string(), uses: z.number() })),
  }),
  /** Of the resolved uses. */
  owners: owningTeamsSchema,
  /** Whether something was out of sight that could hold a further use. */
  is_incomplete: z.boolean(),
  notes: z.array(z.string()),
  consumers: z.array(consumerSchema),
  heuristic: z.array(consumerSchema),
  /** Its paths are `repo//path`. */
  blind_spots: blindSpotsSchema.optional(),
});

export const consumersMissSchema = spanAnswerSchema.extend({
  miss: z.object({
    target: z.string(),
    reason: z.enum(['ambiguous', 'unknown']),
    advice: z.string().optional(),
    candidates: z.array(subjectSchema),
  }),
});

export type Subject = z.output<typeof subjectSchema>;
export type Consumer = z.output<typeof consumerSchema>;
export type ConsumersAnswer = z.output<typeof foundSchema>;
export type ConsumersMiss = z.output<typeof consumersMissSchema>;

export const findConsumers = defineOperation({
  name: 'find_consumers',
  description: 'Who uses a symbol, package, endpoint, topic or table in any repo.',
  input: z.strictObject({
    target: textField('name, id, GET /path'),
    project: projectField.describe('A project'),
    ...answerFields,
    repo: answerFields.repo.describe('Its provider'),
  }),
  output: z.union([foundSchema, consumersMissSchema]),
  scope: 'read',
  toolset: 'core',
  service: 'query',
  cli: { command: 'consumers', positionals: ['target'] },
  render: (answer) => renderSpanAnswer(answer, 'miss' in answer ? missLines(answer) : foundLines(answer)),
  missed: (answer) => 'miss' in answer,
});

function foundLines(answer: ConsumersAnswer): string[] {
  const { subjects, totals, notes, consumers, heuristic, blind_spots } = answer;
  const line = (consumer: Consumer): string => consumerLine(consumer, totals.subjects === 1 ? subjects[0] : undefined);
  return [
    ...subjects.map(subjectLabel),
    ...(totals.subjects > subjects.length ? [`and ${totals.subjects - subjects.length} more places`] : []),
    verdictOf(answer),
    ...owningTeamsLines(answer.owners),
    ...notes,
    ...section('Consumers', consumers.map(line)),
    ...section('Heuristic (it may mean something else)', heuristic.map(line)),
    ...blindSpotLines(blind_spots),
  ];
}

function verdictOf({ totals: { uses, heuristic, repositories }, is_incomplete }: ConsumersAnswer): string {
  const rest = heuristic > 0 ? `; ${heuristic} heuristic` : '';
  if (uses === 0) return is_incomplete ? `No resolved consumers${rest}. Could not tell for sure.` : 'No consumers.';
  const more = repositories.length - LISTED_REPOSITORIES;
  const names = repositories.slice(0, LISTED_REPOSITORIES).map(({ name, uses }) => `${name} ${uses}`);
  const where = counted(repositories.length, 'repository', 'repositories');
  return `${counted(uses, 'use')} in ${where} (${names.join(', ')}${more > 0 ? ` and ${more} more` : ''})${rest}`;
}

function consumerLine(consumer: Consumer, subject: Subject | undefined): string {
  const { repository, from, path, line, kind, evidence, reason, uses, via, through, code } = consumer;
  const marks = [
    kind,
    evidence !== 'heuristic' && evidence,
    via && viaLabel(via),
    through && `through ${through.join(', ')}`,
  ];
  const isSubject = uses.target === subject?.target && uses.path === subject.path && uses.line === subject.line;
  return [
    organisationId(repository, `${path}:${line}`),
    from !== path && shortName(from),
    `[${marks.filter(Boolean).join(', ')}${reason ? `: ${reason}` : ''}]`,
    !isSubject && `-> ${uses.name}${uses.path ? ` (${placeOf(uses)})` : ''}`,
    code && `| ${code}`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function missLines({ miss, page }: ConsumersMiss): string[] {
  const candidates = miss.candidates.map((each) => {
    const place = each.target.includes('//') ? each.line && `line ${each.line}` : placeOf(each);
    return `${each.target} (${[each.type, place].filter(Boolean).join(', ')})`;
  });
  return [
    missVerdict(miss, page.total),
    ...(miss.reason === 'ambiguous' ? candidates : section('Near matches', candidates)),
  ];
}

export function subjectLabel(subject: Subject): string {
  const { type, name } = subject;
  const place = placeOf(subject);
  if (type === 'File' || type === 'Directory') return `${place} ${type}`;
  return place ? `${place} ${type} ${name}` : `${type} ${name}, which no indexed repository provides`;
}

function placeOf({ repository, path, line }: Subject): string | undefined {
  return repository && path && organisationId(repository, line ? `${path}:${line}` : path);
}
