import type * as z from 'zod';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Ideas, listIdeas, rateIdea } from '../../../contracts/operations/ideas/ideas.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { InputOf } from '../../../graph/answers/context.ts';
import { Pager } from '../../../graph/answers/pager.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import type { Organisation } from '../../../graph/organisation/members.ts';
import { chosenOrganisation } from '../../../graph/organisation/selection.ts';
import { answerAcross } from '../../../graph/organisation/span.ts';
import type { Summarizer } from '../summarizer.ts';
import { Board, type Entry, isAbout, viewsOf } from './board.ts';
import { actorOf, goalsFor, goalView } from './goals.ts';

const SOURCES = ['brainstorm', 'scout'] as const;
const STATUSES = { like: 'liked', dislike: 'disliked', dismiss: 'dismissed', undo: 'open' } as const;
const BYTES_EACH = 150;

export async function answerListIdeas(
  { models }: Summarizer,
  call: Call,
  { source, turned_down, ...chosen }: InputOf<typeof listIdeas>,
): Promise<Ideas> {
  const organisation = await chosenOrganisation(call, chosen);
  const boards = await Promise.all((source ? [source] : SOURCES).map((each) => Board.of(call, each)));
  const isAll = !chosen.repos?.length && chosen.project === undefined;
  const includes = (entry: Entry): boolean => isAll || isAbout(entry, organisation.members);
  const turnedDown = boards.flatMap((board) => board.turnedDown.filter(includes));
  const refusal = await models.refusalFor([]);
  return pageOfIdeas(
    call,
    organisation,
    turned_down ? turnedDown : boards.flatMap((board) => board.standing(includes)),
    {
      turned_down: turnedDown.length,
      notes: [],
      ...(refusal && { model: { state: 'not_asked', reason: `New ideas need a model. ${refusal}` } }),
    },
  );
}

export async function answerRateIdea(
  _summarizer: Summarizer,
  call: Call,
  { id, rating, reason }: InputOf<typeof rateIdea>,
): Promise<z.output<typeof rateIdea.output>> {
  const boards = await Promise.all(SOURCES.map((source) => Board.of(call, source)));
  const entries = boards
    .flatMap((board) => board.entries)
    .filter(({ idea }) => idea.id.toLowerCase() === id.toLowerCase());
  // A model may give the very same idea twice, and one of them holds the rating.
  const rated = entries.filter(({ idea }) => idea.rating);
  const targets = rated.length > 0 ? rated : entries.slice(0, 1);
  if (!targets[0]) throw new CodeatlasError('not_found', `No idea has the id ${JSON.stringify(oneLine(id))}.`);
  const status = STATUSES[rating];
  const why = reason && status !== 'open' && { reason: oneLine(reason, reason.length) };
  const given = { status, ...why, by: actorOf(call), at: new Date().toISOString() };
  for (const { idea, round } of targets) {
    await call.store.records.update('idea_round', round.id, (stored = round) => {
      const place = stored.ideas.findIndex((each) => each.id === idea.id);
      return { ...stored, ideas: stored.ideas.with(place, { ...stored.ideas[place]!, rating: given }) };
    });
  }
  return { id: targets[0].idea.id, title: targets[0].idea.title, status };
}

export async function pageOfIdeas(
  call: Call,
  organisation: Organisation,
  entries: readonly Entry[],
  rest: Pick<Ideas, 'turned_down' | 'notes' | 'model'>,
): Promise<Ideas> {
  const { members } = organisation;
  const goals = (await goalsFor(call, members)).map(goalView);
  const window = await viewsOf(call, members, new Pager(call.input).window(entries, BYTES_EACH));
  return answerAcross(call, organisation, entries.length, window, (ideas) => ({
    body: { goals, ideas, ...rest },
    cited: ideas.flatMap(({ nodes, plans }) => [...nodes, ...plans].flatMap(({ repository }) => repository ?? [])),
  }));
}
