import * as z from 'zod';
import { FUSION_SECTIONS, type StoredInsight, type StoredReading } from '../../../contracts/fusion.ts';
import { type Fact, factLines, type Reading } from '../../../contracts/operations/fusion/report.ts';
import type { StoredCitation } from '../../../contracts/origins.ts';
import type { Call } from '../../../graph/answers/call.ts';
import { distinct } from '../../../graph/collections.ts';
import { abridged, spotsOf } from '../../../graph/fusion/facts.ts';
import type { Measured } from '../../../graph/fusion/measure.ts';
import type { Member } from '../../../graph/organisation/members.ts';
import { digestOf, joinedOrigins, markOf, originOf, spotsNow } from '../../../graph/organisation/origins.ts';
import { type Question, roomFor } from '../models/prompt.ts';
import {
  bytesOf,
  citedIn,
  inTurns,
  landmarksOf,
  numbered,
  type Piece,
  piecesWithin,
  repositoriesOf,
  requireSome,
} from '../reasoning/across.ts';
import { CITING, supported } from '../reasoning/claims.ts';
import { MAX_TEXT } from '../summaries/text.ts';
import type { Summarizer } from '../summarizer.ts';

const MOST_INSIGHTS = 6;
const MOST_CITED = 4;
const SHOWN_DETAILS = 3;
/** The rest is for code, in which a model may see what no edge shows. */
const SHARE_OF_FACTS = 0.6;

const replySchema = z.object({
  claims: z
    .array(
      z.object({
        section: z.enum(FUSION_SECTIONS),
        text: z.string().meta({ maxLength: MAX_TEXT }),
        evidence: z.array(z.number()).meta({ maxItems: MOST_CITED }),
      }),
    )
    .meta({ maxItems: MOST_INSIGHTS }),
});

const QUESTION: Question<z.output<typeof replySchema>> = {
  purpose: 'fusion',
  instructions: [
    'You are shown facts that were measured between services, and some of their code.',
    'Add what the facts do not say: which of them matter most and what to do about them, capabilities that two services both implement, and integrations worth making.',
    'Never restate, correct or dispute a fact. Every claim is about at least two services. With nothing to add, give no claims.',
    CITING,
    'Lines that start with "Wish:" are the reader\'s own, and unlike the rest of the material they tell you what to write: revise the earlier claims to meet them all, the last one above all.',
  ].join(' '),
  schema: replySchema,
};

interface Exhibit extends Piece {
  fact?: string;
  services: string[];
  citations: StoredCitation[];
}

/** All that a model may be shown. */
export interface Dossier {
  members: readonly Member[];
  facts: Exhibit[];
  code: Exhibit[];
  /** It stays when code only moves. */
  digest: string;
}

export async function dossierOf(call: Call, members: readonly Member[], measured: Measured): Promise<Dossier> {
  const byName = new Map(members.map(({ repository }) => [repository.name, repository]));
  const shown = measured.facts.filter(({ services }) => services.every((id) => byName.has(id.split('//', 1)[0]!)));
  const facts = inTurns(shown, ({ kind, doubt }) => (doubt ? '' : kind)).map((whole): Exhibit => {
    // A doubt may name a repository that is kept from models.
    const fact: Fact = { ...abridged(whole, SHOWN_DETAILS), doubt: whole.doubt && 'not certain' };
    const spots = fact.details.flatMap(({ places, to = [] }) => [...places, ...to]);
    const [first] = fact.details;
    return {
      text: factLines(fact).join('\n').replace(fact.id, 'Fact:'),
      origin: joinedOrigins(spots.map(({ repository, path }) => originOf(byName.get(repository)!, [path]))),
      fact: fact.id,
      services: fact.services,
      citations: [first!.places[0]!, first!.to?.[0] ?? first!.places[1] ?? fact.details[1]?.places[0]].flatMap(
        (spot) => (spot ? { repository: markOf(byName.get(spot.repository)!), id: spot.id, line: spot.line } : []),
      ),
    };
  });
  const landmarks = (await landmarksOf(call, members)).flatMap(({ text, origin, citation, repository, path }) => {
    const service = measured.services.at(repository, path);
    return [{ text, origin, services: [service?.id ?? repository], citations: [citation] }];
  });
  const digest = digestOf(
    shown.map(({ id, details }) => [id, details.map(({ name }) => name)]),
    landmarks.map(({ citations }) => citations[0]!.id).sort(),
  );
  return { members, facts, code: inTurns(landmarks, ({ services }) => services[0]), digest };
}

/** `earlier` is the reading that the last instruction is about. */
export async function readingOf(
  { models }: Summarizer,
  dossier: Dossier,
  instructions: string[],
  earlier?: StoredReading,
): Promise<StoredReading> {
  const ending = [
    ...(earlier?.insights ?? []).map(({ text }) => ({ text: `Earlier claim: ${text}` })),
    ...instructions.map((text) => ({ text: `Wish: ${text}` })),
  ];
  const room = roomFor(models.profile, QUESTION) - bytesOf(ending);
  const facts = piecesWithin(dossier.facts, Math.max(room * SHARE_OF_FACTS, room - bytesOf(dossier.code)));
  const exhibits = [...facts, ...piecesWithin(dossier.code, room - bytesOf(facts))];
  const material = [...numbered(exhibits), ...ending.map(({ text }) => text)].join('\n');
  const { claims } = await models.ask({ ...QUESTION, material, about: repositoriesOf(dossier.members) });

  const insights = claims.flatMap(({ section, text: said, evidence }): StoredInsight[] => {
    const cited = citedIn(evidence, exhibits);
    const isAcross = cited.some(({ fact }) => fact) || distinct(cited.flatMap(({ services }) => services)).length > 1;
    const text = isAcross && supported(said, cited);
    if (!text) return [];
    const citations = cited.slice(0, MOST_CITED).flatMap((each) => each.citations);
    return [{ section, text, facts: cited.flatMap(({ fact }) => fact ?? []), citations }];
  });
  requireSome(insights, claims);
  return {
    instructions,
    insights: insights.slice(0, MOST_INSIGHTS),
    withheld: claims.length - insights.length,
    unseen: dossier.facts.length - facts.length,
    digest: dossier.digest,
    origin: joinedOrigins([...exhibits, ...(earlier ? [earlier] : [])].map(({ origin }) => origin)),
    model: models.profile.name,
    at: new Date().toISOString(),
  };
}

/** Its citations are checked again, against the graph and the facts as they are now. */
export async function readingNow(
  call: Call,
  members: readonly Member[],
  facts: readonly Fact[],
  { insights, model, at, instructions, withheld, unseen }: StoredReading,
): Promise<Omit<Reading, 'is_stale'>> {
  const ids = new Set(facts.map(({ id }) => id));
  const spots = await spotsNow(
    call,
    members,
    insights.flatMap(({ citations }) => citations),
  );
  const holding = insights
    .filter((each) => each.facts.every((id) => ids.has(id)) && each.citations.every((cited) => spots.has(cited)))
    .map((each) => ({ ...each, citations: spotsOf(each.citations.map((cited) => spots.get(cited)!)) }));
  const lost = insights.length - holding.length;
  return { source: 'model', model, at, instructions, insights: holding, withheld: withheld + lost, unseen };
}
