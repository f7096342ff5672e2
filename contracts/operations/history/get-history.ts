import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import {
  answerFields,
  answerOrMiss,
  answerSchema,
  counted,
  nodeLabel,
  nodeSchema,
  rangeLabel,
  section,
  textField,
} from '../answer.ts';
import { authorLine, authorSchema, commitLine, commitSchema, gapLines, gapSchema } from './views.ts';

export const HISTORY_PARTS = ['authors', 'hot_spots', 'hidden_couplings', 'co_changes', 'blame', 'commits'] as const;

const SHOWN_RANGES = 6;

const coChangeSchema = z.object({
  type: z.literal('CO_CHANGES'),
  from: z.string(),
  to: z.string(),
  together: z.number(),
  strength: z.number(),
  /** No import joins the two. It is absent when the imports of either cannot be read. */
  hidden_coupling: z.boolean().optional(),
});

const blameSchema = z.object({
  /** `untraced` lines come from a merge, or from a commit outside the known history. */
  origin: z.enum(['commit', 'uncommitted', 'untraced']),
  commit: commitSchema.optional(),
  /** The file that the lines were written in, if it had another name. */
  path: z.string().optional(),
  lines: z.number(),
  ranges: z.array(z.object({ start: z.number(), end: z.number() })),
});

const hotSpotSchema = z.object({
  path: z.string(),
  changes: z.number(),
  authors: z.number(),
  last: z.string(),
  heat: z.number(),
});

const foundSchema = answerSchema.extend({
  target: nodeSchema.optional(),
  /** Absent when no commit is known. `changes` are the commits that count as work. */
  churn: z
    .object({
      commits: z.number(),
      changes: z.number(),
      first: z.string(),
      last: z.string(),
      former_paths: z.array(z.string()),
    })
    .optional(),
  /** The list that `page` is about. Of the others, the first page shows the first few. */
  paged: z.enum(HISTORY_PARTS),
  totals: z.partialRecord(z.enum(HISTORY_PARTS), z.number()),
  authors: z.array(authorSchema),
  hot_spots: z.array(hotSpotSchema),
  hidden_couplings: z.array(coChangeSchema),
  co_changes: z.array(coChangeSchema),
  blame: z.array(blameSchema),
  commits: z.array(commitSchema),
  gaps: z.array(gapSchema),
});

export type HistoryPart = (typeof HISTORY_PARTS)[number];
export type CoChangeView = z.output<typeof coChangeSchema>;
export type BlameView = z.output<typeof blameSchema>;
export type HotSpot = z.output<typeof hotSpotSchema>;

export const getHistory = defineOperation({
  name: 'get_history',
  description:
    'The commits, messages and blame behind a file, folder or symbol, and the files that change with it. Without a target: hot spots, and files that change together although no import joins them.',
  input: z.strictObject({
    target: textField('File, folder or symbol').optional(),
    only: z.enum(HISTORY_PARTS).optional().describe('One list alone, in full'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'knowledge',
  service: 'query',
  cli: { command: 'history', positionals: ['target'] },
  ...answerOrMiss(foundSchema, (answer) => {
    const { target, churn, gaps, totals, paged } = answer;
    const part = (name: HistoryPart, title: string, lines: string[]): string[] => {
      if (totals[name] === 0 && churn) return [`\n${title}: none found.`];
      const isCut = name !== paged && lines.length < totals[name]!;
      return section(
        isCut ? `${title} (${lines.length} of ${totals[name]}; for all, set only to ${name})` : title,
        lines,
      );
    };
    return [
      target && nodeLabel(target),
      churn
        ? `${counted(churn.commits, 'commit')} from ${churn.first} to ${churn.last}` +
          (churn.changes < churn.commits
            ? `; ${churn.changes} without bots, moves, and sweeping or ignored commits.`
            : '.')
        : gaps.length === 0 && 'No commit of this repository has touched it.',
      churn?.former_paths.length ? `Formerly ${churn.former_paths.join(', ')}` : undefined,
      ...gapLines(gaps),
      ...part('authors', 'Authors, by recent work', answer.authors.map(authorLine)),
      ...part('hot_spots', 'Hot spots, by recent changes', answer.hot_spots.map(hotSpotLine)),
      ...part('hidden_couplings', 'Hidden couplings (no import joins them)', answer.hidden_couplings.map(pairLine)),
      ...part(
        'co_changes',
        'Files that change together',
        answer.co_changes.map((pair) => pairLine(pair) + verdictOn(pair)),
      ),
      ...part('blame', 'Blame', answer.blame.map(blameLine)),
      ...part('commits', 'Commits', answer.commits.map(commitLine)),
    ];
  }),
});

function hotSpotLine({ path, changes, authors, last, heat }: HotSpot): string {
  return `${path} heat ${heat}, ${counted(changes, 'change')} by ${counted(authors, 'author')}, last ${last}`;
}

function pairLine({ from, to, together, strength }: CoChangeView): string {
  return `${from} + ${to}: ${together} commits, ${Math.round(strength * 100)}% of their changes`;
}

function verdictOn({ hidden_coupling }: CoChangeView): string {
  return hidden_coupling === undefined
    ? ', imports not read'
    : hidden_coupling
      ? ', HIDDEN COUPLING: no import joins them'
      : '';
}

function blameLine({ origin, commit, path, lines, ranges }: BlameView): string {
  const places = ranges.slice(0, SHOWN_RANGES).map(rangeLabel).join(', ') + (ranges.length > SHOWN_RANGES ? ', …' : '');
  const whence = commit
    ? commitLine(commit)
    : origin === 'uncommitted'
      ? 'not committed yet'
      : 'from a merge, or from before the known history';
  return `${counted(lines, 'line')} (${places}) ${whence}${path ? ` (written in ${path})` : ''}`;
}
