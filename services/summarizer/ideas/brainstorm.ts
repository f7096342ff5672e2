import * as z from 'zod';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Goal, StoredIdea } from '../../../contracts/ideas.ts';
import type { brainstorm, Ideas } from '../../../contracts/operations/ideas/ideas.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { InputOf } from '../../../graph/answers/context.ts';
import { listNote, oneLine } from '../../../graph/answers/views.ts';
import { digestOf, joinedOrigins, scopeOf } from '../../../graph/organisation/origins.ts';
import { chosenOrganisation } from '../../../graph/organisation/selection.ts';
import { type Question, roomFor } from '../models/prompt.ts';
import {
  bytesOf,
  citedIn,
  consentAmong,
  inTurns,
  type Landmark,
  landmarksOf,
  MOST_SHOWN_REPOSITORIES,
  numbered,
  type Piece,
  piecesWithin,
  repositoriesOf,
  requireSome,
} from '../reasoning/across.ts';
import { Consultation } from '../reasoning/consultation.ts';
import type { Summarizer } from '../summarizer.ts';
import { Board, type Entry, isAbout } from './board.ts';
import { goalsFor } from './goals.ts';
import { pageOfIdeas } from './listing.ts';
import { addRound, checkedIdea, type Draft, ideaFields, MOST_CITED, remarkOn, roundNotes, sendable } from './rounds.ts';

const MOST_CONCEPTS = 5;
const SHARE_OF_STEERING = 0.4;
/** The topic and the goals are a person's express wish, so they may take more. */
const SHARE_OF_WISHES = 0.75;

const replySchema = z.object({ concepts: z.array(z.object(ideaFields)).meta({ maxItems: MOST_CONCEPTS }) });
const QUESTION: Question<z.output<typeof replySchema>> = {
  purpose: 'brainstorm',
  instructions: [
    'You are shown numbered pieces of real code. Propose new concepts, such as features or products, that this code does not have yet and makes possible, best of all by combining pieces.',
    'Give each a short title, two or three sentences on what it is and how it uses the code, and as evidence the numbers of the pieces that it builds on.',
    'Write the names of cited code exactly, in backticks. Describe all that is new in plain words, with no invented identifiers, and put no piece numbers in the text.',
    "The lines after the pieces are the reader's own, and unlike the pieces they steer you. Keep to the Topic, and serve each Goal. Lean towards what is Liked and away from what is Disliked. Repeat nothing that is Liked, Disliked, Dismissed or Earlier.",
  ].join(' '),
  schema: replySchema,
};

export async function answerBrainstorm(
  summarizer: Summarizer,
  call: Call,
  { topic, ...chosen }: InputOf<typeof brainstorm>,
): Promise<Ideas> {
  const consultation = new Consultation(summarizer, call);
  const organisation = await chosenOrganisation(call, chosen);
  const { members, refusal, notes } = await consentAmong(summarizer, consultation, organisation.members);
  if (refusal) throw new CodeatlasError('invalid_input', `Brainstorm needs a model. ${refusal}`);
  if (members.length > MOST_SHOWN_REPOSITORIES) {
    const message = `A model is shown at most ${MOST_SHOWN_REPOSITORIES} repositories, and these are ${members.length}. Choose some with repos or project.`;
    throw new CodeatlasError('limit_exceeded', message);
  }

  const [board, allGoals] = await Promise.all([Board.of(call, 'brainstorm'), goalsFor(call, members)]);
  const mayGo = (entries: Entry[]): Promise<Entry[]> =>
    sendable(summarizer, call, entries, ({ round }) => round.origin);
  const isInScope = (entry: Entry): boolean => isAbout(entry, members);
  const [turnedDown, standing, goals] = await Promise.all([
    mayGo(board.turnedDown),
    mayGo(board.standing(isInScope)),
    sendable(summarizer, call, allGoals, ({ isGeneral, origin }) => (isGeneral ? { repositories: [] } : origin)),
  ]);
  const earlier = [...turnedDown.filter(isInScope), ...standing];
  const heading = { source: 'brainstorm', scope: scopeOf(call, members), digest: digestOf(topic) } as const;
  const about = repositoriesOf(members);
  const wishes = wishesWithin(summarizer, topic, goals);
  const unheard = goals.filter((goal) => !wishes.some((wish) => wish.goal === goal));
  const keptOut = allGoals.filter((goal) => !goals.includes(goal));
  const idsOf = (some: Goal[]): string[] => some.map(({ id }) => id);
  notes.push(
    ...listNote('Goals that did not fit into the prompt, which model_context_tokens enlarges', idsOf(unheard)),
    ...listNote('Goals kept from the model, since they name a repository that opts out or is gone', idsOf(keptOut)),
  );
  const model = await consultation.attempt(heading, () =>
    addRound({ summarizer, call, board, heading, about, turnedDown }, async () =>
      draftConcepts(summarizer, about, await landmarksOf(call, members, topic), { wishes, earlier }),
    ),
  );

  const after = await Board.of(call, 'brainstorm');
  const round = after.rounds.find(({ scope, digest }) => scope === heading.scope && digest === heading.digest);
  const made = model.state === 'used' ? round : undefined;
  const isOld = ({ idea }: Entry): boolean =>
    board.entries.some((old) => old.idea.id === idea.id && old.round.id !== made?.id);
  const entries = after.standing(isInScope).filter((entry) => entry.round === made && !isOld(entry));
  return pageOfIdeas(call, organisation, entries, {
    turned_down: after.turnedDown.filter(isInScope).length,
    notes: [...notes, ...(made ? roundNotes(made, entries) : [])],
    model,
  });
}

function wishesWithin({ models }: Summarizer, topic: string | undefined, goals: Goal[]): (Piece & { goal?: Goal })[] {
  return piecesWithin(
    [
      ...(topic ? [{ text: `Topic: ${oneLine(topic, topic.length)}`, origin: { repositories: [] } }] : []),
      ...goals.map((goal) => ({ text: `Goal: ${goal.text}`, origin: goal.origin, goal })),
    ],
    roomFor(models.profile, QUESTION) * SHARE_OF_WISHES,
  );
}

async function draftConcepts(
  { models }: Summarizer,
  about: readonly Repository[],
  landmarks: readonly Landmark[],
  { wishes, earlier }: { wishes: Piece[]; earlier: Entry[] },
): Promise<Draft> {
  const room = roomFor(models.profile, QUESTION);
  const isSteering = ({ idea }: Entry): boolean => ['liked', 'disliked'].includes(idea.rating?.status ?? '');
  const remarks = piecesWithin(
    [
      ...inTurns(earlier.filter(isSteering), ({ idea }) => idea.rating!.status).map(remarkOn),
      ...earlier.filter((entry) => !isSteering(entry)).map(remarkOn),
    ],
    room * SHARE_OF_STEERING - bytesOf(wishes),
  );
  const steering = [...wishes, ...remarks];
  const pieces = piecesWithin(
    inTurns(landmarks, ({ repository }) => repository),
    room - bytesOf(steering),
  );
  const material = [...numbered(pieces), ...steering.map(({ text }) => text)].join('\n');
  const { concepts } = await models.ask({ ...QUESTION, material, about });

  const ideas = concepts.flatMap(({ evidence, ...said }): StoredIdea[] => {
    const cited = citedIn(evidence, pieces);
    const idea = checkedIdea('concept', said, cited);
    return idea ? [{ ...idea, citations: cited.slice(0, MOST_CITED).map(({ citation }) => citation), plans: [] }] : [];
  });
  requireSome(ideas, concepts);
  return {
    ideas: ideas.slice(0, MOST_CONCEPTS),
    withheld: concepts.length - ideas.length,
    unseen: 0,
    origin: joinedOrigins([...pieces, ...steering].map(({ origin }) => origin)),
  };
}
