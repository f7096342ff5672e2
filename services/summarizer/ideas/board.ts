import type { IdeaRound, StoredIdea } from '../../../contracts/ideas.ts';
import type { Idea } from '../../../contracts/operations/ideas/ideas.ts';
import type { Call } from '../../../graph/answers/call.ts';
import { compareText, groupBy } from '../../../graph/collections.ts';
import type { Member } from '../../../graph/organisation/members.ts';
import { originJudge, spotsNow } from '../../../graph/organisation/origins.ts';
import { standsFor } from '../../../graph/organisation/projects.ts';
import { areAlike } from './likeness.ts';

export interface Entry {
  idea: StoredIdea;
  round: IdeaRound;
}

/** The ideas of one source that a caller may see. */
export class Board {
  static async of(call: Call, source: IdeaRound['source']): Promise<Board> {
    const [rounds, sees] = await Promise.all([call.store.records.list('idea_round', `${source}/`), originJudge(call)]);
    return new Board(rounds.filter(({ origin }) => sees(origin)).sort((a, b) => compareText(b.at + b.id, a.at + a.id)));
  }

  readonly entries: Entry[];
  /** Whatever they were about, they return nowhere. */
  readonly turnedDown: Entry[];

  /** The newest come first. */
  private constructor(readonly rounds: readonly IdeaRound[]) {
    this.entries = entriesOf(rounds.filter(({ isUnscreened }) => !isUnscreened));
    this.turnedDown = this.entries.filter(({ idea }) => isTurnedDown(idea));
  }

  /**
   * Of these entries, those to show: none that repeats a turned-down idea, and of several that are alike the rated or
   * else the newest. A review replaces the one before it, but for the ideas that somebody rated.
   */
  standing(includes: (entry: Entry) => boolean): Entry[] {
    const reviews = groupBy(
      this.rounds.filter(({ isUnscreened }) => !isUnscreened),
      ({ scope }) => scope,
    );
    const isCurrent = ({ round }: Entry): boolean => round.source !== 'scout' || reviews.get(round.scope)![0] === round;
    const candidates = this.entries.filter((entry) => includes(entry) && !isTurnedDown(entry.idea));
    const shown = candidates.filter(({ idea }) => idea.rating);
    for (const entry of candidates) {
      if (entry.idea.rating || !isCurrent(entry)) continue;
      const isRepeated = ({ idea }: Entry): boolean => idea.id === entry.idea.repeats || areAlike(idea, entry.idea);
      if (!this.turnedDown.some(isRepeated) && !shown.some(isRepeated)) shown.push(entry);
    }
    const kept = new Set(shown);
    return candidates.filter((entry) => kept.has(entry));
  }
}

export function entriesOf(rounds: readonly IdeaRound[]): Entry[] {
  return rounds.flatMap((round) => round.ideas.map((idea) => ({ idea, round })));
}

/** Whether it cites anything in these repositories. */
export function isAbout({ idea }: Entry, members: readonly Member[]): boolean {
  return [...idea.citations, ...idea.plans].some(
    ({ repository: mark }) => mark && members.some(({ repository }) => standsFor(repository, mark)),
  );
}

/** Each with its nodes checked against the graph as it is now. */
export async function viewsOf(call: Call, members: readonly Member[], entries: readonly Entry[]): Promise<Idea[]> {
  const spots = await spotsNow(
    call,
    members,
    entries.flatMap(({ idea }) => idea.citations),
  );
  return entries.map(({ idea: { id, kind, title, text, rating, citations, plans }, round: { model, at } }) => {
    const nodes = citations.flatMap((cited) => spots.get(cited) ?? []);
    return {
      id,
      kind,
      source: 'model',
      model,
      at,
      title,
      text,
      status: rating?.status ?? 'open',
      ...(rating?.reason && { reason: rating.reason }),
      nodes,
      other_nodes: citations.length - nodes.length,
      plans: plans.map(({ repository: mark, path, title }) => {
        const now = mark && members.find(({ repository }) => standsFor(repository, mark))?.repository;
        return { ...(mark && { repository: (now ?? mark).name }), path, title };
      }),
    };
  });
}

function isTurnedDown({ rating }: StoredIdea): boolean {
  return rating?.status === 'disliked' || rating?.status === 'dismissed';
}
