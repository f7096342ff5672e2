import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { answerFields, counted, nodeSchema, section, shortName } from '../answer.ts';
import { organisationId, projectField, renderSpanAnswer, spanAnswerSchema } from '../organisation/span.ts';
import {
  authorLine,
  authorSchema,
  commitLine,
  commitSchema,
  gapLines,
  gapSchema,
  ruleLine,
  ruleSchema,
} from './views.ts';

const MAX_TRACE_CHARACTERS = 200_000;

const locationSchema = z.object({
  repo: z.string(),
  /** The function, or else the file. */
  node: nodeSchema,
  /** In today's source, where it can be told. */
  line: z.number().optional(),
});

const frameSchema = z.object({
  /** Its exception, as a place in `failures`. */
  failure: z.number(),
  file: z.string(),
  line: z.number(),
  function: z.string().optional(),
  kind: z.enum(['own', 'dependency', 'runtime']),
  /** How many indexed files fit it equally well. */
  fits: z.number(),
  location: locationSchema.optional(),
});

const candidateSchema = locationSchema.extend({
  reasons: z.array(z.string()),
  owners: z.array(z.string()),
  rules: z.array(ruleSchema),
  /** Why no CODEOWNERS file was read. */
  owners_note: z.string().optional(),
});

const answerSchema = spanAnswerSchema.extend({
  /** Only `routed` blames a place. With `ambiguous` several fit, and with `uncertain` too little speaks for any. */
  verdict: z.enum(['routed', 'ambiguous', 'uncertain', 'no_match']),
  language: z.string(),
  /** The likeliest root first. Only those that the page's frames belong to have a message. */
  failures: z.array(
    z.object({ role: z.enum(['raised', 'cause', 'member', 'handled']), message: z.string().optional() }),
  ),
  /** The frame that the verdict is about, and why it is this one. */
  blamed: frameSchema.extend({ message: z.string(), why: z.string() }).optional(),
  /** The first few of `blamed.fits`. */
  candidates: z.array(candidateSchema),
  /** For a routed incident: of the function, or else of the file. */
  authors: z.array(authorSchema),
  commits: z.array(commitSchema),
  /** Commits to the rest of the file that are later than the function's last. */
  later_commits: z.array(commitSchema),
  gaps: z.array(gapSchema),
  /** Innermost first, without the runtime's own, and each place once for each exception. */
  frames: z.array(frameSchema),
});

export type IncidentAnswer = z.output<typeof answerSchema>;
export type FrameView = z.output<typeof frameSchema>;

const ROLES = { raised: 'Raised', cause: 'Cause', member: 'In a group', handled: 'Handled' };

export const routeIncident = defineOperation({
  name: 'route_incident',
  description:
    'From a pasted stack trace: the repository, function, owner and recent commits. Says which frame it blames and why.',
  input: z.strictObject({
    trace: z.string().min(1).max(MAX_TRACE_CHARACTERS).describe('The stack trace, as it was logged'),
    project: projectField,
    ...answerFields,
    repo: answerFields.repo.describe('Only this repository'),
  }),
  output: answerSchema,
  scope: 'read',
  toolset: 'org',
  service: 'query',
  cli: { command: 'incident', positionals: ['trace'] },
  missed: ({ verdict }) => verdict !== 'routed',
  render: (answer) =>
    renderSpanAnswer(answer, [
      ...verdictLines(answer),
      ...section('Recent authors', answer.authors.map(authorLine)),
      ...section('Recent commits', answer.commits.map(commitLine)),
      ...section('Later commits elsewhere in the file', answer.later_commits.map(commitLine)),
      ...gapLines(answer.gaps),
      ...answer.frames.flatMap((frame, place) => {
        const { role, message } = answer.failures[frame.failure]!;
        const isFirst = answer.frames[place - 1]?.failure !== frame.failure;
        return [
          isFirst && `\n${ROLES[role]}: ${message || '(no message)'}`,
          `  ${frameLabel(frame)} -> ${fateOf(frame)}`,
        ];
      }),
    ]),
});

function verdictLines({ verdict, language, blamed, candidates }: IncidentAnswer): (string | undefined)[] {
  if (!blamed)
    return [`\nNo frame of this ${language} trace fits an indexed repository. Index the one that it comes from.`];
  const shown = candidates.length < blamed.fits ? ` The first ${candidates.length} follow.` : '';
  const headline = {
    routed: `Routed to ${candidates[0]?.repo}.`,
    ambiguous: `Ambiguous: ${counted(blamed.fits, 'place')} fit. Repeat with repo, or with more of the trace.${shown}`,
    uncertain: `Could not tell: only a name fits, which may be a coincidence.${shown}`,
  }[verdict as Exclude<typeof verdict, 'no_match'>];
  return [
    `\n${headline}`,
    blamed.message ? `Error: ${blamed.message}`.replace(/^Error: (?=\S*Error\b)/, '') : undefined,
    `Frame: ${frameLabel(blamed)}`,
    `Why this frame: ${blamed.why}`,
    ...candidates.flatMap((candidate) => [
      `\n${locationLabel(candidate)}`,
      `  Evidence: ${candidate.reasons.join('; ')}.`,
      `  Owner: ${candidate.owners_note ?? (candidate.owners.join(' ') || (candidate.rules.length > 0 ? 'nobody' : 'no CODEOWNERS rule matches'))}`,
      ...candidate.rules.map((rule) => `  ${ruleLine(rule)}`),
    ]),
  ];
}

function frameLabel({ file, line, function: name }: FrameView): string {
  return `${file}:${line}${name ? ` ${name}` : ''}`;
}

function fateOf({ location, fits, kind }: FrameView): string {
  if (location) return locationLabel(location);
  if (fits > 0) return counted(fits, 'candidate');
  return kind === 'dependency' ? 'an outside package' : 'not in any indexed repository';
}

function locationLabel({ repo, node, line }: z.output<typeof locationSchema>): string {
  const place = `${organisationId(repo, node.path)}:${line ?? `${node.start}-${node.end}`}`;
  return node.type === 'File' ? place : `${place} ${node.type} ${shortName(node.id)}`;
}
