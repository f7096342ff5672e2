import * as z from 'zod';
import { LONGEST_PATH } from '../limits.ts';
import { NODE_TYPES, qualifiedNameOfId } from '../graph.ts';
import { activeAnnotationLines, activeAnnotationsSchema } from './intent/active-annotations.ts';

export const DEFAULT_BUDGET = 6000;
export const MAX_BUDGET = 1_000_000;

export const repoField = z.string().min(1).max(LONGEST_PATH).optional().describe('Repository name or folder');

/** The fields that every paged answer takes. They repeat in each tool's schema, so their words are few. */
export const answerFields = {
  repo: repoField,
  budget: z.int().min(1000).max(MAX_BUDGET).optional().describe(`Most bytes, default ${DEFAULT_BUDGET}`),
  offset: z.int().min(0).max(1e9).optional().describe('Entries to skip'),
};

export function textField(description: string): z.ZodString {
  return z.string().trim().min(1).max(2000).describe(description);
}

export const headerSchema = z.object({
  name: z.string(),
  revision: z.string().optional(),
  branch: z.string().optional(),
  fresh: z.boolean(),
  stale_reason: z.string().optional(),
  /** The caller sees names and places alone, so nothing was found by its text. */
  level: z.literal('metadata').optional(),
  /** Why the answer has nothing from records, such as notes and summaries. */
  without_records: z.string().optional(),
});

/** All the lists of an answer are paged as one sequence. */
export const pageSchema = z.object({
  total: z.number(),
  offset: z.number(),
  count: z.number(),
  next_offset: z.number().optional(),
});

export const answerSchema = z.object({
  repository: headerSchema,
  page: pageSchema,
  active_annotations: activeAnnotationsSchema.optional(),
});

export const nodeSchema = z.object({
  id: z.string(),
  type: z.enum(NODE_TYPES),
  name: z.string(),
  path: z.string(),
  start: z.number(),
  end: z.number(),
  signature: z.string().optional(),
  summary: z.string().optional(),
});

/** Files that the graph cannot vouch for, and that bear on an answer. Only the first few are named. */
export const blindSpotsSchema = z.object({
  total: z.number(),
  files: z.array(z.object({ path: z.string(), reason: z.string() })),
});

export const missSchema = answerSchema.extend({
  miss: z.object({
    target: z.string(),
    reason: z.enum(['ambiguous', 'unknown', 'unsuitable']),
    /** Why the target does not suit the question, or what else to try. */
    advice: z.string().optional(),
    candidates: z.array(nodeSchema.extend({ type: z.enum([...NODE_TYPES, 'System', 'Component', 'Feature']) })),
    blind_spots: blindSpotsSchema.optional(),
  }),
});

export type Header = z.output<typeof headerSchema>;
export type Page = z.output<typeof pageSchema>;
export type Answer = z.output<typeof answerSchema>;
export type NodeView = z.output<typeof nodeSchema>;
export type BlindSpots = z.output<typeof blindSpotsSchema>;
export type MissAnswer = z.output<typeof missSchema>;
export type Miss = MissAnswer['miss'];

type Line = string | false | undefined;

/** The output, rendering and `missed` of an operation whose target may be unknown or ambiguous. */
export function answerOrMiss<Found extends z.ZodType<Answer>>(
  found: Found,
  body: (answer: z.output<Found>) => Line[],
): {
  output: z.ZodUnion<readonly [Found, typeof missSchema]>;
  render(output: z.output<Found> | MissAnswer): string;
  missed(output: z.output<Found> | MissAnswer): boolean;
} {
  return {
    output: z.union([found, missSchema]),
    render: (output) => renderAnswer(output, isMiss(output) ? missLines(output) : body(output)),
    missed: isMiss,
  };
}

export function renderAnswer({ repository, page, active_annotations }: Answer, body: Line[]): string {
  return renderLines([headerLine(repository), ...body, ...activeAnnotationLines(active_annotations), pageLine(page)]);
}

export function renderLines(lines: Line[]): string {
  // Text from a repository must not be able to steer a terminal.
  return lines
    .filter((line) => typeof line === 'string')
    .join('\n')
    .replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

export function revisionLabel({ revision, branch }: Pick<Header, 'revision' | 'branch'>): string {
  return (revision ? `@ ${revision.slice(0, 10)}` : '(no commit)') + (branch ? ` on ${branch}` : '');
}

export function pageLine({ total, offset, count, next_offset }: Page): Line {
  if (count === total) return undefined;
  if (count === 0) return `Nothing at offset ${offset}: the total is ${total}.`;
  const rest = next_offset === undefined ? '' : ` For more, repeat with offset ${next_offset}.`;
  return `\nShown ${offset + 1}-${offset + count} of ${total}.${rest}`;
}

/** A heading and its lines, or nothing when this page has none of them. */
export function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : [`\n${title}:`, ...lines];
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** `Class.method` for a symbol; other ids are short enough as they are. */
export function shortName(id: string): string {
  return qualifiedNameOfId(id) ?? id;
}

/** `path:start-end Type Class.method`. The id is the path and the last part, joined by `::`. */
export function nodeLabel(node: NodeView): string {
  if (node.type === 'Package') return `${node.name} Package`;
  if (node.type === 'Directory') return `${node.path}/`;
  return `${node.path}:${rangeLabel(node)} ${node.type}${node.type === 'File' ? '' : ` ${shortName(node.id)}`}`;
}

export function rangeLabel({ start, end }: { start: number; end: number }): string {
  return start === end ? `${start}` : `${start}-${end}`;
}

export function blindSpotLines(spots: BlindSpots | undefined): string[] {
  if (!spots) return [];
  const more = spots.total - spots.files.length;
  return section(`Could not tell for ${counted(spots.total, 'file')}`, [
    ...spots.files.map(({ path, reason }) => `${path} (${reason})`),
    ...(more > 0 ? [`and ${more} more; see get_status`] : []),
  ]);
}

export function missVerdict({ target, reason, advice }: Omit<Miss, 'candidates'>, candidateCount: number): string {
  const quoted = JSON.stringify(target);
  const verdict = {
    ambiguous: `${quoted} is ambiguous: ${candidateCount} match. Repeat with one of these ids.`,
    unknown: `Nothing in the index is named ${quoted}.`,
    unsuitable: `Cannot answer for ${quoted}:`,
  }[reason];
  return advice ? `${verdict} ${advice}` : verdict;
}

export function headerLine(header: Header): string {
  const level = header.level ? ', names and places only' : '';
  const lack = header.without_records ? `\nWITHOUT NOTES, DECISIONS AND OTHER RECORDS: ${header.without_records}` : '';
  return `${header.name} ${revisionLabel(header)}${level}, ${header.fresh ? 'fresh' : `NOT FRESH: ${header.stale_reason}`}${lack}`;
}

function isMiss(output: Answer): output is MissAnswer {
  return 'miss' in output;
}

function missLines({ miss, page }: MissAnswer): Line[] {
  const candidates = miss.candidates.map(
    (node) => `${node.id} (${node.type}${node.type !== 'File' && node.start > 0 ? `, line ${node.start}` : ''})`,
  );
  return [
    missVerdict(miss, page.total),
    ...(miss.reason === 'ambiguous' ? candidates : section('Near matches', candidates)),
    ...blindSpotLines(miss.blind_spots),
  ];
}
