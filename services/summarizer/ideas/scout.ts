import pLimit from 'p-limit';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { IdeaRound } from '../../../contracts/ideas.ts';
import { counted } from '../../../contracts/operations/answer.ts';
import { planLabel } from '../../../contracts/operations/ideas/ideas.ts';
import { type Plan, type Scouted, scoutPlans } from '../../../contracts/operations/ideas/plans.ts';
import type { ModelUse } from '../../../contracts/operations/reasoning/shapes.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { InputOf } from '../../../graph/answers/context.ts';
import { Pager } from '../../../graph/answers/pager.ts';
import { listNote } from '../../../graph/answers/views.ts';
import { distinct } from '../../../graph/collections.ts';
import { folderId, type FoundPlan, indexedPlans, sentFolders, sentPlans } from '../../../graph/ideas/plans.ts';
import { isExcluded } from '../../../graph/jobs/host.ts';
import { digestOf, scopeOf } from '../../../graph/organisation/origins.ts';
import { chosenOrganisation } from '../../../graph/organisation/selection.ts';
import { spanOf } from '../../../graph/organisation/span.ts';
import { ModelFailure } from '../models/failure.ts';
import { refusalToReader } from '../reasoning/across.ts';
import { Consultation } from '../reasoning/consultation.ts';
import type { Summarizer } from '../summarizer.ts';
import { Board, type Entry, viewsOf } from './board.ts';
import { draftReview, summariesOfPlans, summarizePlan } from './plan-prompts.ts';
import { addRound, roundNotes, sendable } from './rounds.ts';

/** A command must not spend much of the day's share unasked. */
const MOST_SUMMARIES = 50;

interface Scouting {
  summarizer: Summarizer;
  call: Call;
  consultation: Consultation;
  /** Those that may go to a model. */
  plans: FoundPlan[];
  heading: Pick<IdeaRound, 'source' | 'scope' | 'digest'>;
}

export async function answerScout(
  summarizer: Summarizer,
  call: Call,
  { folder: name, ask, redo, budget, offset, ...chosen }: InputOf<typeof scoutPlans>,
): Promise<Scouted> {
  if (name !== undefined && (chosen.repos?.length || chosen.project)) {
    throw new CodeatlasError('invalid_input', 'Give a folder or repositories, not both.');
  }
  const consultation = new Consultation(summarizer, call);
  const organisation = name === undefined ? await chosenOrganisation(call, chosen) : undefined;
  const sent = name === undefined ? undefined : await sentPlans(call, name);
  const { plans: all, notes } = sent ?? (await indexedPlans(call, organisation!.members));
  const members = distinct(all.flatMap(({ member }) => member ?? []));

  if (organisation?.members.length === 0) notes.push('Nothing is indexed yet. `codeatlas scout DIR` needs no index.');

  const noProvider = await summarizer.models.refusalFor([]);
  const plans = noProvider ? all : await withConsent(summarizer, consultation, all);
  const scope = name === undefined ? scopeOf(call, members) : folderId(call, name);
  const digest = digestOf(plans.map(({ path, hash }) => [path, hash]));
  const keptOut = all.filter((plan) => !plans.includes(plan));
  const scouting: Scouting = { summarizer, call, consultation, plans, heading: { source: 'scout', scope, digest } };
  notes.push(...listNote('Kept from the model by an opt-out', keptOut.map(labelOf)));

  const onlyReads = refusalToReader(call);
  let model: ModelUse | undefined;
  if (all.length > 0 && (noProvider || plans.length === 0)) {
    const reason = `Ideas and patterns need a model. ${noProvider ?? 'All of these plans are kept from models.'}`;
    model = { state: 'not_asked', reason };
  } else if (plans.length > 0 && onlyReads) {
    model = { state: 'not_asked', reason: onlyReads };
  } else if (plans.length > 0 && ask && !offset) {
    model = await consult(scouting, redo);
  }

  const [board, summaries, folders] = await Promise.all([
    Board.of(call, 'scout'),
    summariesOfPlans(call, all),
    sentFolders(call),
  ]);
  const last = board.rounds.find((round) => round.scope === scope && !round.isUnscreened);
  const entries = board.standing(({ round }) => round.scope === scope);
  notes.push(...summaryNotes(plans, summaries));
  if (last) notes.push(...roundNotes(last, entries));
  const items = [
    ...(await viewsOf(call, members, entries)),
    ...all.map(({ member, path, outline, summaryId }): Plan => {
      const summary = summaries.get(summaryId);
      return {
        ...(member && { repository: member.repository.name }),
        path,
        ...outline,
        ...(summary?.text && { summary: { source: 'model', model: summary.model, text: summary.text } }),
      };
    }),
  ];
  const pager = new Pager({ budget, offset });
  const build = (shown: typeof items, page: Scouted['page']): Scouted => {
    const listed = shown.filter((item) => 'path' in item);
    const cited = listed.map(({ repository }) => repository!);
    return {
      ...(sent
        ? { folder: { name: sent.folder.name, sent_at: sent.folder.at } }
        : { span: spanOf(organisation!, cited) }),
      folders,
      total_plans: all.length,
      plans: listed,
      ideas: shown.filter((item) => 'id' in item),
      ...(last && { review: { at: last.at, is_stale: last.digest !== digest } }),
      turned_down: board.turnedDown.length,
      notes,
      ...(model && { model }),
      page,
    };
  };
  return pager.fit(items.length, pager.window(items), build, scoutPlans.render);
}

async function withConsent(
  { settings }: Summarizer,
  consultation: Consultation,
  plans: readonly FoundPlan[],
): Promise<FoundPlan[]> {
  const repositories = distinct(plans.flatMap(({ repository }) => repository ?? []));
  const refusals = await Promise.all(repositories.map((repository) => consultation.refusalFor(repository)));
  return plans.filter(
    ({ repository, sent }) =>
      !(repository && refusals[repositories.indexOf(repository)]) &&
      !sent?.optsOut &&
      !sent?.checkouts.some((name) => isExcluded(settings.modelExcludedRepos, { name })),
  );
}

/** It is all one attempt, so a call that is repeated while the model works pays for nothing more. */
async function consult(scouting: Scouting, redo: boolean | undefined): Promise<ModelUse | undefined> {
  const { call, consultation, plans, heading } = scouting;
  const [known, board] = await Promise.all([summariesOfPlans(call, plans), Board.of(call, 'scout')]);
  const due = plans
    .filter(({ summaryId, outline }) => !isBare(outline) && !(redo ? known.get(summaryId)?.text : known.has(summaryId)))
    .slice(0, MOST_SUMMARIES);
  const last = board.rounds.find(({ scope }) => scope === heading.scope);
  const isReviewed = last?.digest === heading.digest && !last.isUnscreened && !redo;
  if (isReviewed && due.length === 0) return undefined;
  return consultation.attempt([heading, Boolean(redo)], async () => {
    await summarize(scouting, due);
    if (!isReviewed) await review(scouting, board);
  });
}

/** A bad reply about one plan is no failure, since its outline stands in. After an outage nothing more is sent. */
async function summarize({ summarizer, call }: Scouting, due: readonly FoundPlan[]): Promise<void> {
  const failures: unknown[] = [];
  await pLimit(summarizer.settings.modelConcurrency).map(due, async (plan) => {
    if (!failures.every((error) => error instanceof ModelFailure && error.isOfOnePrompt)) return;
    await summarizePlan(summarizer, call, plan).catch((error: unknown) => failures.push(error));
  });
  if (failures.length > 0) throw failures.at(-1);
}

function summaryNotes(plans: readonly FoundPlan[], known: Awaited<ReturnType<typeof summariesOfPlans>>): string[] {
  const spoiled = plans.filter(({ summaryId }) => known.has(summaryId) && !known.get(summaryId)!.text);
  const { length } = plans.filter(({ summaryId, outline }) => !known.has(summaryId) && !isBare(outline));
  const isCut = length > 0 && known.size >= MOST_SUMMARIES;
  return [
    ...listNote('The model gave no usable summary of', spoiled.map(labelOf)),
    ...(isCut ? [`One call summarises ${MOST_SUMMARIES} plans. Ask again for ${counted(length, 'more plan')}.`] : []),
  ];
}

async function review({ summarizer, call, plans, heading }: Scouting, board: Board): Promise<void> {
  // Whether a sent plan opts out is known only for those at hand. An idea may repeat any plan of its prompt, cited or not.
  const allowed = new Set(plans.map(({ sent }) => sent?.place));
  const isAtHand = ({ round: { origin } }: Entry): boolean =>
    origin.sentPlans?.every((place) => allowed.has(place)) ?? origin.sender === undefined;
  const mayGo = (entries: Entry[]): Promise<Entry[]> =>
    sendable(summarizer, call, entries.filter(isAtHand), ({ round }) => round.origin);
  const turnedDown = await mayGo(board.turnedDown);
  const rated = await mayGo(
    board.entries.filter(
      ({ idea, round }) => round.scope === heading.scope && idea.rating && idea.rating.status !== 'open',
    ),
  );
  const about = distinct(plans.flatMap(({ repository }) => repository ?? []));
  await addRound({ summarizer, call, board, heading, about, turnedDown }, () =>
    draftReview(summarizer, call, plans, rated),
  );
}

function isBare({ opening, headings, checklist }: FoundPlan['outline']): boolean {
  return !opening && !checklist && headings.length === 0;
}

function labelOf({ member, path }: FoundPlan): string {
  return planLabel({ repository: member?.repository.name, path });
}
