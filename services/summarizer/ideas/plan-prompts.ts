import * as z from 'zod';
import type { CitedPlan, StoredIdea } from '../../../contracts/ideas.ts';
import { planLabel } from '../../../contracts/operations/ideas/ideas.ts';
import type { RecordKinds } from '../../../contracts/records.ts';
import type { Call } from '../../../graph/answers/call.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { distinct } from '../../../graph/collections.ts';
import type { FoundPlan } from '../../../graph/ideas/plans.ts';
import { joinedOrigins, markOf, originOf, senderOf } from '../../../graph/organisation/origins.ts';
import { ModelFailure } from '../models/failure.ts';
import { grounded } from '../models/grounding.ts';
import { linesWithin, type Question, roomFor } from '../models/prompt.ts';
import { bytesOf, citedIn, inTurns, numbered, type Piece, piecesWithin, requireSome } from '../reasoning/across.ts';
import { supported } from '../reasoning/claims.ts';
import { MAX_TEXT } from '../summaries/text.ts';
import type { Summarizer } from '../summarizer.ts';
import type { Entry } from './board.ts';
import { checkedIdea, type Draft, ideaFields, MOST_CITED, remarkOn } from './rounds.ts';

const MOST_IDEAS = 6;
/** Less than this says too little about a plan to be worth its room. */
const LEAST_BYTES = 300;
const SHARE_OF_RATINGS = 0.2;
const LONGEST_LINE = 2000;

const summarySchema = z.object({ summary: z.string().meta({ maxLength: MAX_TEXT }) });
const SUMMARY: Question<z.output<typeof summarySchema>> = {
  purpose: 'plan',
  instructions:
    'Summarise this plan in at most three sentences: what it sets out to do, how, and what is still open. Use only what it says, and write names exactly as it does.',
  schema: summarySchema,
};

const reviewSchema = z.object({
  ideas: z.array(z.object({ kind: z.enum(['idea', 'pattern']), ...ideaFields })).meta({ maxItems: MOST_IDEAS }),
});
const REVIEW: Question<z.output<typeof reviewSchema>> = {
  purpose: 'scout',
  instructions: [
    'Review these numbered plans together. An idea is something worth doing that follows from them, and that none of them plans yet.',
    'A pattern is a theme, a risk or a piece of work that recurs in two or more of them.',
    'Give each a short title, one to three sentences, and as evidence the numbers of the plans that it comes from.',
    'Use plain words, invent no identifiers, and put no numbers of plans in the text.',
    'Give nothing like those that are marked Dismissed or Disliked, and do not repeat those that are marked Liked.',
  ].join(' '),
  schema: reviewSchema,
};

export function summariesOfPlans(
  call: Call,
  plans: readonly FoundPlan[],
): Promise<Map<string, RecordKinds['plan_summary']>> {
  return call.store.records.getMany(
    'plan_summary',
    plans.map(({ summaryId }) => summaryId),
  );
}

export async function summarizePlan({ models }: Summarizer, call: Call, plan: FoundPlan): Promise<void> {
  const { member, repository, sent, path, hash, summaryId } = plan;
  const source = member
    ? await call.read(member, async ({ graph, tree }) =>
        tree.file(path)?.hash === hash ? (await graph.sources([path])).get(path) : undefined,
      )
    : sent!.text;
  if (source === undefined) throw new ModelFailure('rejected', `${path} has changed meanwhile.`, true);
  const room = roomFor(models.profile, SUMMARY);
  const head = linesWithin([`Plan: ${path}`, ...outlineLines(plan)], room / 3).join('\n');
  const lines = source.split('\n').map((line) => oneLine(line, LONGEST_LINE));
  const material = linesWithin([head, 'Its text, or the start of that:', ...lines.filter(Boolean)], room).join('\n');
  const { summary } = await models
    .ask({ ...SUMMARY, material, about: repository ? [repository] : [] })
    .catch((error: unknown) => {
      if (error instanceof ModelFailure && error.isOfOnePrompt && !error.isFree) return { summary: '' };
      throw error;
    });
  const text = supported(grounded(summary, material), [{ text: material }]);
  const record = { ...(text && { text }), model: models.profile.name, at: new Date().toISOString() };
  await call.store.records.update('plan_summary', summaryId, () => record);
}

export async function draftReview(
  { models }: Summarizer,
  call: Call,
  plans: readonly FoundPlan[],
  rated: readonly Entry[],
): Promise<Draft> {
  const summaries = await summariesOfPlans(call, plans);
  const whole = roomFor(models.profile, REVIEW);
  const remarks = piecesWithin(rated.map(remarkOn), whole * SHARE_OF_RATINGS);
  const room = whole - bytesOf(remarks);
  const share = Math.max(room / plans.length - bytesOf([{ text: '' }]), LEAST_BYTES);
  const all = inTurns(plans, ({ member, path }) => member ?? path.split('/', 1)[0]).map(
    (plan): Piece & { cited: CitedPlan } => {
      const { member, sent, path, hash, outline, summaryId } = plan;
      const repository = member?.repository;
      const said = summaries.get(summaryId)?.text ?? outline.opening;
      const [title, ...rest] = outlineLines(plan);
      const parts = [planLabel({ repository: repository?.name, path }), title, said, ...rest].filter(Boolean);
      return {
        text: linesWithin(parts.join(' -- ').split(' '), share).join(' '),
        origin: repository
          ? originOf(repository, [path])
          : { repositories: [], sender: senderOf(call), sentPlans: [sent!.place] },
        cited: { ...(repository && { repository: markOf(repository) }), path, hash, title: outline.title },
      };
    },
  );
  const pieces = piecesWithin(all, room);
  const material = [...numbered(pieces), ...remarks.map(({ text }) => text)].join('\n');
  const about = distinct(plans.flatMap(({ repository }) => repository ?? []));
  const reply = await models.ask({ ...REVIEW, material, about });

  const ideas = reply.ideas.flatMap(({ kind, evidence, ...said }): StoredIdea[] => {
    const shown = citedIn(evidence, pieces);
    const idea = shown.length >= (kind === 'pattern' ? 2 : 1) && checkedIdea(kind, said, shown);
    return idea ? [{ ...idea, citations: [], plans: shown.slice(0, MOST_CITED).map(({ cited }) => cited) }] : [];
  });
  requireSome(ideas, reply.ideas);
  return {
    ideas: ideas.slice(0, MOST_IDEAS),
    withheld: reply.ideas.length - ideas.length,
    unseen: plans.length - pieces.length,
    origin: joinedOrigins([...pieces, ...remarks].map(({ origin }) => origin)),
  };
}

function outlineLines({ outline: { title, headings, checklist } }: FoundPlan): string[] {
  const joined = (lines: { text: string }[]): string => lines.map(({ text }) => text).join('; ');
  return [
    `Title: ${title}`,
    ...(checklist ? [`${checklist.done} of ${checklist.total} steps done`] : []),
    ...(checklist?.next.length ? [`Open: ${joined(checklist.next)}`] : []),
    ...(headings.length > 0 ? [`Sections: ${joined(headings)}`] : []),
  ];
}
