// What Scout and Brainstorm do alike with a model's reply: check it, store it, and keep turned-down ideas out.
import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { IdeaRound, StoredIdea } from '../../../contracts/ideas.ts';
import { counted } from '../../../contracts/operations/answer.ts';
import type { Origin } from '../../../contracts/origins.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Call } from '../../../graph/answers/call.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { digestOf } from '../../../graph/organisation/origins.ts';
import { standsFor } from '../../../graph/organisation/projects.ts';
import { ModelFailure } from '../models/failure.ts';
import { grounded } from '../models/grounding.ts';
import { type Question, roomFor } from '../models/prompt.ts';
import { bytesOf, numbered, type Piece, piecesWithin } from '../reasoning/across.ts';
import { supported } from '../reasoning/claims.ts';
import { MAX_TEXT } from '../summaries/text.ts';
import type { Summarizer } from '../summarizer.ts';
import type { Board, Entry } from './board.ts';
import { likenessOf } from './likeness.ts';

const LONGEST_TITLE = 80;
export const MOST_CITED = 5;

export const ideaFields = {
  title: z.string().meta({ maxLength: LONGEST_TITLE }),
  text: z.string().meta({ maxLength: MAX_TEXT }),
  evidence: z.array(z.number()).meta({ maxItems: MOST_CITED }),
};

const repeatsSchema = z.object({ repeats: z.array(z.object({ new: z.number(), old: z.number() })) });

const SCREENING: Question<z.output<typeof repeatsSchema>> = {
  purpose: 'screen',
  instructions:
    'Two numbered lists of ideas follow, the new and the old. List each new idea that proposes or observes the same thing as an old one, in whatever words. One that only shares a subject with it is no repeat.',
  schema: repeatsSchema,
};

export type Draft = Pick<IdeaRound, 'ideas' | 'withheld' | 'unseen' | 'origin'>;

export interface Asking {
  summarizer: Summarizer;
  call: Call;
  board: Board;
  heading: Pick<IdeaRound, 'source' | 'scope' | 'digest'>;
  /** Those whose text goes to the model. */
  about: readonly Repository[];
  /** The turned-down ideas that may go to it too. */
  turnedDown: readonly Entry[];
}

/** What is paid for is stored at once. If screening it then fails, the next call goes on from there. */
export async function addRound(asking: Asking, draft: () => Promise<Draft>): Promise<void> {
  const { summarizer, call, board, heading, turnedDown } = asking;
  const { records } = call.store;
  let round = board.rounds.find(
    (each) => each.isUnscreened && each.scope === heading.scope && each.digest === heading.digest,
  );
  if (!round) {
    const drafted = await draft();
    const made: IdeaRound = {
      id: `${heading.source}/${randomUUID()}`,
      ...heading,
      ...drafted,
      ...(turnedDown.length > 0 && drafted.ideas.length > 0 && { isUnscreened: true }),
      model: summarizer.models.profile.name,
      at: new Date().toISOString(),
    };
    round = await records.update('idea_round', made.id, () => made);
  }
  if (!round.isUnscreened) return;
  const repeats = turnedDown.length > 0 ? await repeatsAmong(asking, round.ideas) : new Map<string, string>();
  await records.update('idea_round', round.id, (stored = round) => ({
    ...stored,
    isUnscreened: undefined,
    ideas: stored.ideas.map((idea) => ({ ...idea, repeats: repeats.get(idea.id) })),
  }));
}

/** Nothing for one that cites nothing, or names what its citations do not hold. */
export function checkedIdea(
  kind: StoredIdea['kind'],
  said: { title: string; text: string },
  cited: readonly Pick<Piece, 'text'>[],
): Pick<StoredIdea, 'id' | 'kind' | 'title' | 'text'> | undefined {
  const text = supported(said.text, cited);
  const title = oneLine(grounded(said.title, cited.map((piece) => piece.text).join('\n')), LONGEST_TITLE);
  return text && title ? { id: `I-${digestOf(kind, title, text).slice(0, 8)}`, kind, title, text } : undefined;
}

/** Those whose repositories may all still go to a model. */
export async function sendable<Each>(
  { models }: Summarizer,
  call: Call,
  all: readonly Each[],
  originOf: (each: Each) => Origin,
): Promise<Each[]> {
  const marks = all.flatMap((each) => originOf(each).repositories);
  const known = (await call.store.repositories()).filter((each) => marks.some((mark) => standsFor(each, mark)));
  const refusals = await Promise.all(known.map((repository) => models.refusalFor([repository])));
  const allowed = known.filter((_, index) => !refusals[index]);
  return all.filter((each) =>
    originOf(each).repositories.every((mark) => allowed.some((repository) => standsFor(repository, mark))),
  );
}

/** A line of a prompt that tells of an earlier idea. */
export function remarkOn({ idea: { title, text, rating }, round }: Entry): Piece {
  const label = { liked: 'Liked', disliked: 'Disliked', dismissed: 'Dismissed', open: 'Earlier' }[
    rating?.status ?? 'open'
  ];
  const isSteering = label === 'Liked' || label === 'Disliked';
  const reason = rating?.reason ? ` Because: ${rating.reason}` : '';
  return { text: `${label}: ${title}.${isSteering ? ` ${text}` : ''}${reason}`, origin: round.origin };
}

export function roundNotes({ withheld, unseen, ideas }: IdeaRound, shown: readonly Entry[]): string[] {
  const repeats = ideas.filter((idea) => !idea.rating && !shown.some((entry) => entry.idea.id === idea.id)).length;
  return [
    ideas.length === 0 && 'The model had no ideas.',
    withheld > 0 && `Withheld for want of evidence: ${counted(withheld, 'idea')}.`,
    repeats > 0 && `Left out as a repeat of an earlier or turned-down one: ${counted(repeats, 'idea')}.`,
    unseen > 0 && `${counted(unseen, 'plan')} did not fit into the review; see model_context_tokens.`,
  ].filter((note) => note !== false);
}

/** By the id of a new idea, that of the turned-down one which it rewords. The reply holds numbers alone. */
async function repeatsAmong(
  { summarizer, about, turnedDown }: Asking,
  ideas: StoredIdea[],
): Promise<Map<string, string>> {
  const { models } = summarizer;
  const pieceOf = (idea: StoredIdea): { id: string; text: string } => ({
    id: idea.id,
    text: `${idea.title}. ${idea.text}`,
  });
  const fresh = ideas.map(pieceOf);
  const nearness = (old: StoredIdea): number => Math.max(...ideas.map((idea) => likenessOf(idea, old)));
  const nearest = turnedDown.map(({ idea }) => idea).sort((a, b) => nearness(b) - nearness(a));
  const old = piecesWithin(
    nearest.map(pieceOf),
    roomFor(models.profile, SCREENING) - bytesOf([...fresh, { text: 'Lists' }]),
  );
  const material = ['New:', ...numbered(fresh), 'Old:', ...numbered(old)].join('\n');
  const { repeats } = await models.ask({ ...SCREENING, material, about });
  return new Map(
    repeats.map((pair) => {
      const [repeat, original] = [fresh[pair.new - 1], old[pair.old - 1]];
      if (repeat && original) return [repeat.id, original.id];
      throw new ModelFailure('malformed', 'It compared ideas that it was not shown, so the new ones wait unseen.');
    }),
  );
}
